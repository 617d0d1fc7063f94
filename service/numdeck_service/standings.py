"""Ranks and winners. In both games the highest total wins, and a tie is shared."""

from collections.abc import Sequence


def ranks(totals: Sequence[int]) -> list[int]:
    """Each total's rank, which is one more than the number of higher totals: 1, 1, 3."""
    first_place: dict[int, int] = {}
    for place, total in enumerate(sorted(totals, reverse=True), start=1):
        first_place.setdefault(total, place)
    return [first_place[total] for total in totals]


def winners(totals: Sequence[int]) -> tuple[int, ...]:
    """The seats with the highest total."""
    best = max(totals)
    return tuple(seat for seat, total in enumerate(totals) if total == best)
