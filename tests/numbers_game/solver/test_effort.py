"""Efforts and gentle solutions, against a list of every expression."""

import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product

import pytest

from numdeck_service.numbers_game import solver
from numdeck_service.numbers_game.expressions import card, combine
from numdeck_service.numbers_game.operations import OPERATIONS
from numdeck_service.numbers_game.solver.choices import choices, splits_in_two
from numdeck_service.numbers_game.steps import StepRules
from tests.benchmarks.kernel_hands import COUNTDOWN, TWENTY_FOUR
from tests.numbers_game.solver.checks import assert_legal, assert_well_written
from tests.numbers_game.solver.effort_reference import (
    effort_of_weight,
    puzzle_effort,
    solutions,
    step_effort,
    step_weight,
)
from tests.numbers_game.solver.reference import OPERATION_SETS, legal_steps, rules_with

CARDS = [1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 25, 50, 75, 100, 997]
TARGETS = [*range(1, 31), 100, 250, 364, 997]
HAND = [75, 10, 7, 6, 4, 2]
USE_ALL = StepRules(use_all=True)


def effort(numbers, target, rules=COUNTDOWN):
    return solver.efforts(numbers, [target], rules)[0]


def effort_as_written(text, steps):
    steps = [(Fraction(a), sign, Fraction(b), Fraction(c)) for a, sign, b, c in steps]
    return sum(step_effort(*step) for step in steps) + 12 * text.count("(")


@pytest.mark.parametrize("operations", OPERATION_SETS)
def test_efforts_match_brute_force(operations):
    chance = random.Random(operations)
    for rules in rules_with(operations):
        for size in [1, 3, 4, 4] if rules.allow_fractions else [2, 4, 5]:
            numbers = chance.choices(CARDS, k=size)
            found = solutions(numbers, rules)
            expected = [puzzle_effort(found.get(target, [])) for target in TARGETS]
            assert solver.efforts(numbers, TARGETS, rules) == expected, (numbers, rules)


@pytest.mark.parametrize("operations", OPERATION_SETS)
def test_six_numbers_rate_the_same_forward_and_backward(operations):
    """Many targets are rated forward, and few backward."""
    chance = random.Random(operations)
    hands = [chance.choices(CARDS, k=6), [1] * 6, [7919, 8191, 9973, 360, 10_000, 2]]
    for rules in rules_with(operations):
        for numbers in () if rules.allow_fractions else hands:
            forward = solver.efforts(numbers, [*TARGETS, *range(500, 600)], rules)
            assert forward[: len(TARGETS)] == solver.efforts(numbers[::-1], TARGETS, rules)


def test_seven_numbers_match_brute_force_with_coarser_weights():
    numbers, rules = [1, 2, 3, 5, 8, 25, 100], StepRules(use_all=True, operations="+*")
    made = {(number,): {number: 1} for number in numbers}
    for cards in (c for size in range(2, 8) for c in combinations(numbers[::-1], size)):
        weights = made[cards] = Counter()
        for part, rest in splits_in_two(cards):
            for (a, one), (b, other) in product(made[part].items(), made[rest].items()):
                for step in legal_steps(a, b, rules):
                    weights[step[3]] += one * other * step_weight(step_effort(*step), flatter=2)
    targets = range(140, 200)
    expected = [effort_of_weight(weights[target], 10 * 6) for target in targets]
    assert solver.efforts(numbers, targets, rules) == expected


@pytest.mark.parametrize(
    ("numbers", "targets", "rules", "efforts"),
    [
        (HAND, [75, 300, 274, 953, 999_999], COUNTDOWN, [1, 30, 83, 121, 0]),
        ([100, 75, 50, 25, 6, 3], [952], COUNTDOWN, [164]),
        ([3, 3, 8, 8], [24], TWENTY_FOUR, [108]),
        ([1, 2, 3, 4, 5, 6, 7], [24, 5040, 5041], COUNTDOWN, [24, 125, 157]),
        ([1, 2, 3, 4, 5, 6, 7, 8], [24, 40_320], USE_ALL, [102, 161]),
        ([1] * 8, [1, 18], USE_ALL, [60, 127]),
    ],
)
def test_an_effort_never_changes(numbers, targets, rules, efforts):
    """Seeded deals rest on these. They are never recorded again."""
    assert solver.efforts(numbers, targets, rules) == efforts


@pytest.mark.parametrize(
    ("easier", "harder"),
    [
        (([8, 4, 3, 6, 5], 107), ([75, 25, 3, 7, 50, 10], 939)),
        ((HAND, 75), (HAND, 85)),
        ((HAND, 300), (HAND, 306)),
        ((HAND, 306), (HAND, 274)),
        ((HAND, 274), (HAND, 953)),
        (([100, 75, 50, 25, 6, 3], 603), ([100, 75, 50, 25, 6, 3], 952)),
        (([100, 9, 1, 1, 2, 2], 900), ([37, 23, 1, 1, 2, 2], 851)),
        (([200, 300, 1, 1, 2, 2], 500), ([287, 346, 1, 1, 2, 2], 633)),
        (([100, 5, 4, 3, 2, 1], 502), ([9, 9, 8, 7, 7, 3], 898)),
        (([*HAND, 9, 3], 306), ([*HAND, 9, 3], 56_711)),
    ],
)
def test_pairs_whose_order_is_plain(easier, harder):
    assert 0 < effort(*easier) < effort(*harder)


@pytest.mark.parametrize(
    ("easier", "harder"),
    [
        (([2, 2, 9, 9], 4), ([9, 9, 7, 7], 16)),
        (([6, 6, 1, 1], 12), ([7, 5, 1, 1], 12)),
        (([9, 1, 4, 4], 10), ([8, 5, 1, 1], 13)),
        (([8, 5, 1, 1], 13), ([9, 7, 5, 10], 13)),
    ],
)
def test_sums_whose_order_is_plain(easier, harder):
    rules = StepRules(operations="+-", allow_negatives=False)
    assert 0 < effort(*easier, rules) < effort(*harder, rules)


def test_a_further_number_that_must_be_used_makes_a_sum_harder():
    cards = [9, 7, 8, 6, 5, 4, 3, 2]
    rules = StepRules(use_all=True, operations="+")
    efforts = [effort(cards[:count], sum(cards[:count]), rules) for count in range(1, 9)]
    assert efforts == sorted(set(efforts))


def test_a_rule_that_takes_solutions_away_never_makes_a_puzzle_easier():
    free = solver.efforts(HAND, range(1, 1000), StepRules())
    for rules in (USE_ALL, StepRules(operations="+-*"), StepRules(operations="+-")):
        bound = solver.efforts(HAND, range(1, 1000), rules)
        assert all(one <= other for one, other in zip(free, bound, strict=True) if other)
        assert bound != free


def written_forms(numbers, rules):
    """Every legal expression on exactly these cards, with + and * either way round."""
    if len(numbers) == 1:
        return [card(numbers[0])]
    found = []
    for size in range(1, len(numbers)):
        for part, rest in choices(numbers, size):
            for left, right in product(written_forms(part, rules), written_forms(rest, rules)):
                for a, sign, b, result in legal_steps(left.value, right.value, rules):
                    is_by_card = (a and not left.operation) or (b and not right.operation)
                    counts = result > 0 or (result < 0 and rules.needs_negatives)
                    counts |= result == 0 and (sign == "-" or bool(is_by_card))
                    if counts and (a, b) == (left.value, right.value):
                        found.append(combine(left, OPERATIONS[sign], right))
    return found


def is_well_written(expression, rules):
    try:
        assert_well_written(expression.text, rules)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("operations", OPERATION_SETS)
def test_no_equally_simple_solution_is_gentler(operations):
    chance = random.Random(operations)
    for rules in rules_with(operations):
        numbers = tuple(sorted(chance.choices(CARDS, k=4), reverse=True))
        forms = defaultdict(list)
        for size in range(1, 5):
            for cards, _ in choices(numbers, size):
                for form in written_forms(cards, rules):
                    forms[form.value, size].append(form)
        for gentle in set(solver.solve(numbers, TARGETS, rules, gentle=True)):
            least = effort_as_written(*gentle[2:])
            gentler = [f for f in forms[gentle[:2]] if effort_as_written(f.text, f.steps) < least]
            assert [form for form in gentler if is_well_written(form, rules)] == [], gentle


@pytest.mark.parametrize("rules", [COUNTDOWN, USE_ALL], ids=["any", "all"])
@pytest.mark.parametrize("size", [6, 7, 8])
def test_a_gentle_solution_is_as_simple_and_never_harder(size, rules):
    numbers = random.Random(size).sample(CARDS, size)
    targets = range(101, 1000, 60)
    usual, gentle = (solver.solve(numbers, targets, rules, gentle=each) for each in (False, True))
    assert [each[:2] for each in gentle] == [each[:2] for each in usual]
    pairs = zip(usual, gentle, strict=True)
    saved = [effort_as_written(*one[2:]) - effort_as_written(*other[2:]) for one, other in pairs]
    assert min(saved) >= 0 < max(saved)
    for solution in gentle:
        assert_legal(solution, numbers, rules)
    assert solver.solve(numbers[::-1], targets[3:4], rules, gentle=True) == gentle[3:4]


@pytest.mark.parametrize(
    ("numbers", "expression"),
    [([25, 7, 4], "25 * 4 * 7"), ([100, 3, 2], "100 + 3 - 2"), ([100, 91, 25], "100 / 25 * 91")],
)
def test_a_gentle_solution_is_written_as_a_teacher_would(numbers, expression):
    [solution] = solver.solve(numbers, [int(eval(expression))], USE_ALL, gentle=True)
    assert solution.expression == expression
