"""Using up spare cards without changing a value, where every card must be used."""

from collections.abc import Iterator
from functools import reduce

from numdeck_service.numbers_game.expressions import Expression, card
from numdeck_service.numbers_game.operations import ADD, MULTIPLY, SUBTRACT
from numdeck_service.numbers_game.solver.alternatives.canonical import join, operands_of, run_of
from numdeck_service.numbers_game.solver.alternatives.enumeration import Enumerator, SubsetCache
from numdeck_service.numbers_game.solver.choices import Cards, choices


class SpareCards:
    """Makes spare cards into a neutral group, a 0 to add or a 1 to multiply by."""

    def __init__(self, subsets: SubsetCache, positive_steps: bool) -> None:
        self._subsets = subsets
        self._positive_steps = positive_steps
        self._expressions = Enumerator(subsets, is_padded=lambda _: False).expressions
        self._known: dict[Cards, Expression | None] = {}

    def use_up(self, core: Expression, spare: Cards) -> Expression | None:
        """The core with the spare cards worked in, or None if they make no neutral group."""
        if not spare:
            return core
        if spare not in self._known:
            self._known[spare] = next(self._neutral_groups(spare), None)
        neutral = self._known[spare]
        return neutral and _attach(core, neutral)

    def _neutral_groups(self, spare: Cards) -> Iterator[Expression]:
        yield from self._expressions(spare, 1)
        yield from self._zeros(spare)
        if not self._positive_steps:
            for size in range(2, len(spare)):
                for cards, others in choices(spare, size):
                    for zero in self._zeros(cards):
                        yield reduce(_times, map(card, others), zero)

    def _zeros(self, cards: Cards) -> Iterator[Expression]:
        for part, rest, _ in self._subsets.splits(cards):
            for value in self._subsets.values(part):
                for left in self._expressions(rest, value):
                    yield join(left, SUBTRACT, next(iter(self._expressions(part, value))))


def _times(left: Expression, right: Expression) -> Expression:
    return join(left, MULTIPLY, right)


def _attach(core: Expression, neutral: Expression) -> Expression:
    if neutral.value == 0:
        return join(core, ADD, neutral)
    # Multiplying one term by 1, and not a whole sum, saves a pair of brackets.
    (first, *added), subtracted = operands_of(core, ADD.precedence)
    return run_of(ADD.precedence, [_times(first, neutral), *added], subtracted, join)
