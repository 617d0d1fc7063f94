"""The alternatives to each of a hand's best solutions."""

from collections.abc import Iterator, Sequence
from itertools import islice

from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.numbers_game.solver import Solution
from numdeck_service.numbers_game.solver.alternatives.burning import burner
from numdeck_service.numbers_game.solver.alternatives.padding import Detours, burns, cores
from numdeck_service.numbers_game.solver.alternatives.search import Cards, Search, Tables, choices
from numdeck_service.numbers_game.solver.alternatives.ways import Way, steps_of, way_of
from numdeck_service.numbers_game.steps import StepRules


def alternatives(
    numbers: Sequence[int],
    bests: Sequence[Solution],
    rules: StepRules,
    limit: int,
    budget: Budget = UNLIMITED,
) -> list[list[Solution]]:
    """For each of the solver's solutions, up to `limit` others of its value, fewest numbers first.

    A list is shorter than `limit` only if no more exist, and is a prefix of any longer one.
    """
    hand = tuple(sorted(numbers, reverse=True))
    tables = Tables(rules.allow_fractions, budget)
    lister = (
        _AllCards(hand, tables, rules.positive_steps) if rules.use_all else _AnyCards(hand, tables)
    )
    return [[_solution(way) for way in islice(lister.others(best), limit)] for best in bests]


class _AnyCards:
    """Where cards may be left over, no step is excused for being useless."""

    def __init__(self, hand: Cards, tables: Tables) -> None:
        self._hand = hand
        self._search = Search(tables, Detours(tables.allow_fractions, tables.budget).found_in)

    def others(self, best: Solution) -> Iterator[Way]:
        given = way_of(best.expression).text
        for size in range(best.numbers_used, len(self._hand) + 1):
            for cards, _ in choices(self._hand, size):
                yield from (
                    way for way in self._search.ways(cards, best.value) if way.text != given
                )


class _AllCards:
    """Where all must be used, an answer is a core and the cards it burns. Only cores can differ."""

    def __init__(self, hand: Cards, tables: Tables, positive_steps: bool) -> None:
        self._hand = hand
        self._budget = tables.budget
        self._search = Search(tables, burns)
        self._burn = burner(tables, positive_steps)

    def others(self, best: Solution) -> Iterator[Way]:
        shown = cores(way_of(best.expression), self._budget)
        for size in range(len(self._hand), 0, -1):
            for cards, spare in choices(self._hand, size):
                for core in self._search.ways(cards, best.value):
                    way = self._burn(core, spare)
                    if way is None:
                        break
                    own = cores(way, self._budget) if spare else {core.text}
                    if shown.isdisjoint(own):
                        shown |= own
                        yield way


def _solution(way: Way) -> Solution:
    steps = tuple(steps_of(way))
    return Solution(int(way.value), len(steps) + 1, way.text, steps)
