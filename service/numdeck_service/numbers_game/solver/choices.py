"""Choosing some of a hand's cards, in plain Python. Equal cards make no new choice."""

from collections.abc import Iterator
from itertools import combinations
from typing import TypeAlias

Cards: TypeAlias = tuple[int, ...]  # largest first


def choices(cards: Cards, size: int) -> Iterator[tuple[Cards, Cards]]:
    """Each different choice of so many cards, with the cards that it leaves."""
    for chosen in dict.fromkeys(combinations(cards, size)):
        rest = list(cards)
        for number in chosen:
            rest.remove(number)
        yield chosen, tuple(rest)


def splits_in_two(cards: Cards) -> list[tuple[Cards, Cards]]:
    """Each different split of the cards, with the smaller part first."""
    return [
        (part, rest)
        for size in range(1, len(cards) // 2 + 1)
        for part, rest in choices(cards, size)
        if len(part) < len(rest) or part >= rest
    ]
