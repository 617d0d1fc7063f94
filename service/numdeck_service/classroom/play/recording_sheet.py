"""A poker player's recording sheet: what its rows claim, and what they add up to."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from numdeck_service import standings
from numdeck_service.classroom.play.attempt import SheetRow
from numdeck_service.poker import Claim, Mark, ScoredGame

_UNREADABLE_POINTS = -1
"""Stands for points that are not a number, so that they are marked wrong and not blank."""
_PLAIN_SIGNS = str.maketrans("＋＝", "+=")
_SIGN = re.compile("[+×x*·√]")
_UNIT = re.compile(r"\s*[A-Za-z]*\.?\s*$")
_ADDITION = re.compile(r"\d{1,8}(?:\s*\+\s*\d{1,8})*")


class Place(NamedTuple):
    """Where one seat stands. The player is seat 0."""

    rank: int
    seat: int
    total: int


class Tally(NamedTuple):
    """A sheet, added up. A round is played if anything is written in its row."""

    played: Sequence[int]
    """The numbers of the rounds that were played. The others score nothing."""
    written: int
    """The sum of the Points column."""
    total: int
    """What the hands of the played rounds score, whatever was written."""
    is_corrected: bool
    """Whether a played round has other points than were written, or none were."""
    places: Sequence[Place]
    """Best first. The computer's seats play every round, and a blank sheet has no places."""

    @property
    def winners(self) -> list[int]:
        return [place.seat for place in self.places if place.rank == 1]


def claim_in(row: SheetRow) -> Claim:
    """What a row claims. A column may show its working: "657 + 438 = 1095", "20 + 9 = 29"."""
    number, root = _stated_result(row.number), _stated_result(row.root)
    return Claim(number, root, row.combination or None, _points(row.points))


def tally(rows: Sequence[SheetRow], scored: ScoredGame) -> Tally:
    sheet, *others = scored.players
    played = {at: row for at, row in enumerate(rows[: len(sheet.hands)]) if not _is_blank(row)}
    total = sum(sheet.hands[at].points for at in played)
    totals = [total, *(other.total for other in others)]
    places = map(Place, standings.ranks(totals), range(len(totals)), totals)
    return Tally(
        played=[at + 1 for at in played],
        written=sum(max(_points(row.points) or 0, 0) for row in played.values()),
        total=total,
        is_corrected=any(sheet.claim_checks[at].points.mark is not Mark.RIGHT for at in played),
        places=sorted(places) if played else [],
    )


def _is_blank(row: SheetRow) -> bool:
    return not any(written.strip() for _, written in row)


def _sides(written: str) -> list[str]:
    """What stands between the equals signs."""
    sides = map(str.strip, written.translate(_PLAIN_SIGNS).split("="))
    return [side for side in sides if side]


def _stated_result(written: str) -> str:
    """The last side that is no calculation. Only that is marked."""
    results = [side for side in _sides(written) if not _SIGN.search(side)]
    return results[-1] if results else written


def _points(written: str) -> int | None:
    """The points in "29 points", "20 + 9" or "20 + 9 = 29". Sides that differ claim no number."""
    if not written.strip():
        return None
    sums = {
        sum(map(int, re.findall(r"\d+", side))) if _ADDITION.fullmatch(side) else _UNREADABLE_POINTS
        for side in _sides(_UNIT.sub("", written))
    }
    return sums.pop() if len(sums) == 1 else _UNREADABLE_POINTS
