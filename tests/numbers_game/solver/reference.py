"""The rules of the game by brute force: negative steps, unbounded numbers and no pruning."""

from bisect import bisect
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from numdeck_service.numbers_game.steps import StepRules

ALL_RULES = [StepRules(*flags) for flags in product([False, True], repeat=3)]


def made_from_all(numbers, rules):
    @cache
    def made(hand):
        if len(hand) == 1:
            return set(hand)
        found = set()
        for mask in range(1, 2 ** (len(hand) - 1)):
            left = tuple(number for place, number in enumerate(hand) if mask >> place & 1)
            right = tuple(number for place, number in enumerate(hand) if not mask >> place & 1)
            for a, b in product(made(left), made(right)):
                found.update((a + b, a - b, b - a, a * b))
                for top, bottom in ((a, b), (b, a)):
                    if bottom and top % bottom == 0:
                        found.add(top // bottom)
                    elif bottom and rules.allow_fractions:
                        found.add(Fraction(top, bottom))
        return {value for value in found if value > 0} if rules.positive_steps else found

    return made(tuple(sorted(numbers)))


def fewest_by_value(numbers, rules):
    """Each positive whole value that can be made, with the fewest numbers that make it."""
    fewest = {}
    for size in [len(numbers)] if rules.use_all else range(1, len(numbers) + 1):
        for subset in set(combinations(sorted(numbers), size)):
            for value in made_from_all(subset, rules):
                if value > 0 and value.denominator == 1:
                    fewest.setdefault(int(value), size)
    return fewest


def best_answers(fewest, targets):
    """For each target, the value and the count of numbers that the solver must give."""
    values = sorted(fewest)
    for target in targets:
        above = bisect(values, target)
        neighbours = values[max(above - 1, 0) : above + 1]
        value = min(neighbours, key=lambda value: (abs(value - target), fewest[value], value))
        yield value, fewest[value]
