"""Seeded chance and piles of cards.

A seed keeps its deal in every release, so nothing here may change what it returns.
docs/dealing.md gives the algorithm.
"""

import hashlib
import itertools
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Pile = tuple[int, ...]
"""Cards, top first."""

_WORD_RANGE = 2**32


class Chance:
    """The stream of choices that a seed fixes."""

    def __init__(self, seed: str) -> None:
        self._words = _words(seed.encode())

    def below(self, bound: int) -> int:
        """A whole number from 0 to bound - 1, all equally likely."""
        fair = _WORD_RANGE - _WORD_RANGE % bound
        while (word := next(self._words)) >= fair:
            pass
        return word % bound

    def choose(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def sample(self, items: Sequence[Item], count: int) -> list[Item]:
        """The first `count` places of a Fisher-Yates shuffle, without copying `items`."""
        moved: dict[int, int] = {}
        chosen = []
        for place in range(count):
            other = place + self.below(len(items) - place)
            chosen.append(items[moved.get(other, other)])
            moved[other] = moved.get(place, place)
        return chosen

    def shuffle(self, items: Sequence[Item]) -> tuple[Item, ...]:
        return tuple(self.sample(items, len(items)))


def _words(seed: bytes) -> Iterator[int]:
    for block in itertools.count():
        yield from struct.unpack(">8I", hashlib.sha256(seed + block.to_bytes(8, "big")).digest())


def without(pile: Pile, cards: Iterable[int]) -> Pile | None:
    """The pile less the topmost copy of each card, or None if it does not hold them all."""
    rest = list(pile)
    try:
        for card in cards:
            rest.remove(card)
    except ValueError:
        return None
    return tuple(rest)


def put_under(pile: Pile, cards: Sequence[int]) -> Pile:
    """Move some of a pile's cards to its bottom, in the order given."""
    rest = without(pile, cards)
    assert rest is not None, "callers check that the pile holds the cards"
    return (*rest, *cards)
