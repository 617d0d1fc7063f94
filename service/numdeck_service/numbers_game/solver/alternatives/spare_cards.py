"""Using up spare cards without changing a value, where every card must be used."""

from collections.abc import Iterator
from functools import cache, reduce
from itertools import chain, islice

from numdeck_service.numbers_game.expressions import Expression, card
from numdeck_service.numbers_game.operations import ADD, DIVIDE, MULTIPLY, SUBTRACT, Operation
from numdeck_service.numbers_game.solver.alternatives.canonical import join, operands_of, run_of
from numdeck_service.numbers_game.solver.alternatives.enumeration import Enumerator, SubsetCache
from numdeck_service.numbers_game.solver.choices import Cards, choices
from numdeck_service.numbers_game.steps import StepRules


class SpareCards:
    """Makes spare cards into a neutral group: a 0 to add, or a 1 to multiply or divide by."""

    def __init__(self, subsets: SubsetCache, rules: StepRules) -> None:
        self._subsets, self._rules = subsets, rules
        self._scaling = MULTIPLY if MULTIPLY.sign in rules.operations else DIVIDE
        self._adding = ADD if ADD.sign in rules.operations else SUBTRACT
        self._scales = self._scaling.sign in rules.operations
        self._scales_zero = self._scales and not rules.positive_steps
        self._expressions = Enumerator(subsets, is_padded=lambda _: False).expressions
        self._first = cache(lambda spare: list(islice(self._neutral_groups(spare), 1)))

    def are_neutral(self, spare: Cards) -> bool:
        if 0 in spare:
            return any(self.are_neutral(rest) for _, rest in self._with_a_zero(spare))
        return not spare or bool(self._first(spare))

    def use_up(self, core: Expression, spare: Cards) -> Iterator[Expression]:
        """The core with the spare cards worked in. Given + and *, the first way is always legal."""
        if not spare:
            yield core
        elif 0 in spare:
            yield from self._use_up_zeros(core, spare)
        else:
            for neutral in chain(self._first(spare), islice(self._neutral_groups(spare), 1, None)):
                self._subsets.budget.check()
                for operation in [self._scaling] if neutral.value else [ADD, SUBTRACT]:
                    yield from _attached(core, operation, neutral)

    def _use_up_zeros(self, core: Expression, spare: Cards) -> Iterator[Expression]:
        """Each card of 0 is a neutral group of its own, since 0 + 0 may not be a legal step."""
        # Where it goes matters only if it is a way to add, as in 5 - (0 - 3).
        places = None if self._rules.needs_negatives else 1
        for zero, rest in self._with_a_zero(spare):
            seen = set()
            for form in self.use_up(core, rest):
                self._subsets.budget.check()
                for longer in islice(_attached(form, self._adding, zero), places):
                    if longer.text not in seen:
                        seen.add(longer.text)
                        yield longer

    def _with_a_zero(self, spare: Cards) -> Iterator[tuple[Expression, Cards]]:
        """Each group of a 0 times some other cards, most first, with the cards that it leaves."""
        if self._adding.sign not in self._rules.operations:
            return
        others, zeros = spare[: spare.index(0)], spare[spare.index(0) + 1 :]
        most = len(others) if self._scales_zero else 0
        for size in range(most, -1, -1):
            for cards, rest in choices(others, size):
                yield reduce(self._scale, map(card, cards), card(0)), rest + zeros

    def _neutral_groups(self, spare: Cards) -> Iterator[Expression]:
        if self._scales:
            yield from self._expressions(spare, 1)
        if SUBTRACT.sign in self._rules.operations:
            yield from self._zeros(spare)
            for size in range(2, len(spare)) if self._scales_zero else ():
                for cards, others in choices(spare, size):
                    for zero in self._zeros(cards):
                        yield reduce(self._scale, map(card, others), zero)

    def _zeros(self, cards: Cards) -> Iterator[Expression]:
        for part, rest, _ in self._subsets.splits(cards):
            for value in self._subsets.values(part):
                for left in self._expressions(rest, value):
                    for right in self._expressions(part, value):
                        yield join(left, SUBTRACT, right)

    def _scale(self, left: Expression, right: Expression) -> Expression:
        return join(left, self._scaling, right)


def _attached(core: Expression, operation: Operation, neutral: Expression) -> Iterator[Expression]:
    """The core with a neutral group joined to each of its parts in turn."""
    precedence = core.operation.precedence if core.operation else operation.precedence
    # Multiplying one term by 1, and not a whole sum, saves a pair of brackets.
    is_whole_first = precedence >= operation.precedence
    if is_whole_first:
        yield join(core, operation, neutral)
    direct, inverse = operands_of(core, precedence)
    operands = direct + inverse if core.operation else []
    for index, operand in enumerate(operands):
        for part in _attached(operand, operation, neutral):
            changed = [*operands[:index], part, *operands[index + 1 :]]
            yield run_of(precedence, changed[: len(direct)], changed[len(direct) :], join)
    if not is_whole_first:
        yield join(core, operation, neutral)
