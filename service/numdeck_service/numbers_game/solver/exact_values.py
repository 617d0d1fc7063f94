"""Every value that a few numbers make, in Python's own unbounded arithmetic."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.numbers_game.steps import StepRules

Value = int | Fraction
Numbers = tuple[int, ...]


def values(
    numbers: Sequence[int], rules: StepRules, budget: Budget = UNLIMITED
) -> frozenset[Value]:
    """The values, none negative, made from exactly all of up to six numbers.

    Zero is among them, and among their steps, unless steps must be positive.
    """
    hand = tuple(sorted(numbers))
    made: dict[Numbers, set[Value]] = {(number,): {number} for number in hand}
    for size in range(2, len(hand) + 1):
        for subset in set(combinations(hand, size)):
            found = made[subset] = set()
            for part, rest in _splits(subset):
                for known in made[part]:
                    budget.check()
                    found.update(_results(known, made[rest], rules.allow_fractions))
            if rules.positive_steps:
                found.discard(0)
    return frozenset(made[hand])


def _splits(numbers: Numbers) -> set[tuple[Numbers, Numbers]]:
    """Each way to split the numbers in two, with the smaller side first."""
    found = set()
    for size in range(1, len(numbers) // 2 + 1):
        for part in combinations(numbers, size):
            rest = list(numbers)
            for number in part:
                rest.remove(number)
            if (tuple(rest), part) not in found:
                found.add((part, tuple(rest)))
    return found


def _results(known: Value, others: set[Value], allow_fractions: bool) -> Iterator[Value]:
    for other in others:
        larger, smaller = (known, other) if known > other else (other, known)
        yield _plain(larger + smaller)
        yield _plain(larger - smaller)
        yield _plain(larger * smaller)
        if smaller and allow_fractions:
            yield _plain(Fraction(larger, smaller))
            yield _plain(Fraction(smaller, larger))
        elif smaller and larger % smaller == 0:
            yield larger // smaller


def _plain(value: Value) -> Value:
    return value.numerator if value.denominator == 1 else value
