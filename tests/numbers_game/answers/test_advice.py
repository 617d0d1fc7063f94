"""Advice on forgotten brackets."""

import random

import pytest

from numdeck_service import in_language, load_game
from numdeck_service.numbers_game.answers import mark
from tests.numbers_game.answers.test_forms import FRACTIONS, HAND
from tests.numbers_game.answers.writing import OPERATIONS

COUNTDOWN = load_game("countdown")


@pytest.mark.parametrize(
    ("text", "target", "place", "mended"),
    [
        ("75+4 x 6", 474, "75+4", "(75 + 4) * 6"),
        ("75+4*6=474", 474, "75+4", "(75 + 4) * 6"),
        ("75 plus 4 times 6", 474, "75 plus 4", "(75 + 4) * 6"),
        (r"$75+4\times6$", 474, "75+4", "(75 + 4) * 6"),
        ("75+7/2", 41, "75+7", "(75 + 7) / 2"),
        ("7-4*75", 225, "7-4", "(7 - 4) * 75"),
        ("75+(6-2)*7", 553, "75+(6-2)", "(75 + (6 - 2)) * 7"),
        ("2*(75+4*6)", 948, "75+4", "2 * ((75 + 4) * 6)"),
        ("75+4*6-10/2", 232, "75+4", "((75 + 4) * 6 - 10) / 2"),
        ("1) 10*2=20\n2) 75+20*6=570\n3) 570+4", 574, "75+20", "(75 + 10 * 2) * 6 + 4"),
    ],
)
def test_an_answer_that_works_from_left_to_right_is_told_of_brackets(text, target, place, mended):
    verdict = COUNTDOWN.mark(text, HAND, target)
    [advice] = verdict.advice
    assert (advice.message_id, advice.arguments) == ("advice.brackets", {"expression": mended})
    assert text[advice.start : advice.end] == place
    assert verdict.points == 0
    assert COUNTDOWN.mark(mended, HAND, target).exact


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("75+4*6", 99),
        ("75+4*6", 475),
        ("(75+4)*6", 475),
        ("75+4*4", 316),
        ("75+4*6=475", 474),
        ("75+4*6^1", 474),
        ("", 474),
    ],
)
def test_no_other_answer_is(text, target):
    assert COUNTDOWN.mark(text, HAND, target).advice == ()


def test_advice_is_worded_in_the_signs_of_the_language():
    [advice] = COUNTDOWN.mark("75+4*6", HAND, 474).advice
    assert advice.message.endswith("brackets: (75 + 4) × 6.")
    with in_language("de"):
        assert advice.message.endswith("Klammern: (75 + 4) · 6.")


def test_advice_goes_to_just_those_that_need_it_and_changes_no_mark():
    rng = random.Random(1)
    advised = 0
    for _ in range(2000):
        first, *cards = rng.sample(HAND, rng.randint(2, 6))
        text, target = str(first), first
        for card in cards:
            sign = rng.choice("+-*")
            text, target = f"{text}{sign}{card}", OPERATIONS[sign](target, card)
        marking = mark(text, HAND, FRACTIONS, target=target)
        assert marking._replace(advice=()) == mark(text, HAND, FRACTIONS)
        assert bool(marking.advice) == (marking.result != target), text
        advised += bool(marking.advice)
    assert advised > 500
