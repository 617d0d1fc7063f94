"""Piles, as the pages describe them."""

from collections.abc import Iterable
from itertools import groupby

from numdeck_service import messages
from numdeck_service.classroom.wording import title

_SHORTEST_RANGE = 5
_MOST_LISTED = 8


def pile_name(name: str) -> str:
    return title("pile", name)


def pile(cards: Iterable[int]) -> str:
    """A pile's different cards, in a few words: "1 to 10, 25, 50", "2, 3, 5, 7, 11, 13"."""
    values = sorted(set(cards))
    runs: list[list[int]] = []
    for _, members in groupby(enumerate(values), lambda each: each[1] - each[0]):
        run = [value for _, value in members]
        runs += [run] if len(run) >= _SHORTEST_RANGE else [[value] for value in run]
    parts = [
        messages.word("numbers.pile.range", first=run[0], last=run[-1]) if run[1:] else run[0]
        for run in runs[:_MOST_LISTED]
    ]
    listed = ", ".join(map(str, parts))
    rest = sum(map(len, runs[_MOST_LISTED:]))
    return messages.word("numbers.pile.more", cards=listed, count=rest) if rest else listed
