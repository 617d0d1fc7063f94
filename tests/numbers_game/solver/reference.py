"""The rules of the game by brute force: negative steps, unbounded numbers and no pruning."""

from bisect import bisect
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product

from numdeck_service.numbers_game.steps import StepRules

ALL_RULES = [StepRules(*flags) for flags in product([False, True], repeat=3)]
OPERATION_SETS = ["".join(signs) for size in (1, 2, 3, 4) for signs in combinations("+-*/", size)]
LARGEST_VALUE = 2**31 - 1


def rules_with(operations):
    """Each mix of useAll, fractions and the lowest step that differs under these operations."""
    fractions = [False, True] if "/" in operations else [False]
    lowest = [(False, True), (True, True)] + [(False, False)] * ("-" in operations)
    return [
        StepRules(use_all, allow_fractions, *steps, operations)
        for use_all, allow_fractions, steps in product([False, True], fractions, lowest)
    ]


def legal_steps(a, b, rules):
    """Each step that two values may take, as (left, sign, right, result)."""
    steps = [(a, "+", b, a + b), (a, "*", b, a * b)]
    for left, right in {(a, b), (b, a)}:
        steps.append((left, "-", right, left - right))
        if right and left % right == 0:
            steps.append((left, "/", right, left // right))
        elif right and rules.allow_fractions:
            steps.append((left, "/", right, Fraction(left, right)))
    return [
        step
        for step in steps
        if step[1] in rules.operations
        and (step[3] > 0 or (not rules.positive_steps and (step[3] == 0 or rules.allow_negatives)))
    ]


def splits(hand):
    """Each way to part a sorted hand in two, once."""
    found = set()
    for mask in range(1, 2 ** (len(hand) - 1)):
        left = tuple(number for place, number in enumerate(hand) if mask >> place & 1)
        right = tuple(number for place, number in enumerate(hand) if not mask >> place & 1)
        found.add(tuple(sorted([left, right])))
    return found


def made_from_all(numbers, rules):
    return _made(tuple(sorted(numbers)), rules)


@lru_cache(2**8)  # every part of one hand
def _made(hand, rules):
    if len(hand) == 1:
        return frozenset(hand)
    return frozenset(
        step[3]
        for left, right in splits(hand)
        for a, b in product(_made(left, rules), _made(right, rules))
        for step in legal_steps(a, b, rules)
    )


def fewest_by_value(numbers, rules):
    """Each positive whole value that can be made, with the fewest numbers that make it."""
    fewest = {}
    for size in [len(numbers)] if rules.use_all else range(1, len(numbers) + 1):
        for subset in set(combinations(sorted(numbers), size)):
            for value in made_from_all(subset, rules):
                if 0 < value <= LARGEST_VALUE and value.denominator == 1:
                    fewest.setdefault(int(value), size)
    return fewest


def best_answers(fewest, targets):
    """For each target, the value and the count of numbers that the solver must give."""
    values = sorted(fewest)
    for target in targets:
        above = bisect(values, target)
        neighbours = values[max(above - 1, 0) : above + 1]
        value = min(neighbours, key=lambda v: (abs(v - target), fewest[v], v), default=0)
        yield value, fewest.get(value, 0)
