from fractions import Fraction

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from numdeck_service.numbers_game.answers import mark
from numdeck_service.numbers_game.expressions import card, combine
from numdeck_service.numbers_game.operations import ADD, DIVIDE, MULTIPLY, OPERATIONS, SUBTRACT
from numdeck_service.numbers_game.steps import StepRules

FRACTIONS = StepRules(allow_fractions=True)


def combined(left, operation, right):
    try:
        return combine(left, operation, right)
    except ZeroDivisionError:
        reject()


expressions = st.recursive(
    st.builds(card, st.integers(1, 9)),
    lambda inner: st.builds(combined, inner, st.sampled_from(list(OPERATIONS.values())), inner),
    max_leaves=8,
)


def test_a_card_is_an_expression_with_no_steps():
    seven = card(7)
    assert (seven.value, str(seven), seven.cards, seven.steps) == (7, "7", (7,), ())


def test_an_expression_knows_its_value_text_cards_and_steps():
    third = combine(card(3), SUBTRACT, combine(card(8), DIVIDE, card(3)))
    whole = combine(card(8), DIVIDE, third)
    assert (third.value, whole.value, type(whole.value)) == (Fraction(1, 3), 24, int)
    assert str(whole) == "8 / (3 - 8 / 3)"
    assert whole.cards == (8, 3, 8, 3)
    assert list(map(str, whole.steps)) == ["8 / 3 = 8/3", "3 - (8/3) = 1/3", "8 / (1/3) = 24"]


@pytest.mark.parametrize(
    ("inner", "outer", "on_the_left", "on_the_right"),
    [
        (ADD, MULTIPLY, "(6 + 3) * 2", "2 * (6 + 3)"),
        (MULTIPLY, ADD, "6 * 3 + 2", "2 + 6 * 3"),
        (SUBTRACT, SUBTRACT, "6 - 3 - 2", "2 - (6 - 3)"),
        (DIVIDE, MULTIPLY, "6 / 3 * 2", "2 * (6 / 3)"),
    ],
)
def test_brackets_are_only_those_that_keep_the_steps(inner, outer, on_the_left, on_the_right):
    part = combine(card(6), inner, card(3))
    assert combine(part, outer, card(2)).text == on_the_left
    assert combine(card(2), outer, part).text == on_the_right


def test_expressions_are_immutable_values():
    total = combine(card(2), ADD, card(2))
    assert {total} == {combine(card(2), ADD, card(2))}
    assert total not in (combine(card(2), MULTIPLY, card(2)), card(4), "2 + 2")
    with pytest.raises(AttributeError):
        total.value = 5


def test_dividing_by_zero_raises():
    with pytest.raises(ZeroDivisionError):
        combine(card(1), DIVIDE, combine(card(2), SUBTRACT, card(2)))


@given(expressions)
def test_the_text_reads_back_as_the_same_working(expression):
    marking = mark(expression.text, expression.cards, FRACTIONS, strict=True)
    assert marking[:4] == (expression.value, len(expression.cards), expression.steps, ())
