"""How any layer says that what it was given is wrong."""

import difflib
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager

_LONGEST_ECHO = 80
_LONGEST_LISTING = 400


class InvalidError(ValueError):
    """A field holds what it may not. `allowed` completes a sentence that starts with the field."""

    def __init__(self, field: str, allowed: str, sent: object = None) -> None:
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


class NoSuchDealError(Exception):
    """The request is sound, but no deal meets it. The message says what to relax."""


@contextmanager
def inside(parent: str) -> Iterator[None]:
    """Report the fields of a part by their path in the whole."""
    try:
        yield
    except InvalidError as error:
        error.move_under(parent)
        raise


def echo(sent: object) -> str:
    """A caller's value, short and with its control characters escaped."""
    if isinstance(sent, str):
        text = repr(sent[:_LONGEST_ECHO])
    elif isinstance(sent, Sequence):
        text = repr(list(sent[:_LONGEST_ECHO]))
    else:
        text = repr(sent)
    return clip(text, _LONGEST_ECHO)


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


def check_range(field: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise InvalidError(field, f"must be {low:,} to {high:,}", value)
    return value


def check_count(field: str, items: Sized, low: int, high: int) -> None:
    if not low <= len(items) <= high:
        raise InvalidError(field, f"must hold {low:,} to {high:,} items", len(items))
