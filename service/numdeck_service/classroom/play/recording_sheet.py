"""A poker player's recording sheet: what its rows claim, and what they add up to."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from numdeck_service import messages, standings
from numdeck_service.classroom.play.attempt import SheetRow
from numdeck_service.poker import Claim, ScoredGame
from numdeck_service.poker.playing_number import tidy

_UNREADABLE_POINTS = -1
"""Stands for points that are not a number, so that they are marked wrong and not blank."""
_PLAIN_SIGNS = str.maketrans("＋＝≈→", "+===")
_NUMBER = re.compile(r"[.,\s]*\d[\d.,…\s]*")
_NUMBER_OR_FRACTION = re.compile(rf"{_NUMBER.pattern}(?:/{_NUMBER.pattern})?")
_LETTERS = r"[^\W\d_¹²³¼-¾⁰-⅟]"
_ASIDE = re.compile(rf"\((?=[^()]*{_LETTERS}{{2}})[^()]*\)")
_WORD = re.compile(rf"({_LETTERS}+)[.:]?")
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
    return bool(_NUMBER.fullmatch(tidy(_stated_result(row.root))))


def _sides(written: str) -> list[str]:
    """What stands between the equals signs, without words in brackets."""
    sides = map(str.strip, _ASIDE.sub(" ", written).translate(_PLAIN_SIGNS).split("="))
    return [side for side in sides if side]


def _stated_result(written: str) -> str:
    """The last side that is a number. Only that is marked."""
    results = [side for side in _sides(written) if _NUMBER_OR_FRACTION.fullmatch(tidy(side))]
    # 16072 = 32144/2 states a whole number, and 31:99 alone a fraction.
    return max(reversed(results), key=lambda side: "/" not in tidy(side), default=written)


def _points(written: str) -> int | None:
    """The points in "29 points", "20 + 9" or "20 + 9 bonus = 29". Sides that differ claim none."""
    if not written.strip():
        return None
    sides = (_WORD.sub(_as_sign, side).strip().rstrip(".!").rstrip() for side in _sides(written))
    sums = {
        sum(map(int, re.findall(r"\d+", side))) if _ADDITION.fullmatch(side) else _UNREADABLE_POINTS
        for side in sides
        if side
    }
    return sums.pop() if len(sums) == 1 else _UNREADABLE_POINTS


def _as_sign(word: re.Match[str]) -> str:
    return "+" if messages.fold(word[1]) in messages.spellings("words.plus") else " "
