"""Listing the expressions in which exactly some cards make a value, by working back from it.

The last step joins a small part of the cards to the rest. Each value of the small part leaves six
values that the rest could make, and a table says whether it does. Where the rest is too large to
have a table, the search goes on into it. Expressions come one at a time and in a fixed order, so a
caller pays only for those that it takes. No card here is 0.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from numdeck_service.budget import Budget
from numdeck_service.numbers_game.expressions import Expression, card
from numdeck_service.numbers_game.operations import (
    ADD,
    DIVIDE,
    MULTIPLY,
    SUBTRACT,
    Number,
    Operation,
)
from numdeck_service.numbers_game.solver.alternatives.canonical import join
from numdeck_service.numbers_game.solver.choices import Cards, splits_in_two
from numdeck_service.numbers_game.solver.exact_values import values
from numdeck_service.numbers_game.steps import StepRules

_TABLE_CARDS = 4
_MAX_REMEMBERED = 20_000
# Each operation, and whether the small part is its left operand, in the order they are tried.
_LAST_STEPS = (
    (SUBTRACT, False),
    (DIVIDE, False),
    (ADD, False),
    (SUBTRACT, True),
    (MULTIPLY, False),
    (DIVIDE, True),
)


class SubsetCache:
    """The values and the splits of a hand's subsets, each worked out when it is first needed."""

    def __init__(self, rules: StepRules, budget: Budget) -> None:
        # Steps here are positive, so where a negative one would add, they add.
        self.operations = rules.operations + "+" * rules.needs_negatives
        self.allow_fractions = rules.makes_fractions
        rules = StepRules(False, self.allow_fractions, True, operations=self.operations)
        self.budget = budget
        self.values = cache(lambda cards: dict.fromkeys(sorted(values(cards, rules, budget))))
        self.splits = cache(_splits)


class Enumerator:
    """Lists canonical expressions whose every step is positive, less those that are padded."""

    def __init__(self, subsets: SubsetCache, is_padded: Callable[[Expression], bool]) -> None:
        self._subsets = subsets
        self._is_padded = is_padded
        self._known: dict[tuple[Cards, Number], list[Expression]] = {}
        self._remembered = 0
        # `known - x = value` is solved by subtracting, and `x - known = value` by the inverse.
        self._backward = [
            (
                each,
                is_left,
                (each if is_left else each.inverse).calculation(subsets.allow_fractions),
            )
            for each, is_left in _LAST_STEPS
            if each.sign in subsets.operations
        ]

    def expressions(self, cards: Cards, value: Number) -> Iterable[Expression]:
        """Those that make the value from exactly these cards."""
        if len(cards) == 1:
            return [card(cards[0])] if cards[0] == value else []
        known = self._known.get((cards, value))
        return self._find(cards, value) if known is None else known

    def _find(self, cards: Cards, value: Number) -> Iterator[Expression]:
        found: list[Expression] = []
        seen = set()
        for expression in self._candidates(cards, value):
            self._subsets.budget.check()
            if expression.text not in seen:
                seen.add(expression.text)
                if not self._is_padded(expression):
                    found.append(expression)
                    yield expression
        if self._remembered >= _MAX_REMEMBERED:
            self._known.clear()
            self._remembered = 0
        self._known[cards, value] = found
        self._remembered += 1 + len(found)

    def _candidates(self, cards: Cards, value: Number) -> Iterator[Expression]:
        for part, known, rest, needed, operation, is_left in self._last_steps(cards, value):
            if smalls := list(self.expressions(part, known)):
                for large in self.expressions(rest, needed):
                    for small in smalls:
                        left, right = (small, large) if is_left else (large, small)
                        yield join(left, operation, right)

    def _last_steps(
        self, cards: Cards, value: Number
    ) -> Iterator[tuple[Cards, Number, Cards, Number, Operation, bool]]:
        """A part and its value, the rest and its value, and an entry of `_LAST_STEPS`."""
        subsets = self._subsets
        subsets.budget.check()
        for part, rest, ceiling in subsets.splits(cards):
            table = subsets.values(rest) if len(rest) <= _TABLE_CARDS else None
            for known in subsets.values(part):
                for operation, is_left, undo in self._backward:
                    needed = undo(known, value) if is_left else undo(value, known)
                    if needed is None or needed.numerator <= 0:
                        continue
                    if table is None:
                        if subsets.allow_fractions or needed <= ceiling:
                            yield part, known, rest, needed, operation, is_left
                    elif needed in table:
                        yield part, known, rest, needed, operation, is_left


def _splits(cards: Cards) -> list[tuple[Cards, Cards, int]]:
    """Each split, smaller part first, with a value that no whole steps on the rest can pass."""
    return [
        (part, rest, math.prod(max(number, 2) for number in rest))
        for part, rest in splits_in_two(cards)
    ]
