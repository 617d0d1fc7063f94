"""The four operations: how each is written, and its exact arithmetic."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

Number: TypeAlias = int | Fraction  # a whole number is always an int
Calculation: TypeAlias = Callable[[Number, Number], Number | None]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Operation:
    """One row of the table of operations. Dividing by zero raises ZeroDivisionError."""

    sign: str
    school_sign: str
    inverse_sign: str
    precedence: int  # the higher is worked out first
    commutes: bool
    calculate: Callable[[Number, Number], Number]
    calculate_whole: Calculation  # faster, for whole numbers: None if the result is not whole

    def __repr__(self) -> str:
        return f"<Operation {self.sign}>"

    @property
    def inverse(self) -> "Operation":
        """The operation that undoes this one."""
        return OPERATIONS[self.inverse_sign]

    def calculation(self, allow_fractions: bool) -> Calculation:
        """The arithmetic of a step, which gives None if the step is not allowed."""
        return self.calculate if allow_fractions else self.calculate_whole


def _add(left: Number, right: Number) -> Number:
    result = left + right
    return result if type(result) is int else simplest(result)


def _subtract(left: Number, right: Number) -> Number:
    result = left - right
    return result if type(result) is int else simplest(result)


def _multiply(left: Number, right: Number) -> Number:
    result = left * right
    return result if type(result) is int else simplest(result)


def _divide(left: Number, right: Number) -> Number:
    if type(left) is type(right) is int:
        return Fraction(left, right) if left % right else left // right
    return simplest(Fraction(left, right))


def _divide_whole(left: Number, right: Number) -> int | None:
    return None if left % right else left // right


def simplest(number: Number) -> Number:
    """The number as an int, if it is whole."""
    return number.numerator if number.denominator == 1 else number


ADD = Operation("+", "+", "-", 1, True, _add, operator.add)
SUBTRACT = Operation("-", "−", "+", 1, False, _subtract, operator.sub)
MULTIPLY = Operation("*", "×", "/", 2, True, _multiply, operator.mul)
DIVIDE = Operation("/", "÷", "*", 2, False, _divide, _divide_whole)

OPERATIONS = {operation.sign: operation for operation in (ADD, SUBTRACT, MULTIPLY, DIVIDE)}
