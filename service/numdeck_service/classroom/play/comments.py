"""A marked sheet as a gradebook's comment, which is the only place where it is kept.

    numdeck · Ordinals: 10 of 30
    Cards: «75 10 7 6 4 2»
    294: «75 × 4 = 300 ↵ 300 − 6 = 294» ✓ Exactly! 10 points.
    Left blank: «85, 512»
    Receipt № 2-10-30-1BC72941B60-A-5D1C09AE73B0

People read it as it stands, in the pupil's language. The pages read only what is in « » and the
receipt number, a `Stamp`, so words around them may change. A checksum shows an edited or cut sheet.
Gradebooks keep comments for years, so every later release must read this form, and version 1,
which had a line with «» for each blank.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, Generic, NamedTuple, TypeVar

from numdeck_service.classroom import wording
from numdeck_service.classroom.adapters import GamePart, GameType
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import Score
from numdeck_service.classroom.play.attempt import Progress, Ticket
from numdeck_service.classroom.play.comment_text import escaped, plain, spacings, unescaped
from numdeck_service.classroom.play.controller import AnyController
from numdeck_service.classroom.play.stamps import Stamp, written_time
from numdeck_service.messages import word
from numdeck_service.variants import AnyGame

MAX_COMMENT = 16_000
"""Characters. Canvas takes 64 KB."""
BLANK = "–"

_LONGEST_CUT_FIELD = 300
_START = "numdeck ·"
_FIELD = re.compile(r"(?:(?<!\d)(\d{1,9}):\s)?«([^«»]*)»")

Field = tuple[str, str]
"""What is in one « », after the target that it is for, if any."""
ProgressType = TypeVar("ProgressType", bound=Progress)


class WrittenSheet(NamedTuple):
    lines: Iterable[str]
    entries: Sequence[str]
    """All that the pupil was asked to write, since the stamp notes which were left blank."""
    letters: str = ""
    """For the stamp, what was chosen from a list. The lines have that only in words."""


class Comment(ABC, GamePart[GameType], Generic[GameType, ProgressType]):
    """How one game's sheet is written in a comment, and read from it."""

    @abstractmethod
    def write(self, progress: ProgressType, marked: Mapping[str, Any]) -> WrittenSheet:
        """`marked` has the values of the result's view."""

    @abstractmethod
    def read(self, fields: list[Field], stamp: Stamp, ticket: Ticket) -> ProgressType:
        """Raises ValueError or LookupError unless the fields are of a sheet for this ticket."""


def graded(controller: AnyController) -> Score:
    """The score of a sheet that has been handed in, with the sheet as its comment."""
    game, progress, marked = controller.game, controller.progress, controller.result().values
    points, maximum = marked["marks"]
    title = word("comment.title", variant=wording.variant(game), points=points, maximum=maximum)
    comment: Comment[AnyGame, Progress] = Comment.of(game)
    lines, entries, letters = comment.write(progress, marked)
    sheet = "\n".join([*lines, *_remarks(progress)])
    assert progress.handed_in_at is not None
    when = datetime.fromtimestamp(progress.handed_in_at, UTC)
    checksum = _checksum(game, _FIELD.findall(sheet), letters)
    blanks = sum(1 << at for at, entry in enumerate(entries) if not entry.strip())
    groups = (controller.attempt.ticket.context or {}).get("groups")
    stamp = Stamp(letters, points, maximum, written_time(when), checksum, blanks, groups)
    receipt = "\n" + word("comment.receipt", code=stamp)
    text, room = f"{_START} {title}\n{sheet}", MAX_COMMENT - len(receipt)
    if len(text) > room:
        text = _FIELD.sub(_shortened, text)[:room]
    is_abandoned = progress.late and not points
    began = datetime.fromtimestamp(progress.started_at or 0, UTC) if progress.late else None
    return Score(points, maximum, when, text + receipt, is_abandoned, progress.aided, began)


def read(comment: str, ticket: Ticket) -> Progress | None:
    """The sheet in a comment, or None if it is absent, changed, or of another game or deal."""
    game = ticket.activity.game
    if not (stamp := Stamp.find(comment)):
        return None
    # A teacher may have written before or after it.
    written = _FIELD.findall(plain(comment).partition(_START)[2].partition(stamp.opening)[0])
    try:
        checked = _checked(written, game, stamp)
        fields = [(target, unescaped(text, stamp.version)) for target, text in checked]
        sheet: Progress = Comment.of(game).read(fields, stamp, ticket)
    except (ValueError, LookupError, PageError):
        return None
    return sheet


def _remarks(progress: Progress) -> Iterator[str]:
    if progress.late:
        yield word("comment.late")
    if progress.restored:
        yield word("comment.restored")


def _checked(fields: list[Field], game: AnyGame, stamp: Stamp) -> list[Field]:
    """The fields that the stamp's checksum is of. Raises ValueError if these have been changed."""
    targets, texts = [target for target, _ in fields], [text for _, text in fields]
    # Version 1's checksum counts every space.
    for spacing in spacings(texts) if stamp.version == 1 else [texts]:
        spaced = list(zip(targets, spacing, strict=False))
        if _checksum(game, spaced, stamp.letters, stamp.version) == stamp.sheet_checksum:
            return spaced
    raise ValueError(stamp.sheet_checksum)


def quoted_cards(cards: Sequence[int]) -> str:
    return quoted(" ".join(map(str, cards)))


def read_cards(text: str) -> list[int]:
    return [int(card) for card in text.split()]


def quoted(text: str) -> str:
    return f"«{escaped(text)}»" if text.strip() else BLANK


def _shortened(field: re.Match[str]) -> str:
    is_long = len(field[0]) > _LONGEST_CUT_FIELD
    return f"{field[0][:_LONGEST_CUT_FIELD].rstrip('»')}…»" if is_long else field[0]


def _checksum(game: AnyGame, fields: list[Field], letters: str, version: int = 2) -> str:
    """No secret is needed: only teachers can edit a comment, and no grade is read from one."""
    parts = [game.name, letters, *(part for field in fields for part in field)]
    if version > 1:
        parts = [" ".join(part.split()) for part in parts]  # an editor closes up runs of spaces
    return sha256("\n".join(parts).encode()).hexdigest()[:8]
