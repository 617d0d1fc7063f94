"""Listing the ways in which exactly some cards make a value, by working back from the value.

The last step joins a small part of the cards to the rest. Each value of the small part leaves six
values that the rest could make, and a table says whether it does. Where the rest is too large to
have a table, the search goes on into it. Ways come one at a time and in a fixed order, so a caller
pays only for those that it takes.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import combinations
from typing import TypeAlias

from numdeck_service.budget import Budget
from numdeck_service.numbers_game.solver import values
from numdeck_service.numbers_game.solver.alternatives.ways import Value, Way, calculate, card, join
from numdeck_service.numbers_game.steps import StepRules

Cards: TypeAlias = tuple[int, ...]  # largest first

_TABLE_CARDS = 4
_MAX_REMEMBERED = 20_000


def choices(cards: Cards, size: int) -> Iterator[tuple[Cards, Cards]]:
    """Each different choice of so many cards, with the cards that it leaves."""
    for chosen in dict.fromkeys(combinations(cards, size)):
        rest = list(cards)
        for number in chosen:
            rest.remove(number)
        yield chosen, tuple(rest)


class Tables:
    """What the searches of one hand share. Each table is built when it is first needed."""

    def __init__(self, allow_fractions: bool, budget: Budget) -> None:
        rules = StepRules(allow_fractions=allow_fractions, positive_steps=True)
        self.allow_fractions = allow_fractions
        self.budget = budget
        self.values = cache(lambda cards: dict.fromkeys(sorted(values(cards, rules, budget))))
        self.splits = cache(_splits)


class Search:
    """Lists ways whose every step is positive, leaving out those that `is_padded` refuses."""

    def __init__(self, tables: Tables, is_padded: Callable[[Way], bool]) -> None:
        self._tables = tables
        self._is_padded = is_padded
        self._known: dict[tuple[Cards, Value], list[Way]] = {}
        self._remembered = 0

    def ways(self, cards: Cards, value: Value) -> Iterable[Way]:
        if len(cards) == 1:
            return [card(cards[0])] if cards[0] == value else []
        known = self._known.get((cards, value))
        return self._find(cards, value) if known is None else known

    def _find(self, cards: Cards, value: Value) -> Iterator[Way]:
        found: list[Way] = []
        seen = set()
        for way in self._candidates(cards, value):
            self._tables.budget.check()
            if way.text not in seen:
                seen.add(way.text)
                if not self._is_padded(way):
                    found.append(way)
                    yield way
        if self._remembered >= _MAX_REMEMBERED:
            self._known.clear()
            self._remembered = 0
        self._known[cards, value] = found
        self._remembered += 1 + len(found)

    def _candidates(self, cards: Cards, value: Value) -> Iterator[Way]:
        for part, known, rest, needed, sign, is_first in self._last_steps(cards, value):
            if smalls := list(self.ways(part, known)):
                for large in self.ways(rest, needed):
                    for small in smalls:
                        yield join(small, sign, large) if is_first else join(large, sign, small)

    def _last_steps(
        self, cards: Cards, value: Value
    ) -> Iterator[tuple[Cards, Value, Cards, Value, str, bool]]:
        """A part and its value, the rest and its value, the sign, and whether the part is first."""
        tables = self._tables
        tables.budget.check()
        for part, rest, ceiling in tables.splits(cards):
            table = tables.values(rest) if len(rest) <= _TABLE_CARDS else None
            for known in tables.values(part):
                for needed, sign, is_first in _partners(known, value, tables.allow_fractions):
                    if table is None:
                        if tables.allow_fractions or needed <= ceiling:
                            yield part, known, rest, needed, sign, is_first
                    elif needed in table:
                        yield part, known, rest, needed, sign, is_first


def _splits(cards: Cards) -> list[tuple[Cards, Cards, int]]:
    """Each split, smaller part first, with a value that no whole steps on the rest can pass."""
    return [
        (part, rest, math.prod(max(number, 2) for number in rest))
        for size in range(1, len(cards) // 2 + 1)
        for part, rest in choices(cards, size)
        if len(part) < len(rest) or part >= rest
    ]


def _partners(known: Value, value: Value, allow_fractions: bool) -> list[tuple[Value, str, bool]]:
    """What one step could join to `known` to make `value`: how, and whether `known` is first."""
    found = [(value + known, "-", False), (value * known, "/", False)]
    if known < value:
        found.append((value - known, "+", False))
    elif known > value:
        found.append((known - value, "-", True))
    if allow_fractions or value % known == 0:
        found.append((calculate(value, "/", known), "*", False))
    if allow_fractions or known % value == 0:
        found.append((calculate(known, "/", value), "/", True))
    return found
