"""The errors that the games raise, and the helpers that word them."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

_LONGEST_ECHO = 80
_LONGEST_LISTING = 400


class GameError(Exception):
    """The base of every error that the library raises. A pupil's wrong answer is never one."""


class InvalidError(GameError, ValueError):
    """An argument or an option is wrong.

    `field` is its path as the API's JSON spells it, such as "players[1].hands[0].cards".
    `allowed` completes a sentence that starts with the field, and `sent` shows what was given.
    """

    def __init__(self, field: str, allowed: str, sent: object = None) -> None:
        super().__init__(field, allowed)
        self.field = field
        self.allowed = allowed
        self.sent = None if sent is None else echo(sent)

    @property
    def description(self) -> str:
        return self.allowed if self.sent is None else f"{self.allowed}; got {self.sent}"

    def __str__(self) -> str:
        return f"{self.field}: {self.description}" if self.field else self.description

    def move_under(self, parent: str) -> None:
        """Make the field's path start at `parent`."""
        joint = "." if parent and self.field and not self.field.startswith("[") else ""
        self.field = parent + joint + self.field


class NoSuchDealError(GameError):
    """The arguments are valid, but no deal meets them. The message says what to relax."""


class VariantFileError(GameError):
    """A file or folder of variants cannot be used. The message names it, and the cause."""


class OutOfTimeError(GameError):
    """The budget ran out before the work was done."""


class AbandonedError(GameError):
    """The work was stopped because its caller no longer wants it."""


@contextmanager
def inside(parent: str) -> Iterator[None]:
    """Put `parent` before the field of any InvalidError that the block raises."""
    try:
        yield
    except InvalidError as error:
        error.move_under(parent)
        raise


def echo(sent: object) -> str:
    """A caller's value, shortened and with its control characters escaped."""
    if isinstance(sent, str):
        sent = sent[:_LONGEST_ECHO]
    elif isinstance(sent, Sequence):
        sent = list(islice(sent, _LONGEST_ECHO))
    try:
        return clip(repr(sent), _LONGEST_ECHO)
    except ValueError:  # Python will not print an integer of thousands of digits
        return "a very long number"


def clip(text: str, size: int) -> str:
    """At most `size` bytes of text. An error must stay small, or gRPC drops it."""
    encoded = text.encode()
    return text if len(encoded) <= size else encoded[: size - 3].decode(errors="ignore") + "..."


def echo_name(name: str) -> str:
    """A caller's own name for a field, safe to show as part of a path."""
    return clip(name, _LONGEST_ECHO) if name.isidentifier() else echo(name)


def one_of(names: Iterable[str], sent: str) -> str:
    """List the known names, and the nearest to a misspelt one."""
    known = {name.lower(): name for name in names}
    listed = ", ".join(known.values())
    nearest = difflib.get_close_matches(sent[:_LONGEST_ECHO].lower(), known, n=1, cutoff=0.55)
    suggestion = f" (did you mean {known[nearest[0]]}?)" if nearest and len(known) > 1 else ""
    return f"one of {clip(listed, _LONGEST_LISTING)}{suggestion}"
