"""The last line of a gradebook's comment, which says what attempt the comment is of.

    (numdeck 1ca 5/12 2030-06-28T14:30:05.120Z ce8cbd6f 41d7)

It has the format's version, a letter for each poker combination that was written, the score, the
time of the hand-in, the sheet's checksum and its own. Gradebooks keep comments for years, so every
later release must read this version.
"""

import re
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple, Self

_LINE = re.compile(
    r"\(numdeck\s1([a-z]*)\s(\d{1,9})/([1-9]\d{0,8})\s([\dT:.-]{23}Z)\s([0-9a-f]{8})\s([0-9a-f]{4})\)"
)


class Stamp(NamedTuple):
    letters: str
    points: int
    maximum: int
    handed_in_at: str
    """As `written_time` gives it, so that a later time is a greater text."""
    sheet_checksum: str

    @classmethod
    def find(cls, comment: str) -> Self | None:
        """The stamp in a comment, unless it is absent or has been changed."""
        for letters, points, maximum, time, of_sheet, own in _LINE.findall(comment):
            stamp = cls(letters, int(points), int(maximum), time, of_sheet)
            if stamp._checksum == own:
                return stamp
        return None

    def __str__(self) -> str:
        return f"(numdeck {self._text} {self._checksum})"

    @property
    def _text(self) -> str:
        score = f"{self.points}/{self.maximum}"
        return f"1{self.letters} {score} {self.handed_in_at} {self.sheet_checksum}"

    @property
    def _checksum(self) -> str:
        return sha256(self._text.encode()).hexdigest()[:4]


def written_time(when: datetime) -> str:
    return when.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
