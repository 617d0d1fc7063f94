"""The effort of one step, and of a puzzle from the weights of its solutions.

docs/effort.md explains the model. Seeded deals rest on it, so no result here may ever change.
"""

from math import isqrt

import numpy as np
from numpy.typing import NDArray

from .compiling import compiled, inlined
from .ratios import ADD, MULTIPLY, SUBTRACT, Ratio
from .records import Array

# Fitted to how often people fail hands of the 24 game.
_SMALLER_TERM, _PRODUCT, _FRACTION_OR_NEGATIVE = 3, 6, 8
_DOUBLE = 2  # the most that the size of a double's second term counts for

EASIEST_STEP = 1 + _SMALLER_TERM
_HALVING = 4  # so much effort halves a weight
_HARDEST_STEP = 36  # it weighs 1, as does any harder one
_CHOOSING = 12  # the effort of choosing a step, which each one adds to its arithmetic

FINE_NUMBERS = 6
STEP_BITS = (_HARDEST_STEP + _CHOOSING) // _HALVING
# To fit in 64 bits, solutions of more numbers weigh their arithmetic half as steeply.
_COARSE_STEP_BITS = 10
ONE_CARD = 1 << STEP_BITS * (FINE_NUMBERS - 1)  # the weight of a solution with no step


def _weight(effort: int) -> int:
    """2 to the power of a quarter of `effort`, rounded down."""
    return isqrt(isqrt(1 << effort))


@compiled
def _count_digits(number: int) -> int:
    """The binary digits of a number, in which each factor of 100, 25 or 10 counts as two."""
    digits = 0
    for factor in (100, 25, 10):
        while number > 0 and number % factor == 0:
            number, digits = number // factor, digits + 2
    while number > 1:
        number, digits = number >> 1, digits + 1
    return digits + 1


_TABULATED = 4096
_DIGITS: Array[int] = np.array([_count_digits(number) for number in range(_TABULATED)], np.uint8)
_STEP_WEIGHTS: Array[int] = np.array([_weight(ease) for ease in range(_HARDEST_STEP + 1)])
_WEIGHTS = np.array([_weight(ease) for ease in range(_HALVING * 63)])


@inlined
def _digits(number: int) -> int:
    return int(np.int64(_DIGITS[number])) if number < _TABULATED else _count_digits(number)


@inlined
def _size(value: Ratio) -> int:
    numerator, denominator = value
    return _digits(abs(numerator)) + (_digits(denominator) if denominator > 1 else 0)


@compiled
def step_effort(left: Ratio, operator: int, right: Ratio, result: Ratio) -> int:
    """A subtraction counts as the sum that it undoes, and a division as the product."""
    one, other = _size(left if operator in (ADD, MULTIPLY) else result), _size(right)
    larger, smaller = max(one, other), min(one, other)
    if operator == ADD and left == right:
        smaller = min(smaller, _DOUBLE)
    is_sum = operator in (ADD, SUBTRACT)
    effort = larger + _SMALLER_TERM * smaller if is_sum else larger * smaller + _PRODUCT
    if max(left[1], right[1], result[1]) > 1 or min(left[0], right[0], result[0]) < 0:
        effort += _FRACTION_OR_NEGATIVE
    return effort


@inlined
def step_weight(effort: int, is_coarse: bool) -> int:
    ease = max(_HARDEST_STEP - effort, 0)
    return _STEP_WEIGHTS[ease // 2 if is_coarse else ease]


def puzzle_efforts(weights: NDArray[np.int64], numbers: int) -> NDArray[np.int64]:
    """The effort for each total weight of solutions of up to six numbers, or of seven, or eight.

    It is at least 1, or else 0 where there is no solution.
    """
    step_bits = STEP_BITS if numbers <= FINE_NUMBERS else _COARSE_STEP_BITS
    ease = np.searchsorted(_WEIGHTS, weights, side="right") - 1
    return np.where(weights, np.maximum(_HALVING * step_bits * (numbers - 1) - ease, 1), 0)
