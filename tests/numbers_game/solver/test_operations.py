"""All fifteen sets of operations, under every mix of the other rules, against brute force."""

import random

import numpy as np
import pytest

from numdeck_service.numbers_game import solver
from numdeck_service.numbers_game.steps import StepRules
from tests.numbers_game.solver.checks import assert_legal
from tests.numbers_game.solver.reference import (
    OPERATION_SETS,
    best_answers,
    fewest_by_value,
    made_from_all,
    rules_with,
)

DECKS = [range(1, 7), [*range(1, 11), 25, 50, 75, 100], [1, 2, 3, 12, 360, 840, 997, 1000]]
DECKS += [[0, 0, 1, 2, 3, 5], range(10), [0, 1, 2, 5000, 9973, 9999, 10_000]]
every_set = pytest.mark.parametrize("operations", OPERATION_SETS)


def check(numbers, rules, chance):
    wanted = [*range(1, 16), *(chance.randint(1, 10**digits) for digits in (2, 3, 3, 4, 6))]
    fewest = fewest_by_value(numbers, rules)
    expected = list(best_answers(fewest, wanted))
    for gentle in (False, True):
        solutions = solver.solve(numbers, wanted, rules, gentle=gentle)
        assert [solution[:2] for solution in solutions] == expected, (numbers, rules)
        for solution in solutions:
            assert_legal(solution, numbers, rules)
    for targets in (wanted, range(1, 1000)):
        counts = [fewest.get(target, 0) for target in targets]
        assert solver.fewest_numbers(numbers, targets, rules) == counts, (numbers, rules)
        rated = solver.efforts(numbers, targets[:100], rules)
        assert list(map(bool, rated)) == list(map(bool, counts[:100])), (numbers, rules)


@every_set
def test_up_to_six_numbers_match_brute_force(operations):
    chance = random.Random(operations)
    for rules in rules_with(operations):
        sizes = [2, 3, 4, 4, 5] if rules.allow_fractions else [1, 2, 3, 4, 5, 5, 6]
        for size in sizes:
            deck = DECKS[0] if rules.allow_fractions and size == 5 else chance.choice(DECKS)
            check(chance.choices(deck, k=size), rules, chance)


@pytest.mark.parametrize("operations", [each for each in OPERATION_SETS if len(each) < 3])
def test_seven_numbers_match_brute_force(operations):
    chance = random.Random(operations)
    for rules in rules_with(operations):
        if not rules.allow_fractions:
            check(chance.choices([0, 1, 2, 3, 6, 10], k=7), rules, chance)


@every_set
def test_counting_forward_agrees_with_searching_backward(operations):
    chance = random.Random(operations)
    numbers = [*range(1, 13), 25, 36, 50, 64, 75, 100, 360, 512, 840, 1000, 1021, 1023]
    for rules in rules_with(operations):
        if not rules.allow_fractions:
            dealt = [chance.choices(numbers, k=6) for _ in range(30)]
            forward = solver.sweep(dealt, range(1, 1024), rules)
            assert np.array_equal(forward, solver.sweep(dealt, range(1, 1025), rules)[:, :-1])


@every_set
def test_values_match_brute_force(operations):
    for rules in rules_with(operations):
        for numbers in ([2, 2, 3, 12], [1, 5, 5, 5], [3, 7]):
            made = made_from_all(numbers, rules)
            assert solver.values(numbers, rules) == {value for value in made if value >= 0}


@pytest.mark.parametrize(
    ("numbers", "target", "rules", "expression"),
    [
        ([9, 5, 2], 6, StepRules(positive_steps=True, operations="-"), "9 - (5 - 2)"),
        ([5, 5, 5, 5], 10, StepRules(operations="-"), "5 - (5 - 5 - 5)"),
        ([9, 6, 2], 3, StepRules(use_all=True, operations="/"), "9 / (6 / 2)"),
        ([7, 5, 5, 11], 7, StepRules(use_all=True, operations="-/"), "7 - (5 - 5) / 11"),
        (
            [100, 75, 50, 25, 10, 9],
            1,
            StepRules(True, operations="*"),
            "100 * 75 * 50 * 25 * 10 * 9",
        ),
    ],
)
def test_what_a_missing_operation_makes_necessary(numbers, target, rules, expression):
    assert solver.solve(numbers, [target], rules)[0].expression == expression


@pytest.mark.parametrize(
    ("numbers", "rules"),
    [
        ([3, 5], StepRules(use_all=True, operations="/")),
        ([3, 5], StepRules(use_all=True, allow_fractions=True, operations="/")),
        ([5, 5], StepRules(use_all=True, operations="-")),
        ([10_000] * 3, StepRules(use_all=True, operations="*")),
        ([9973, 9967, 9949, 9941, 9931, 9929, 9923, 9907], StepRules(True, operations="*/")),
    ],
)
def test_numbers_that_make_nothing_have_no_solution(numbers, rules):
    assert solver.solve(numbers, [1, 24], rules) == [solver.NO_SOLUTION] * 2
    assert solver.expressions(numbers, [24], rules) == [None]
