"""The three calculators, in exact integer arithmetic."""

from fractions import Fraction
from math import isqrt
from typing import NamedTuple

from numdeck_service.poker.options import Calculator

DIGITS = 8
"""The digits that a hand is made of. The 0 of 0.618 is one of them."""
_SCIENTIFIC_DIGITS = 10
_PLACES = DIGITS - 1
_UNIT: int = 10**_PLACES


class Root(NamedTuple):
    """What the calculator shows after a round's presses."""

    display: str
    exact: bool
    """Whether every press came out exact, which makes a perfect square."""


def fits(value: Fraction) -> bool:
    """Whether a number is positive and has at most eight whole digits."""
    return 0 < value.numerator < value.denominator * 10**DIGITS


def hold(calculator: Calculator, value: Fraction) -> Fraction:
    """What the calculator keeps of an entry or of an operation's result."""
    if calculator is not Calculator.FOUR_FUNCTION or value.denominator == 1:
        return value
    return Fraction(_cut(_in_units(value)), _UNIT)


def press_root(calculator: Calculator, value: Fraction, presses: int) -> Root:
    """The display after pressing the square-root key so many times."""
    if calculator is Calculator.FOUR_FUNCTION:
        return _cut_root(value, presses)
    if calculator is Calculator.SCIENTIFIC_ROUNDED:
        return _rounded_root(value, presses, DIGITS)
    display, exact = _rounded_root(value, presses, _SCIENTIFIC_DIGITS)
    return Root(display[: DIGITS + len(".")].rstrip("."), exact)


def as_text(value: Fraction) -> str:
    """A decimal where one of up to seven places is exact, else a fraction."""
    return str(value) if _UNIT % value.denominator else _decimal(_in_units(value), _PLACES)


def shown(calculator: Calculator, value: Fraction) -> set[str]:
    """A number as the display shows it before any press, whole and as a player copies it."""
    digits = {press_root(calculator, value, 0).display}
    if calculator is Calculator.SCIENTIFIC:
        digits.add(_rounded_root(value, 0, _SCIENTIFIC_DIGITS).display)
    return digits


def _cut_root(value: Fraction, presses: int) -> Root:
    units, exact = _in_units(value), True
    for _ in range(presses):
        square = units * _UNIT
        units = _cut(isqrt(square))
        exact = exact and units * units == square
    return Root(_decimal(units, _PLACES), exact)


def _rounded_root(value: Fraction, presses: int, digits: int) -> Root:
    # Flooring between presses loses nothing: isqrt(floor(x)) is floor(sqrt(x)).
    scaled = value.numerator * 10 ** (digits * 2**presses) // value.denominator
    top, bottom = value.numerator, value.denominator
    for _ in range(presses):
        scaled, top, bottom = isqrt(scaled), isqrt(top), isqrt(bottom)
    whole_digits = len(str(scaled // 10**digits))
    rounded = (scaled + 5 * 10 ** (whole_digits - 1)) // 10**whole_digits
    exact = Fraction(top, bottom) ** 2**presses == value
    return Root(_decimal(rounded, digits - whole_digits), exact)


def _in_units(value: Fraction) -> int:
    return value.numerator * _UNIT // value.denominator


def _cut(units: int) -> int:
    """Keep eight digits: each whole digit after the first costs a decimal place."""
    lost: int = 10 ** min(len(str(units // _UNIT)) - 1, _PLACES)
    return units - units % lost


def _decimal(scaled: int, places: int) -> str:
    digits = str(scaled).zfill(places + 1)
    point = len(digits) - places
    return f"{digits[:point]}.{digits[point:]}".rstrip("0").rstrip(".")
