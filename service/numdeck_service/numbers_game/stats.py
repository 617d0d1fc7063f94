"""How many targets a variant's hands can make, and with how many numbers.

Importing this module loads Numba.
"""

import random
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import prod

import numpy as np

from numdeck_service.cards import Cards
from numdeck_service.numbers_game import solver
from numdeck_service.numbers_game.draw import legal_splits
from numdeck_service.numbers_game.limits import MAX_TARGETS
from numdeck_service.numbers_game.options import NumbersOptions

_MOST_QUICK_NUMBERS = 6
_MOST_QUICK_NUMBERS_WITH_FRACTIONS = 5
_MOST_QUICK_HANDS = 20_000
_MOST_SLOW_HANDS = 1_000
_PROGRESS_STEPS = 100


@dataclass(frozen=True)
class NumbersStats:
    """What `numbers_stats` counted."""

    targets_made: dict[Cards, int]
    """For each hand counted, how many of the targets it makes exactly."""
    hands_making: dict[int, int]
    """For each target counted, how many of the hands make it exactly."""
    by_numbers_used: dict[int, int]
    """Pairs of hand and target, by the count of numbers in their simplest solution."""
    all_hands: int
    all_targets: int
    is_sample: bool
    seconds: float
    """CPU time of the sweep alone."""


def numbers_stats(
    options: NumbersOptions,
    seed: str,
    most_hands: int | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
) -> NumbersStats:
    """Try every target on every distinct hand, or on a sample where there are too many."""
    options.check_whole_game()
    most_hands = most_hands or (
        _MOST_QUICK_HANDS if _has_quick_hands(options) else _MOST_SLOW_HANDS
    )
    rng = random.Random(seed)
    draws = _Draws(options)
    hands = sorted({draws.nth(index) for index in _indexes(draws.count, most_hands, rng)})
    every = options.target_range or sorted(set(options.possible_targets))
    targets = [every[index] for index in _indexes(len(every), MAX_TARGETS, rng)]

    solver.warm_up()
    fewest = np.zeros((len(hands), len(targets)), np.uint8)
    chunk = len(hands) // _PROGRESS_STEPS + 1
    seconds = 0.0
    for first in range(0, len(hands), chunk):
        started = time.thread_time()
        rows = slice(first, first + chunk)
        fewest[rows] = solver.sweep(hands[rows], targets, options.step_rules)
        seconds += time.thread_time() - started
        on_progress(min(rows.stop / len(hands), 1))

    counts = range(1, options.hand_size + 1)
    return NumbersStats(
        targets_made=dict(zip(hands, np.count_nonzero(fewest, axis=1).tolist(), strict=True)),
        hands_making=dict(zip(targets, np.count_nonzero(fewest, axis=0).tolist(), strict=True)),
        by_numbers_used={count: int(np.count_nonzero(fewest == count)) for count in counts},
        all_hands=draws.count if draws.count > most_hands else len(hands),
        all_targets=len(every),
        is_sample=draws.count > most_hands or len(every) > len(targets),
        seconds=seconds,
    )


def _has_quick_hands(options: NumbersOptions) -> bool:
    """Whether thousands of the variant's hands can be solved while someone waits."""
    if options.step_rules.makes_fractions:
        return options.hand_size <= _MOST_QUICK_NUMBERS_WITH_FRACTIONS
    return options.hand_size <= _MOST_QUICK_NUMBERS


def _indexes(count: int, most: int, rng: random.Random) -> Sequence[int]:
    """All the indexes below `count`, or `most` of them. It may be too large for `sample`."""
    if count <= most:
        return range(count)
    chosen: set[int] = set()
    while len(chosen) < most:
        chosen.add(rng.randrange(count))
    return sorted(chosen)


class _Draws:
    """Every distinct way to take a hand from the piles, numbered so that a sample needs no list.

    Two of them give the same hand only where piles share a value.
    """

    def __init__(self, options: NumbersOptions) -> None:
        self._piles = [_Choices(pile.cards, options.hand_size) for pile in options.piles]
        self._splits = legal_splits(options.piles, options.hand_size, options.draw)
        sizes = (prod(map(_Choices.count, self._piles, split)) for split in self._splits)
        self._starts = [0, *accumulate(sizes)]
        self.count = self._starts[-1]

    def nth(self, index: int) -> Cards:
        at = bisect_right(self._starts, index) - 1
        index -= self._starts[at]
        hand = []
        for pile, size in zip(self._piles, self._splits[at], strict=True):
            index, choice = divmod(index, pile.count(size))
            hand += pile.nth(size, choice)
        return tuple(sorted(hand, reverse=True))


class _Choices:
    """The distinct sets of cards that one pile can give, numbered."""

    def __init__(self, cards: Sequence[int], most: int) -> None:
        self._values = sorted(Counter(cards).items())
        # _ways[n][size] counts the sets of that size within the first n values.
        self._ways = [[1] + [0] * most]
        for _, copies in self._values:
            last = self._ways[-1]
            self._ways.append([sum(last[max(n - copies, 0) : n + 1]) for n in range(most + 1)])

    def count(self, size: int) -> int:
        return self._ways[-1][size]

    def nth(self, size: int, index: int) -> list[int]:
        cards = []
        for at in reversed(range(len(self._values))):
            # The sets without one more copy of this value come before those with it.
            while index >= (without := self._ways[at][size]):
                index -= without
                size -= 1
                cards.append(self._values[at][0])
        return cards
