"""Every value that a few numbers make, in Python's own unbounded arithmetic."""

from collections.abc import Sequence
from itertools import combinations, starmap
from typing import Any

from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.numbers_game.operations import DIVIDE, OPERATIONS, Number
from numdeck_service.numbers_game.steps import StepRules

from .choices import Cards, splits_in_two


def values(
    numbers: Sequence[int], rules: StepRules, budget: Budget = UNLIMITED
) -> frozenset[Number]:
    """The values, none negative, made from exactly all of up to six numbers.

    Zero is among them, and among their steps, unless steps must be positive.
    """
    hand = tuple(sorted(numbers, reverse=True))
    made: dict[Cards, set[Number]] = {(number,): {number} for number in hand}
    for size in range(2, len(hand) + 1):
        for subset in set(combinations(hand, size)):
            found = made[subset] = set()
            for part, rest in splits_in_two(subset):
                budget.check()
                found |= _results(made[part], made[rest], rules)
            if rules.positive_steps:
                found.discard(0)
    return frozenset(value for value in made[hand] if value >= 0)


def _results(ones: set[Number], others: set[Number], rules: StepRules) -> set[Number]:
    """All that one step makes from a value of each set. It is negative only if that is needed."""
    pairs = [(one, other) if one > other else (other, one) for one in ones for other in others]
    if rules.needs_negatives:
        pairs += [pair[::-1] for pair in pairs]
    # Smaller over larger matters only where it can be a fraction or zero.
    has_zero = 0 in ones or 0 in others
    divisions = pairs
    if rules.allow_fractions or has_zero:
        divisions = [pair for pair in pairs + [pair[::-1] for pair in pairs] if pair[1]]
    found: set[Any] = set()
    for operation in map(OPERATIONS.__getitem__, rules.operations):
        calculate = operation.calculation(rules.allow_fractions)
        found.update(starmap(calculate, divisions if operation is DIVIDE else pairs))
    found.discard(None)
    return found
