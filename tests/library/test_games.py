"""The game objects, as a Python programmer uses them."""

import pickle
import subprocess
import sys
from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import numdeck_service
from numdeck_service import (
    AbandonedError,
    Budget,
    GameError,
    InvalidError,
    NoSuchDealError,
    NumbersGame,
    OutOfTimeError,
    PokerGame,
    VariantFileError,
    load_game,
)
from numdeck_service.poker import Claim, Combination
from numdeck_service.variants import loading
from tests.presets import CATALOGUE

HAND = [75, 10, 7, 6, 4, 2]
NUMBERS, POKER = load_game("ordinals"), load_game("calculator-poker")
SCHOOL = Path(__file__).parents[2] / "examples" / "variants"


def test_every_exported_name_is_there():
    assert all(getattr(numdeck_service, name) for name in numdeck_service.__all__)
    assert not hasattr(numdeck_service, "load")


def test_type_checkers_are_told_each_presets_game():
    for names, kind in ((loading.NumbersPreset, NumbersGame), (loading.PokerPreset, PokerGame)):
        assert set(get_args(names)) == {game.name for game in CATALOGUE if type(game) is kind}


def test_a_schools_variant_takes_single_options():
    game = load_game("year-4", str(SCHOOL), use_all=True, timeLimit="1.5s")
    assert (game.name, game.options.use_all) == ("year-4", True)
    assert game.deal().time_limit == timedelta(seconds=1.5)
    assert game.with_options(time_limit=timedelta(minutes=2)).deal().time_limit.seconds == 120
    assert not load_game("year-4", SCHOOL).options.use_all


def test_a_chart_may_be_any_sequence_of_rows():
    game = POKER.with_options(chart=({"combination": "one pair", "base_points": 500},))
    assert game.score_hand([1, 4, 2]).points == 501
    assert game.score_hand(number="169").points == 100


WRONG = {
    "variant": [lambda: load_game("countdwn"), lambda: load_game(None)],
    "useal": [lambda: load_game("countdown", useal=True)],
    "handSize": [lambda: load_game("countdown", hand_size=2.0)],
    "numbers": [
        lambda: NUMBERS.solve("75 10", [6]),
        lambda: NUMBERS.solve(75, [6]),
        lambda: NUMBERS.solve(bytearray(b"12"), [6]),
        lambda: NUMBERS.solve([], [6]),
        lambda: NUMBERS.solve(count(1), [6]),
        lambda: NUMBERS.mark("1", {1: 2}, 6),
    ],
    "numbers[0]": [
        lambda: NUMBERS.solve([2.9, 3], [6]),
        lambda: NUMBERS.solve([True, 3], [6]),
        lambda: NUMBERS.hint(["2", 3], 6),
        lambda: NUMBERS.mark("3", [None, 3], 6),
        lambda: NUMBERS.solve([10**5000], [6]),
        lambda: NUMBERS.solve(np.array([[1, 2], [3, 4]]), [6]),
        lambda: NUMBERS.deal(numbers=[75.0, 10, 7, 6, 4, 2]),
    ],
    "targets": [lambda: NUMBERS.solve(HAND, 274)],
    "target": [lambda: NUMBERS.mark("75", HAND, 75.0), lambda: NUMBERS.hint(HAND, 0)],
    "budget": [
        lambda: NUMBERS.solve(HAND, [274], budget=5),
        lambda: NUMBERS.deal(budget=None),
        lambda: NUMBERS.hint(HAND, 274, budget=5),
        lambda: NUMBERS.score_round(HAND, [274], [{}], budget=5),
        lambda: POKER.score_game([{}], budget=5),
    ],
    "seconds": [lambda: Budget(None), lambda: Budget("5"), lambda: Budget(float("nan"))],
    "is_wanted": [lambda: Budget(5, True)],
    "folder": [lambda: load_game("countdown", 5)],
    "difficulty.'1'": [lambda: NUMBERS.deal(difficulty={1: 2})],
    "players[0].hands[0].claim": [lambda: POKER.score_game([{"hands": [{"claim": 0}]}])],
    "answer": [lambda: NUMBERS.mark(75, HAND, 75), lambda: NUMBERS.mark(b"75", HAND, 75)],
    "level": [lambda: NUMBERS.hint(HAND, 274, 0)],
    "maxAlternatives": [lambda: NUMBERS.solve(HAND, [274], max_alternatives=1.5)],
    "seed": [lambda: NUMBERS.deal(7), lambda: POKER.deal(0)],
    "draw": [lambda: NUMBERS.deal(draw=[1, 3, 2])],
    "draw.large": [lambda: NUMBERS.deal(draw={"large": 1.0})],
    "targetCards": [lambda: NUMBERS.deal(target_cards="274")],
    "piles[0]": [lambda: NUMBERS.deal(piles=[[1, 2]])],
    "difficulty": [lambda: NUMBERS.deal(difficulty=3)],
    "difficulty.level": [lambda: NUMBERS.deal(difficulty="fiendish")],
    "players[0]": [
        lambda: NUMBERS.score_round(HAND, [274], ["75*4"]),
        lambda: POKER.score_game([[1, 4, 2]]),
    ],
    "players[0].answers": [lambda: NUMBERS.score_round(HAND, [274], [{"answers": ["75"]}])],
    "players[0].expressions": [lambda: NUMBERS.score_round(HAND, [274], [{"expressions": "7"}])],
    "players[0].expressions[0]": [lambda: NUMBERS.score_round(HAND, [7], [{"expressions": [7]}])],
    "players[0].hands[0].cards[2]": [
        lambda: POKER.score_game([{"hands": [{"cards": [1, 4, 2.0]}]}])
    ],
    "playerCount": [lambda: POKER.deal(player_count=2.0), lambda: POKER.deal(player_count=0)],
    "round": [
        lambda: POKER.score_hand([1, 4, 2], round=0),
        lambda: POKER.score_hand([1, 4, 2], round=-1),
        lambda: POKER.explore([1, 4, 2], round=4),
    ],
    "cards": [lambda: POKER.score_hand("142"), lambda: POKER.explore(range(1, 21))],
    "cards[0]": [lambda: POKER.score_hand([True, 4, 2])],
    "number": [lambda: POKER.score_hand(number=142), lambda: POKER.press_root("x")],
    "presses": [lambda: POKER.press_root("142", 0)],
    "multiplier": [lambda: load_game("poker-multiples").score_hand([1, 4, 2], multiplier=1.5)],
    "claim": [lambda: POKER.score_hand([1, 4, 2], claim=31)],
    "claim.points": [lambda: POKER.score_hand([1, 4, 2], claim=Claim(points="31"))],
    "claim.combination": [lambda: POKER.score_hand([1, 4, 2], claim={"combination": "flush"})],
}


@pytest.mark.parametrize(
    ("field", "call"), [(field, call) for field, calls in WRONG.items() for call in calls]
)
def test_a_wrong_argument_is_refused_by_name(field, call):
    with pytest.raises(InvalidError) as refused:
        call()
    assert refused.value.field == field
    assert str(refused.value).startswith(f"{field}: ")


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (InvalidError, lambda: NUMBERS.solve([-1], [1])),
        (NoSuchDealError, lambda: NUMBERS.deal(difficulty={"min_numbers": 7})),
        (VariantFileError, lambda: load_game("ours", SCHOOL / "missing")),
        (OutOfTimeError, lambda: NUMBERS.solve(HAND, [274], budget=Budget(-1))),
        (AbandonedError, lambda: NUMBERS.hint(HAND, 274, budget=Budget(9, lambda: False))),
    ],
)
def test_every_error_has_one_base_and_survives_pickling(kind, call):
    with pytest.raises(GameError) as raised:
        call()
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy)) == (kind, str(raised.value))
    assert str(copy)


def test_any_iterable_of_integers_will_do():
    right = NUMBERS.solve(HAND, [274, 275])
    assert NUMBERS.solve(np.array(HAND), range(274, 276)) == right
    assert NUMBERS.solve(map(int, ["75", "10", "7", "6", "4", "2"]), (274, np.int16(275))) == right
    assert type(NUMBERS.solve(HAND, np.array([274]))[0].target) is int


def test_a_claim_may_name_its_combination_plainly():
    hand = POKER.score_hand([1, 4, 2], claim={"combination": "three of a kind"})
    assert (hand.combination, hand.claim_check.correct) == (Combination.THREE_OF_A_KIND, True)


def test_the_counts_that_may_be_called():
    assert NUMBERS.draw_choices() == dict.fromkeys(["large", "middle", "little"], range(1, 5))
    assert load_game("countdown").draw_choices() == {"large": range(5), "small": range(2, 7)}


@pytest.mark.parametrize(
    "make",
    [
        lambda: NUMBERS.deal("a", difficulty="hard"),
        lambda: NUMBERS.solve(HAND, [85], max_alternatives=2)[0],
        lambda: NUMBERS.hint(HAND, 274, 4),
        lambda: NUMBERS.score_round(HAND, [85, 7], [{"expressions": ["75+10", "75/10"]}]),
        lambda: POKER.deal("a"),
        lambda: POKER.score_hand([1, 4, 2], claim=Claim(points=30)),
        lambda: POKER.score_game(POKER.deal("a").players),
        lambda: POKER.explore([1, 4, 2]),
    ],
)
def test_results_are_frozen_all_through(make):
    result = make()
    assert hash(result) == hash(pickle.loads(pickle.dumps(result))) == hash(make())
    with pytest.raises(AttributeError):
        setattr(result, result._fields[0], None)


def test_a_game_is_frozen_and_picklable():
    game = load_game("countdown", use_all=True)
    assert pickle.loads(pickle.dumps(game)).deal("a") == game.deal("a")
    assert hash(game.options) == hash(game.with_options().options)
    for name in ("name", "new"):
        with pytest.raises(AttributeError):
            setattr(game, name, "other")
    for table in (
        game.options.draw,
        game.with_options(draw={"large": 1}).options.draw,
        POKER.options.points,
    ):
        with pytest.raises(TypeError):
            table["large"] = 0


def run_afresh(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def test_marking_and_poker_load_nothing_heavy():
    code = """
import sys
from numdeck_service import load_game
game = load_game("countdown")
deal = game.deal()
assert game.mark("1/0", deal.numbers, deal.targets[0]).problems[0].message
poker = load_game("poker-neighbor")
assert poker.score_game(poker.deal().players).winners
print(*{"grpc", "google", "starlette", "numba", "numpy", "numdeck"}.intersection(sys.modules))
"""
    assert run_afresh(code) == ""


def test_loading_the_solver_does_not_spend_the_budget():
    code = """
import time, unittest.mock
from numdeck_service import Budget, load_game
from numdeck_service.numbers_game import solver
clock = unittest.mock.patch.object(time, "monotonic", return_value=0).start()
solver.warm_up = lambda: clock.configure_mock(return_value=60)
print(load_game("ordinals").solve([2, 3], [6], budget=Budget(5))[0].expression)
"""
    assert run_afresh(code) == "3 * 2"
