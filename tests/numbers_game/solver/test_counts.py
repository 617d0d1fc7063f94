import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numdeck_service.numbers_game import solver
from tests.benchmarks.kernel_hands import (
    COUNTDOWN,
    ORDINALS,
    TWENTY_FOUR,
    countdown_hands,
    ordinals_hands,
    twenty_four_hands,
)
from tests.numbers_game.solver.checks import WHOLE_RULES, hands, targets
from tests.numbers_game.solver.reference import ALL_RULES, fewest_by_value, made_from_all


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
@settings(max_examples=30)
@given(data=st.data(), few=targets)
def test_fewest_numbers_match_brute_force(rules, data, few):
    numbers = data.draw(hands(1, 4 if rules.allow_fractions else 6))
    fewest = fewest_by_value(numbers, rules)
    for wanted in (few, range(1, 1024), range(2500, 1000, -7)):
        expected = [fewest.get(target, 0) for target in wanted]
        assert solver.fewest_numbers(numbers, wanted, rules) == expected


@pytest.mark.parametrize("rules", WHOLE_RULES, ids=str)
def test_counting_forward_agrees_with_searching_backward(rules):
    """One target past the small ones sends the whole call to the search."""
    chance = random.Random(0)
    numbers = [*range(1, 13), 25, 36, 50, 64, 75, 100, 360, 512, 840, 1000, 1021, 1023]
    dealt = [chance.choices(numbers, k=6) for _ in range(100)]
    forward = solver.sweep(dealt, range(1, 1024), rules)
    assert np.array_equal(forward, solver.sweep(dealt, range(1, 1025), rules)[:, :-1])


def test_countdown_has_its_published_counts():
    made = solver.sweep(countdown_hands(), range(101, 1000), COUNTDOWN) > 0
    assert (made.size, made.sum(), made.all(axis=1).sum()) == (11_905_457, 10_858_746, 1_226)


def test_the_twenty_four_game_has_its_published_counts():
    dealt = twenty_four_hands()
    whole = TWENTY_FOUR._replace(allow_fractions=False)
    assert len(dealt) == 1_820
    assert np.count_nonzero(solver.sweep(dealt, [24], TWENTY_FOUR)) == 1_362
    assert np.count_nonzero(solver.sweep(dealt, [24], whole)) == 1_346


def test_ordinals_has_its_reference_count():
    fewest = solver.sweep(ordinals_hands(), range(1, 1000), ORDINALS)
    assert (fewest.shape, fewest.dtype) == ((13_525, 999), np.uint8)
    assert np.count_nonzero(fewest) == 12_683_237


def test_a_sweep_takes_hands_as_any_array_or_none():
    dealt = np.array([[1, 2], [3, 4], [5, 6]], np.uint8).T
    assert solver.sweep(dealt, [1, 9, 48], ORDINALS).tolist() == [[1, 3, 0], [3, 0, 3]]
    assert solver.sweep([], [1], ORDINALS).shape == (0, 1)


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
@settings(max_examples=15)
@given(data=st.data())
def test_values_match_brute_force(rules, data):
    numbers = data.draw(hands(1, 4 if rules.allow_fractions else 6))
    found = solver.values(numbers, rules)
    assert found == {value for value in made_from_all(numbers, rules) if value >= 0}
    assert all(type(value) is int for value in found if value.denominator == 1)
