"""A poker player's recording sheet: what its rows claim, and what they add up to."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from numdeck_service import messages, standings
from numdeck_service.classroom.games.poker.progress import SheetRow
from numdeck_service.poker import Claim, ScoredGame
from numdeck_service.poker.playing_number import tidy

_UNREADABLE_POINTS = -1
"""Stands for points that are not a number, so that they are marked wrong and not blank."""
_PLAIN_SIGNS = str.maketrans("＋＝≈→", "+===", "?!✓✔")
_NUMBER = re.compile(r"(?=.*[1-9])[\d\s]*[.,]?[\d\s]*[.…]*")
_FRACTION = re.compile(r"\d+\s*/\s*\d+")
_LETTER = r"[^\W\d_¹²³¼-¾⁰-⅟]"
_WORD = re.compile(rf"({_LETTER}+)[.:]?")
# A label before a colon, or a bracket after a number unless it adds the bonus: 70 (+9).
_REMARK = re.compile(rf"^[^:=+]*{_LETTER}\s*:|(?<=\d)\s*\((?!\s*\+)[^()]*\)")
_SIGNS_OF_WORDS = {"words.plus": "+", "words.and": "+", "words.equals": "=", "words.minus": "-"}
_ADDITION = re.compile(r"\d{1,8}(?:\s*\+\s*\d{1,8})*")


class Place(NamedTuple):
    """Where one seat stands. The player is seat 0."""

    rank: int
    seat: int
    total: int


class Tally(NamedTuple):
    """A sheet, added up."""

    filled: Sequence[int]
    """The numbers of the rounds that have anything written in their row."""
    scoring: Sequence[int]
    """The numbers of the rounds that have a number under Root. The others score nothing."""
    written: int
    """The sum of the Points column."""
    total: int
    """What the hands of the scoring rounds score, whatever was written."""
    is_corrected: bool
    """Whether a round scores other points than were written, or scores and none were."""
    places: Sequence[Place]
    """Best first. The computer's seats score every round. With no root, there are no places."""

    @property
    def winners(self) -> list[int]:
        return [place.seat for place in self.places if place.rank == 1]


def claim_in(row: SheetRow) -> Claim:
    """What a row claims. A column may show its working: "657 + 438 = 1095", "20 + 9 = 29"."""
    number, root = _stated_result(row.number), _stated_result(row.root)
    return Claim(number, root, row.combination or None, _points(row.points))


def tally(rows: Sequence[SheetRow], scored: ScoredGame) -> Tally:
    sheet, *others = scored.players
    filled = {at: row for at, row in enumerate(rows[: len(sheet.hands)]) if not _is_blank(row)}
    written = {at: max(_points(row.points) or 0, 0) for at, row in filled.items()}
    scoring = {at: sheet.hands[at].points for at, row in filled.items() if _has_a_root(row)}
    totals = [sum(scoring.values()), *(other.total for other in others)]
    places = map(Place, standings.ranks(totals), range(len(totals)), totals)
    return Tally(
        filled=[at + 1 for at in filled],
        scoring=[at + 1 for at in scoring],
        written=sum(written.values()),
        total=totals[0],
        is_corrected=any(points != scoring.get(at, 0) for at, points in written.items()),
        places=sorted(places) if scoring else [],
    )


def _is_blank(row: SheetRow) -> bool:
    return not any(written.strip() for _, written in row)


def _has_a_root(row: SheetRow) -> bool:
    return bool(_NUMBER.fullmatch(_stated_result(row.root)))


def _sides(written: str) -> list[str]:
    """What stands between the equals signs, without words and remarks."""
    plain = _REMARK.sub(" ", written).translate(_PLAIN_SIGNS)
    sides = (side.strip() for side in re.sub("[()]", "", _WORD.sub(_as_sign, plain)).split("="))
    return [side for side in sides if side]


def _as_sign(word: re.Match[str]) -> str:
    """The sign that a word spells. Any other between two numbers keeps them apart: 392 X 41."""
    spelt = messages.fold(word[1])
    signs = (sign for words, sign in _SIGNS_OF_WORDS.items() if spelt in messages.spellings(words))
    before, after = word.string[: word.start()].strip(), word.string[word.end() :].strip()
    return next(signs, "*" if before[-1:].isdecimal() and after[:1].isdecimal() else " ")


def _stated_result(written: str) -> str:
    """The last side that is a number, or else a fraction. Only that is marked."""
    sides = [tidy(side) for side in reversed(_sides(written))]
    return next(
        chain(filter(_NUMBER.fullmatch, sides), filter(_FRACTION.fullmatch, sides)), written
    )


def _points(written: str) -> int | None:
    """The points in "29 points", "20 + 9" or "20 + 9 bonus = 29". Sides that differ claim none."""
    if not written.strip():
        return None
    sums = {
        sum(map(int, re.findall(r"\d+", side))) if _ADDITION.fullmatch(side) else _UNREADABLE_POINTS
        for side in _sides(written.rstrip(". "))
    }
    return sums.pop() if len(sums) == 1 else _UNREADABLE_POINTS
