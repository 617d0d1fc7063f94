"""The alternatives to each of a hand's best solutions."""

from collections.abc import Iterator, Sequence
from itertools import islice

from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.numbers_game.expressions import Expression
from numdeck_service.numbers_game.solver.alternatives.canonical import canonical
from numdeck_service.numbers_game.solver.alternatives.enumeration import Enumerator, SubsetCache
from numdeck_service.numbers_game.solver.alternatives.ordering import in_order
from numdeck_service.numbers_game.solver.alternatives.padding import (
    PaddingDetector,
    cores,
    has_neutral_group,
)
from numdeck_service.numbers_game.solver.alternatives.spare_cards import SpareCards
from numdeck_service.numbers_game.solver.choices import Cards, choices
from numdeck_service.numbers_game.steps import StepRules


def alternatives(
    numbers: Sequence[int],
    bests: Sequence[Expression | None],
    rules: StepRules,
    limit: int,
    budget: Budget = UNLIMITED,
) -> list[list[Expression]]:
    """For each of `solver.expressions`, up to `limit` others of its value, fewest numbers first.

    A list is shorter than `limit` only if no more exist, and is a prefix of any longer one.
    """
    # A card of 0 does no work: it can only be in a neutral group, and elsewhere that is padding.
    hand, subsets = tuple(sorted(filter(None, numbers), reverse=True)), SubsetCache(rules, budget)
    zeros = (0,) * (len(numbers) - len(hand))
    lister = (
        _AllCards(hand, zeros, subsets, rules) if rules.use_all else _AnyCards(hand, subsets, rules)
    )
    return [list(islice(lister.others(canonical(best)), limit)) if best else [] for best in bests]


class _AnyCards:
    """Lists alternatives where cards may be left over, so that no step may be useless."""

    def __init__(self, hand: Cards, subsets: SubsetCache, rules: StepRules) -> None:
        self._hand, self._rules = hand, rules
        padding = PaddingDetector(subsets.allow_fractions, subsets.budget)
        self._enumerator = Enumerator(subsets, padding.is_padded)

    def others(self, best: Expression) -> Iterator[Expression]:
        for size in range(len(best.cards), len(self._hand) + 1):
            for cards, _ in choices(self._hand, size):
                for form in self._enumerator.expressions(cards, best.value):
                    if form.text != best.text and (written := in_order(form, self._rules)):
                        yield written


class _AllCards:
    """Lists alternatives that use every card: a core, and spare cards. Their cores must differ."""

    def __init__(self, hand: Cards, zeros: Cards, subsets: SubsetCache, rules: StepRules) -> None:
        self._hand, self._zeros, self._rules = hand, zeros, rules
        self._budget = subsets.budget
        self._enumerator = self._cores = Enumerator(subsets, has_neutral_group)
        # A core may need an operation that its spare cards make needless: 3 + 4 is 5 - (5 - 3 - 4).
        implied = "".join({*rules.operations.replace("-", "+-").replace("/", "*/")})
        if set(implied) != set(subsets.operations):
            subsets = SubsetCache(rules._replace(operations=implied), subsets.budget)
            self._cores = Enumerator(subsets, has_neutral_group)
        self._spare_cards = SpareCards(subsets, rules)

    def others(self, best: Expression) -> Iterator[Expression]:
        shown = cores(best, self._budget)
        for size in range(len(self._hand), 0, -1):
            for cards, left_over in choices(self._hand, size):
                spare = left_over + self._zeros
                enumerator = self._cores if spare else self._enumerator
                for core in enumerator.expressions(cards, best.value):
                    if not self._spare_cards.are_neutral(spare):
                        break
                    for form in self._spare_cards.use_up(core, spare):
                        if written := in_order(form, self._rules):
                            own = cores(form, self._budget) if spare else {core.text}
                            if shown.isdisjoint(own):
                                shown |= own
                                yield written
                            break
