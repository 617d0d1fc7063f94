"""The receipt number that ends a gradebook's comment, and says what attempt the comment is of.

    № 2CA-1-12-1BC72941B60-1C0-G4.17-CE8CBD6F41D7

In order, it has the format's version with a letter for each poker combination that was written,
the points, the maximum, the time of the hand-in in milliseconds, a bit for each blank entry, the
pupil's groups if they are known, the sheet's checksum and its own. Version 1 was a line:

    (numdeck 1ca 1/12 2030-06-28T14:30:05.120Z ce8cbd6f 0884)

Gradebooks keep comments for years, so every later release must read both.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import NamedTuple, Self

from numdeck_service.classroom.play.comment_text import plain

_NUMBER = re.compile(
    r"№\s(2([A-Z]*)-(\d{1,9})-([1-9]\d{0,8})-([0-9A-F]{1,11})-([0-9A-F]+)(?:-G([\d.]*))?"
    r"-([0-9A-F]{8}))([0-9A-F]{4})"
)
_LINE_1 = re.compile(
    r"\(numdeck\s1([a-z]*)\s(\d{1,9})/([1-9]\d{0,8})\s([\dT:.-]{23}Z)\s([0-9a-f]{8})\s([0-9a-f]{4})\)"
)
_EPOCH = datetime.fromtimestamp(0, UTC)
_MILLISECOND = timedelta(milliseconds=1)


class Stamp(NamedTuple):
    letters: str
    points: int
    maximum: int
    handed_in_at: str
    """As `written_time` gives it, so that a later time is a greater text."""
    sheet_checksum: str
    blanks: int = 0
    """A bit for each entry of the sheet, from the lowest, which is set if it was left blank."""
    groups: str | None = None
    """The IDs of the pupil's groups at the launch, such as "4,17", if they were known."""
    version: int = 2

    @classmethod
    def find(cls, comment: str) -> Self | None:
        """The stamp in a comment, as text or as HTML, unless it is absent or has been changed."""
        return next(cls._all_in(plain(comment)), None)

    @property
    def opening(self) -> str:
        """How a stamp of this version starts. No pupil's text in its comment has that."""
        return "(numdeck" if self.version == 1 else "№ 2"

    def is_blank(self, entry: int) -> bool:
        return bool(self.blanks >> entry & 1)

    def __str__(self) -> str:
        time = (datetime.fromisoformat(self.handed_in_at) - _EPOCH) // _MILLISECOND
        groups = "" if self.groups is None else f"-g{self.groups.replace(',', '.')}"
        attempt = f"{self.points}-{self.maximum}-{time:x}-{self.blanks:x}{groups}"
        number = f"2{self.letters}-{attempt}-{self.sheet_checksum}".upper()
        return f"№ {number}{_checksum(number).upper()}"

    @classmethod
    def _all_in(cls, text: str) -> Iterator[Self]:
        for found in _NUMBER.finditer(text):
            number, letters, points, maximum, time, blanks, groups, of_sheet, own = found.groups()
            if _checksum(number) == own.lower():
                when = written_time(_EPOCH + int(time, 16) * _MILLISECOND)
                attempt = letters.lower(), int(points), int(maximum), when, of_sheet.lower()
                yield cls(*attempt, int(blanks, 16), groups and groups.replace(".", ","))
        for letters, points, maximum, time, of_sheet, own in _LINE_1.findall(text):
            if _checksum(f"1{letters} {points}/{maximum} {time} {of_sheet}") == own:
                yield cls(letters, int(points), int(maximum), time, of_sheet, version=1)


def written_time(when: datetime) -> str:
    return when.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _checksum(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:4]
