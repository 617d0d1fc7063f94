import random
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numdeck_service.numbers_game import limits, solver
from numdeck_service.numbers_game.solver import bounds
from numdeck_service.numbers_game.steps import StepRules
from tests.benchmarks.kernel_hands import HARDEST_CALLS, TWENTY_FOUR, twenty_four_hands
from tests.numbers_game.solver.checks import WHOLE_RULES, assert_legal, hands, targets
from tests.numbers_game.solver.reference import ALL_RULES, best_answers, fewest_by_value

ANY = StepRules()
USE_ALL = StepRules(use_all=True)
USE_ALL_POSITIVE = StepRules(use_all=True, positive_steps=True)


def assert_best(numbers, wanted, rules):
    solutions = solver.solve(numbers, wanted, rules)
    expected = list(best_answers(fewest_by_value(numbers, rules), wanted))
    assert [(solution.value, solution.numbers_used) for solution in solutions] == expected
    for solution in solutions:
        assert_legal(solution, numbers, rules)
    expressions = solver.expressions(numbers, wanted, rules)
    written = [(e.value, len(e.cards), e.text, e.steps) for e in expressions if e]
    assert written == [solution for solution in solutions if solution.value]


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
@settings(max_examples=40)
@given(data=st.data(), wanted=targets)
def test_small_hands_match_brute_force(rules, data, wanted):
    assert_best(data.draw(hands(1, 4)), wanted, rules)


@pytest.mark.parametrize("rules", WHOLE_RULES, ids=str)
@settings(max_examples=25)
@given(data=st.data(), wanted=targets)
def test_five_and_six_numbers_match_brute_force(rules, data, wanted):
    assert_best(data.draw(hands(5, 6)), wanted, rules)


@pytest.mark.parametrize(
    ("numbers", "rules"),
    [
        ([1000, 999, 998, 997, 991], StepRules(allow_fractions=True)),
        ([2, 3, 3, 7, 1000], TWENTY_FOUR),
        ([1, 1, 5, 5, 12], StepRules(True, True, True)),
        ([10_000, 10_000, 10_000, 9999, 9999, 9973], TWENTY_FOUR),
        ([0, 3, 3, 8, 8, 8], StepRules(allow_fractions=True, positive_steps=True)),
        ([0, 0, 2, 9, 9973, 10_000, 10_000, 10_000], USE_ALL),
        ([3, 7, 25, 360, 9999, 10_000, 10_000], ANY),
        ([2, 2, 840, 2520, 5040, 9973, 9973], USE_ALL),
        ([10_000] * 8, ANY),
        ([10_000] * 4 + [9999] * 4, USE_ALL),
        ([10_000] * 5 + [9999, 9999, 7], USE_ALL_POSITIVE),
        ([1, 1, 1, 2, 2, 3, 3, 5], USE_ALL_POSITIVE),
        ([4096] * 4 + [8192] * 3 + [3], ANY),  # products that wrap round to 0 in 64 bits
    ],
)
def test_the_largest_hands_match_brute_force(numbers, rules):
    chance = random.Random(0)
    wanted = [chance.randint(1, 10**digits) for digits in range(1, 7) for _ in range(4)]
    assert_best(numbers, [1, *wanted, 1_000_000], rules)


@pytest.mark.parametrize("rules", WHOLE_RULES, ids=str)
@settings(max_examples=10)
@given(data=st.data(), target=st.integers(1, 1_000_000))
def test_seven_and_eight_numbers_give_legal_answers(rules, data, target):
    numbers = data.draw(hands(7, 8))
    for solution in solver.solve(numbers, [1, 24, target], rules):
        assert_legal(solution, numbers, rules)


@pytest.mark.parametrize(("numbers", "target", "rules"), HARDEST_CALLS)
def test_the_hardest_calls_give_legal_answers(numbers, target, rules):
    assert_legal(solver.solve(numbers, [target], rules)[0], numbers, rules)


def test_a_solution_reads_as_a_person_would_write_it():
    assert solver.solve([4, 10, 75], [30], ANY) == [
        (30, 3, "75 * 4 / 10", (("75", "*", "4", "300"), ("300", "/", "10", "30")))
    ]
    assert solver.solve([3, 3, 8, 8], [24], TWENTY_FOUR)[0].steps == (
        ("8", "/", "3", "8/3"),
        ("3", "-", "8/3", "1/3"),
        ("8", "/", "1/3", "24"),
    )


@pytest.mark.parametrize("rules", [USE_ALL, TWENTY_FOUR])
def test_a_spare_one_brings_no_brackets(rules):
    assert "(" not in solver.solve([1, 500, 701], [1201], rules)[0].expression


def test_every_twenty_four_hand_gets_a_legal_answer():
    for numbers in twenty_four_hands():
        assert_legal(solver.solve(numbers, [24], TWENTY_FOUR)[0], numbers, TWENTY_FOUR)


def test_a_zero_step_uses_numbers_up_unless_steps_must_be_positive():
    numbers = [7, 100, 100, 9973]
    assert solver.solve(numbers, [7], USE_ALL)[0].value == 7
    assert solver.solve(numbers, [7], USE_ALL_POSITIVE)[0].value != 7


@pytest.mark.parametrize("large", [1874, 9973])
def test_five_numbers_can_make_the_zero(large):
    assert_best([large, 5, 8, 9, 1, 4], range(1, 10), USE_ALL)


def test_a_zero_is_written_ahead_of_factors_that_would_overflow():
    numbers = [7, 5, 5, 9973, 9967, 9949, 9941, 9931]
    assert_legal(solver.solve(numbers, [7], USE_ALL)[0], numbers, USE_ALL)


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_the_order_of_the_numbers_changes_nothing(rules):
    wanted = [1, 24, 97, 862, 50_000]
    first, *others = (solver.solve(hand, wanted, rules) for hand in permutations([2, 6, 6, 25]))
    assert all(other == first for other in others)


@settings(max_examples=40)
@given(data=st.data(), rules=st.sampled_from(ALL_RULES), wanted=targets)
def test_other_targets_and_earlier_calls_change_nothing(data, rules, wanted):
    numbers = data.draw(hands(3, 6))
    together = solver.solve(numbers, wanted, rules)
    for target, solution in zip(wanted, together, strict=True):
        solver.solve(numbers, [target + 1], rules._replace(use_all=not rules.use_all))
        assert solver.solve(numbers[::-1], [target], rules) == [solution]


def test_a_thousand_targets_come_back_in_order():
    assert_best([25, 50, 75, 100, 3, 6], range(1000, 0, -1), ANY)


def test_no_targets_give_no_solutions():
    assert solver.solve([1, 2], [], ANY) == []


@pytest.mark.parametrize(
    ("numbers", "target", "rules"),
    [
        ([], 1, ANY),
        ([1] * 9, 1, ANY),
        ([-1], 1, ANY),
        ([10_001], 1, ANY),
        ([1] * 7, 1, TWENTY_FOUR),
        ([10_001], 1, TWENTY_FOUR),
        ([1], 0, ANY),
        ([1], 1_000_001, ANY),
    ],
)
def test_input_past_the_limits_never_reaches_the_search(numbers, target, rules):
    for call in (solver.solve, solver.fewest_numbers):
        with pytest.raises(ValueError, match="limits"):
            call(numbers, [target], rules)


def test_the_kernel_is_sized_for_the_games_limits():
    assert bounds.MAX_NUMBERS >= limits.MAX_NUMBERS
    assert bounds.MAX_NUMBER >= limits.MAX_NUMBER
    assert bounds.MAX_TARGET >= limits.MAX_TARGET
    assert bounds.MAX_NUMBERS_WITH_FRACTIONS >= limits.MAX_FRACTION_NUMBERS
