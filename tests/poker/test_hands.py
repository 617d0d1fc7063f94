from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numdeck_service import load_game
from numdeck_service.poker import playing_number
from numdeck_service.poker.calculator import Root
from numdeck_service.poker.combinations import combinations, positions
from numdeck_service.poker.hands import score_number
from numdeck_service.poker.options import Combination
from tests.presets import options

POKER = options("calculator-poker")
GROUPS = {
    Combination.ONE_PAIR: (2,),
    Combination.TWO_PAIRS: (2, 2),
    Combination.THREE_OF_A_KIND: (3,),
    Combination.THREE_PAIRS: (2, 2, 2),
    Combination.FULL_HOUSE: (3, 2),
    Combination.TWO_TRIOS: (3, 3),
    Combination.FOUR_OF_A_KIND: (4,),
    Combination.FIVE_OF_A_KIND: (5,),
}


def basic_hands(rules, round_number):
    numbers = [playing_number.form(rules, cards) for cards in permutations(range(1, 10), 3)]
    return [score_number(rules, number, round_number) for number in numbers]


@pytest.mark.parametrize(("round_number", "total"), [(1, 23_405), (2, 25_720), (3, 24_609)])
def test_points_over_all_504_numbers(round_number, total):
    assert sum(hand.score.points for hand in basic_hands(POKER, round_number)) == total


def test_the_calculator_changes_212_second_round_scores():
    scientific = options("calculator-poker", calculator="scientific")
    pairs = zip(basic_hands(POKER, 2), basic_hands(scientific, 2), strict=True)
    assert sum(one.score.points != other.score.points for one, other in pairs) == 212


@given(st.text("0123456789", min_size=1, max_size=8) | st.text("0159", min_size=8, max_size=8))
def test_combinations_agree_with_trying_every_choice_of_digits(digits):
    counts, bonuses = Counter(digits), {}
    for combination, sizes in GROUPS.items():
        for chosen in permutations(counts, len(sizes)):
            if all(counts[digit] >= size for digit, size in zip(chosen, sizes, strict=True)):
                bonuses[combination] = max(bonuses.get(combination, "0"), *chosen)
    for low in range(6):
        if all(str(low + step) in counts for step in range(5)):
            bonuses[Combination.RUN] = str(low + 4)

    found = dict(combinations(Root(digits, exact=False)))
    assert {c: max(d) for c, d in found.items() if "DIFFERENT" not in c} == bonuses
    for made_of in found.values():
        assert sorted(digits[at] for at in positions(digits, made_of)) == sorted(made_of)


def test_a_custom_chart_can_make_a_lesser_combination_the_best():
    game = load_game("calculator-poker", chart=[{"combination": "one pair", "basePoints": 500}])
    hand = game.score_hand([1, 4, 2])
    assert (hand.combination, hand.points, hand.positions) == (Combination.ONE_PAIR, 501, (0, 1))


@pytest.mark.parametrize(
    ("calculator", "text"), [("four-function", "13.958257"), ("scientific", "23408/1677")]
)
def test_fractions_are_added_and_multiplied_as_the_calculator_would(calculator, text):
    rules = options("poker-fractions", calculator=calculator)
    own, next_seat = (playing_number.form(rules, c) for c in ([1, 2, 4, 3], [5, 6, 7, 8]))
    assert playing_number.combine(rules, own, next_seat, 14).text == text


def test_what_if_lists_each_distinct_order_once():
    arrangements = load_game("calculator-poker").explore([7, 1, 7]).arrangements
    assert sorted(each.cards for each in arrangements) == [(1, 7, 7), (7, 1, 7), (7, 7, 1)]
