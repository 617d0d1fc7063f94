"""The model of docs/effort.md by brute force, with its weights as an argument."""

from functools import cache
from itertools import combinations, product
from math import isqrt, prod
from typing import NamedTuple

from tests.numbers_game.solver.reference import legal_steps


class Model(NamedTuple):
    """The weights that were fitted."""

    smaller_term: int = 3
    product: int = 6
    fraction: int = 8


MODEL = Model()


@cache
def size(number):
    if number.denominator > 1:
        return size(number.numerator) + size(number.denominator)
    number = abs(int(number))
    for factor in (100, 25, 10):
        if number and number % factor == 0:
            return 2 + size(number // factor)
    return max(number.bit_length(), 1)


def step_effort(left, sign, right, result, model=MODEL):
    smaller, larger = sorted([size(left if sign in "+*" else result), size(right)])
    if sign == "+" and left == right:
        smaller = min(smaller, 2)
    if sign in "+-":
        effort = larger + model.smaller_term * smaller
    else:
        effort = larger * smaller + model.product
    is_awkward = any(n < 0 or n.denominator > 1 for n in (left, right, result))
    return effort + model.fraction * is_awkward


def workings(numbers, rules):
    """For each choice of cards, by their places, the value and the steps of every expression."""
    made = {(place,): [(number, ())] for place, number in enumerate(numbers)}
    for count in range(2, len(numbers) + 1):
        for places in combinations(range(len(numbers)), count):
            found = made[places] = []
            for part_size in range(1, count):
                for part in combinations(places[1:], part_size):
                    rest = tuple(place for place in places if place not in part)
                    for (a, a_steps), (b, b_steps) in product(made[part], made[rest]):
                        is_zero_by_card = (not a_steps and not b) or (not b_steps and not a)
                        for step in legal_steps(a, b, rules):
                            is_needless = step[3] < 0 and not rules.needs_negatives
                            if not is_needless and (step[1] in "+-" or step[3] or is_zero_by_card):
                                found.append((step[3], (*a_steps, *b_steps, step)))
    return made


def solutions(numbers, rules):
    """For each value, the steps of every expression that counts as a solution."""
    by_cards = {
        tuple(sorted(numbers[place] for place in places)): expressions
        for places, expressions in workings(numbers, rules).items()
    }
    found = {}
    for cards, expressions in by_cards.items():
        for value, steps in expressions if len(cards) == len(numbers) or not rules.use_all else ():
            found.setdefault(value, []).append(steps)
    return found


def puzzle_effort(all_steps, model=MODEL):
    weights = (
        prod(step_weight(step_effort(*step, model)) for step in steps) * 4096 ** (5 - len(steps))
        for steps in all_steps
    )
    return effort_of_weight(sum(weights), 12 * 5)


def step_weight(effort, flatter=1):
    return _weight(max(36 - effort, 0) // flatter)


def effort_of_weight(total, bits):
    """The effort for a chance of `total` in 2 to the power of `bits`."""
    return total and next(e for e in range(1, 4 * bits + 1) if _weight(4 * bits - e) <= total)


@cache
def _weight(quarters):
    return isqrt(isqrt(2**quarters))
