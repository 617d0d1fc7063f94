from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numdeck_service.errors import InvalidError
from numdeck_service.poker import playing_number
from numdeck_service.poker.calculator import press_root
from numdeck_service.poker.options import Calculator


def to_digits(value, digits, rounding):
    whole_digits = len(str(int(value)))
    return value.quantize(Decimal(10) ** (whole_digits - digits), rounding)


def display_by_decimal(model, top, bottom, presses):
    with localcontext(prec=80):
        value = Decimal(top) / bottom
        if model is Calculator.FOUR_FUNCTION:
            value = to_digits(value, 8, ROUND_DOWN)
        for _ in range(presses):
            value = value.sqrt()
            if model is Calculator.FOUR_FUNCTION:
                value = to_digits(value, 8, ROUND_DOWN)
        digits = 10 if model is Calculator.SCIENTIFIC else 8
        return f"{to_digits(value, digits, ROUND_HALF_UP).normalize():f}"[:9]


@pytest.mark.parametrize("model", Calculator)
@given(top=st.integers(1, 99_999_999), bottom=st.integers(1, 9999), presses=st.integers(1, 6))
def test_displays_agree_with_decimal_arithmetic(model, top, bottom, presses):
    number = playing_number.read(model, f"{top}/{bottom}")
    shown = press_root(model, number.value, presses).display
    assert shown == display_by_decimal(model, top, bottom, presses)


def test_rounding_carries_into_a_new_digit():
    assert press_root(Calculator.SCIENTIFIC_ROUNDED, Fraction("99.9999999"), 1) == ("10", False)


@pytest.mark.parametrize(
    ("model", "text", "presses", "exact"),
    [
        (Calculator.FOUR_FUNCTION, "0.5625", 1, True),
        (Calculator.FOUR_FUNCTION, "25/36", 1, False),
        (Calculator.SCIENTIFIC, "25/36", 1, True),
        (Calculator.SCIENTIFIC, "256", 3, True),
        (Calculator.SCIENTIFIC, "169", 2, False),
        (Calculator.FOUR_FUNCTION, "1.0000001", 2, False),
    ],
)
def test_a_perfect_square_is_exact_at_every_press(model, text, presses, exact):
    assert press_root(model, playing_number.read(model, text).value, presses).exact is exact


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("0,382", "0.382"),
        (".382", "0.382"),
        ("382.", "382"),
        ("038.20", "38.2"),
        ("\u00a0１４２\u200b", "142"),
        ("٣٨٫٢", "38.2"),
        ("12 / 43", "12/43"),
        ("1234,567", "1234.567"),
        ("99999999", "99999999"),
    ],
)
def test_numbers_as_people_type_them(typed, read):
    assert playing_number.read(Calculator.FOUR_FUNCTION, typed).text == read


@pytest.mark.parametrize(
    "typed",
    [
        "",
        ".",
        "-4",
        "1e3",
        "10²",
        "1 201",
        "1.2.3",
        "0.00000001",
        "1.23456789",
        "0/5",
        "1/99999999",
    ],
)
def test_what_is_no_playing_number_is_refused(typed):
    with pytest.raises(InvalidError, match=r"^number: "):
        playing_number.read(Calculator.FOUR_FUNCTION, typed)
