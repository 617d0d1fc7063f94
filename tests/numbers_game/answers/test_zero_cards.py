"""A card of 0 is marked like any other, however the answer is written."""

import random

import pytest

from numdeck_service.numbers_game.answers import mark
from numdeck_service.numbers_game.steps import StepRules
from tests.numbers_game.answers.writing import random_working, text_of, write_up

HAND = [0, 0, 5, 2]
WHOLE = StepRules()


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("0", 0),
        ("5+0", 5),
        ("0/5+2", 2),
        ("0x5+2", 2),
        ("0(5+2)", 0),
        ("0-5=-5; -5*2", -10),
        ("5*2=10; -0=10", 10),
        ("5*2=10\n- 0\n+ 0", 10),
        ("0=0*5", 0),
        ("5*0=0+0=0+2=2", 2),
        ("1) 5*0=0 2) 0+0=0 3) 0+2=2", 2),
        (r"\frac{0}{5}+2", 2),
        ("5*2=10; 10+0=10; Answer: 5*2+0", 10),
    ],
)
def test_what_is_legal(text, result):
    assert mark(text, HAND, WHOLE, target=7).result == result


@pytest.mark.parametrize(
    ("text", "message_id"),
    [
        ("5/0", "answer.by_zero"),
        ("0/0", "answer.by_zero"),
        ("2+5/0", "answer.by_zero"),
        ("5*0=0; 2/0", "answer.by_zero"),
        ("0+0+0", "answer.card_reused"),
        ("-0+5", "answer.leading_minus"),
        ("5*-0", "answer.leading_minus"),
        ("5*0=5", "answer.wrong_result"),
        ("5+0=0", "answer.wrong_result"),
        ("50", "answer.not_dealt"),
        ("0.5*2", "answer.decimal"),
    ],
)
def test_what_is_not(text, message_id):
    assert [each.message_id for each in mark(text, HAND, WHOLE, target=7).problems] == [message_id]


def test_a_zero_counts_where_all_must_be_used():
    rules = StepRules(use_all=True)
    assert mark("5*2+0+0", HAND, rules).result == 10
    assert mark("5*2+0", HAND, rules).problems[0].arguments == {"numbers": "0"}


def test_forgotten_brackets_are_named():
    [advice] = mark("5+2*0+3", [5, 2, 0, 3], WHOLE, target=3).advice
    assert advice.arguments == {"expression": "(5 + 2) * 0 + 3"}


@pytest.mark.parametrize(
    "rules", [WHOLE, StepRules(use_all=True, allow_fractions=True), StepRules(positive_steps=True)]
)
def test_random_working_with_zeros(rules):
    chance = random.Random("zero")
    for _ in range(2000):
        hand = [0, *chance.choices([0, 1, 2, 5, 10], k=chance.randint(1, 3))]
        expression, value, steps = random_working(chance, hand, rules)
        assert mark(expression, hand, rules, target=10).result == value, expression
        if value is not None:
            text = text_of(write_up(chance, expression, steps))
            assert mark(text, hand, rules, target=10).result == value, text
