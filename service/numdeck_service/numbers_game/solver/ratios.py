"""Exact fractions in 64 bits. A result that is too large to lead to an answer is no value."""

import numpy as np

from .arithmetic import quotient
from .bounds import BEYOND_REACH
from .compiling import compiled, inlined

# An operator is its own character.
ADD, SUBTRACT, MULTIPLY, DIVIDE = b"+-*/"
OPERATOR_OF = (ADD, SUBTRACT, SUBTRACT, MULTIPLY, DIVIDE, DIVIDE)  # each of arithmetic.py's six

# A numerator and a positive denominator, in lowest terms.
Ratio = tuple[int, int]
NO_RATIO = (0, 0)


@inlined
def whole(number: int) -> Ratio:
    return number, int(np.int64(1))  # see `recursive` on constants


@inlined
def magnitude(value: Ratio) -> float:
    numerator, denominator = value
    return abs(float(numerator) if denominator == 1 else numerator / denominator)


@inlined
def calculate(left: Ratio, operator: int, right: Ratio, allow_fraction: bool) -> Ratio:
    """The result, or NO_RATIO for a division by zero, an unwanted fraction, or one too large."""
    (top, bottom), (other_top, other_bottom) = left, right
    if operator in (ADD, SUBTRACT):
        other_top = other_top if operator == ADD else -other_top
        if bottom == 1 and other_bottom == 1:
            return (top + other_top, 1) if abs(top + other_top) < BEYOND_REACH else NO_RATIO
        if allow_fraction:
            return _sum(top, bottom, other_top, other_bottom)
        if bottom != other_bottom:
            return NO_RATIO
        return _whole_quotient(top + other_top, bottom)
    if operator == DIVIDE:
        if other_top == 0:
            return NO_RATIO
        if bottom == 1 and other_bottom == 1 and not allow_fraction:
            return _whole_quotient(top, other_top)
        other_top, other_bottom = other_bottom * _sign(other_top), abs(other_top)
    if bottom == 1 and other_bottom == 1:
        return (top * other_top, 1) if _fits(top, other_top) else NO_RATIO
    if allow_fraction or (_divides(bottom, other_top) and _divides(other_bottom, top)):
        return _product(top, bottom, other_top, other_bottom)
    return NO_RATIO


@compiled
def _sum(top: int, bottom: int, other_top: int, other_bottom: int) -> Ratio:
    """Common factors go first, so that nothing on the way is much larger than the result."""
    common = _gcd(bottom, other_bottom)
    bottom, scale = _cancel(bottom, common), _cancel(other_bottom, common)
    if abs(float(top) * scale + float(other_top) * bottom) >= BEYOND_REACH:
        return NO_RATIO
    # The two terms may wrap round, but their sum is known to fit.
    total = int(np.int64(np.uint64(top * scale) + np.uint64(other_top * bottom)))
    common = _gcd(abs(total), common)
    other_bottom = _cancel(other_bottom, common)
    if not _fits(bottom, other_bottom):
        return NO_RATIO
    return _cancel(total, common), bottom * other_bottom


@compiled
def _product(top: int, bottom: int, other_top: int, other_bottom: int) -> Ratio:
    one, other = _gcd(abs(top), other_bottom), _gcd(abs(other_top), bottom)
    top, other_bottom = _cancel(top, one), _cancel(other_bottom, one)
    other_top, bottom = _cancel(other_top, other), _cancel(bottom, other)
    if _fits(top, other_top) and _fits(bottom, other_bottom):
        return top * other_top, bottom * other_bottom
    return NO_RATIO


@inlined
def _whole_quotient(dividend: int, divisor: int) -> Ratio:
    if not _divides(abs(divisor), dividend):
        return NO_RATIO
    return quotient(abs(dividend), abs(divisor)) * _sign(dividend ^ divisor), 1


@inlined
def _divides(divisor: int, dividend: int) -> bool:
    return quotient(abs(dividend), divisor) * divisor == abs(dividend)


@inlined
def _fits(factor: int, other: int) -> bool:
    return abs(float(factor) * float(other)) < BEYOND_REACH


@inlined
def _sign(number: int) -> int:
    return number >> 63 | 1


@inlined
def _cancel(number: int, factor: int) -> int:
    return number if factor == 1 else quotient(abs(number), factor) * _sign(number)


@inlined
def _gcd(one: int, other: int) -> int:
    """Of two numbers that are not negative. Dividing is quicker here than Numba's shifts."""
    while other > 1:
        one, other = other, one - quotient(one, other) * other
    return 1 if other == 1 else one
