"""Whole-number steps, forward and backward.

A step joins a known value to a sought one. Backward, it turns a window (the lowest and highest
result wanted) into the window that the sought value must lie in. A window with low > high is empty.
"""

from typing import TypeVar

import numpy as np

from .bounds import BEYOND_REACH, MAX_SUM
from .compiling import inlined

# What is done to the sought value: "minus known", "taken from known", and so on.
PLUS, MINUS, TAKEN_FROM, TIMES, OVER, INTO = range(6)
OPERATION_COUNT = 6
INEXACT = -1

Window = tuple[int, int]
Side = TypeVar("Side")


@inlined
def left_and_right(operation: int, known: Side, sought: Side) -> tuple[Side, Side]:
    """The two sides of a step, in the order of writing."""
    return (known, sought) if operation in (TAKEN_FROM, INTO) else (sought, known)


@inlined
def quotient(dividend: int, divisor: int) -> int:
    """`//` for numbers that are not negative, without the cost of allowing for signs."""
    return int(np.int64(np.uint64(dividend) // np.uint64(divisor)))


@inlined
def capped_product(left: int, right: int) -> int:
    return left * right if float(left) * float(right) < BEYOND_REACH else BEYOND_REACH


@inlined
def exact_quotient(dividend: int, divisor: int) -> int:
    result = quotient(dividend, divisor)
    return result if result * divisor == dividend else INEXACT


@inlined
def forward(operation: int, known: int, sought: int) -> int:
    """The result of a step whose sought value came from a window that `backward` gave."""
    if operation == PLUS:
        return sought + known
    if operation == MINUS:
        return sought - known
    if operation == TAKEN_FROM:
        return known - sought
    if operation == TIMES:
        return sought * known
    if operation == OVER:
        return exact_quotient(sought, known)
    return exact_quotient(known, sought)


@inlined
def backward(operation: int, known: int, low: int, high: int) -> Window:
    """The window for the sought value, given the result's: not empty, and not below zero."""
    if operation == PLUS:
        return low - known, high - known
    if operation == MINUS:
        return low + known, high + known
    if operation == TAKEN_FROM:
        return known - high, known - low
    if known == 0:
        # Zero times or over anything is zero, so one value will do, and there is one this small.
        return (int(operation == INTO), MAX_SUM) if operation != OVER and low == 0 else (1, 0)
    if operation == TIMES:
        return quotient(low + known - 1, known), quotient(high, known)
    if operation == OVER:
        return capped_product(low, known), capped_product(high, known)
    if high == 0 or known < low:
        return 1, 0
    return quotient(known + high - 1, high), quotient(known, max(low, 1))
