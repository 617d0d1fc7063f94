"""The four operations: how each is written, and its exact arithmetic."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

Number: TypeAlias = int | Fraction  # a whole number is always an int


@dataclass(frozen=True, slots=True, eq=False)
class Operation:
    """One row of the table of operations."""

    sign: str
    school_sign: str
    precedence: int  # the higher is worked out first
    commutes: bool
    calculate: Callable[[Number, Number], Number]
    inverse_sign: str

    @property
    def inverse(self) -> "Operation":
        """The operation that undoes this one."""
        return OPERATIONS[self.inverse_sign]


def _add(left: Number, right: Number) -> Number:
    result = left + right
    return result.numerator if result.denominator == 1 else result


def _subtract(left: Number, right: Number) -> Number:
    result = left - right
    return result.numerator if result.denominator == 1 else result


def _multiply(left: Number, right: Number) -> Number:
    result = left * right
    return result.numerator if result.denominator == 1 else result


def _divide(left: Number, right: Number) -> Number:
    return Fraction(left, right) if left % right else left // right


ADD = Operation("+", "+", precedence=1, commutes=True, calculate=_add, inverse_sign="-")
SUBTRACT = Operation("-", "−", precedence=1, commutes=False, calculate=_subtract, inverse_sign="+")
MULTIPLY = Operation("*", "×", precedence=2, commutes=True, calculate=_multiply, inverse_sign="/")
DIVIDE = Operation("/", "÷", precedence=2, commutes=False, calculate=_divide, inverse_sign="*")

OPERATIONS = {operation.sign: operation for operation in (ADD, SUBTRACT, MULTIPLY, DIVIDE)}

_SCHOOL_SIGNS = {ord(sign): operation.school_sign for sign, operation in OPERATIONS.items()}


def school_signs(text: str) -> str:
    """The text with ×, ÷ and − in place of *, / and -."""
    return text.translate(_SCHOOL_SIGNS)
