"""Seeded random choices, and piles of cards.

A seed keeps its deal in every release, so nothing here may change what it returns.
docs/dealing.md gives the algorithm.
"""

import hashlib
import itertools
import secrets
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from numdeck_service.checks import check_text

Item = TypeVar("Item")
Cards = tuple[int, ...]
"""A hand, or a pile with its top card first."""

_WORD_RANGE = 2**32


def check_seed(seed: str | None) -> str:
    """The caller's seed, or a random one if it is absent or empty."""
    return check_text("seed", "" if seed is None else seed) or secrets.token_hex(12)


class SeededRandom:
    """Random choices that depend on the seed alone, on any machine and in any release."""

    def __init__(self, seed: str) -> None:
        self._words = _words(seed.encode(errors="surrogatepass"))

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


def without(pile: Cards, cards: Iterable[int]) -> Cards | None:
    """The pile less the topmost copy of each card, or None if it does not hold them all."""
    rest = list(pile)
    try:
        for card in cards:
            rest.remove(card)
    except ValueError:
        return None
    return tuple(rest)


def put_under(pile: Cards, cards: Sequence[int]) -> Cards:
    """Move some of a pile's cards to its bottom, in the order given."""
    rest = without(pile, cards)
    assert rest is not None, "callers check that the pile holds the cards"
    return (*rest, *cards)
