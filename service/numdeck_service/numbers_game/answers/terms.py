"""The parser's output: lines, made of sides, made of terms."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

from numdeck_service.numbers_game.operations import Number

# None stands for a value that a problem, already reported, has made unknown. Nothing is checked
# against it, which is how one mistake gives one problem.
Value: TypeAlias = Number | None

UNKNOWN_SIGN = "?"  # stands where a problem hides the operation; its result is unknown


class Term(NamedTuple):
    """A number or a bracket, with the sign before it. The first of a side or bracket has "+"."""

    sign: str
    operand: "Value | list[Term]"
    start: int
    end: int


Side: TypeAlias = list[Term]


class Line(NamedTuple):
    """The sides that `=` joins. A line `trails` if nothing finished follows its last `=`."""

    sides: list[Side]
    trails: bool


def fraction_at(terms: list[Term], index: int) -> Fraction | None:
    """The fraction that this term and the next spell, if they spell one that is not whole."""
    if index + 1 >= len(terms) or terms[index + 1].sign != "/":
        return None
    top, bottom = terms[index].operand, terms[index + 1].operand
    if isinstance(top, int) and isinstance(bottom, int) and bottom > 0 and top % bottom:
        return Fraction(top, bottom)
    return None


def bare_number(side: Side) -> Value:
    """The whole number or fraction that a side is, if it is no more than that."""
    if len(side) == 1:
        operand = side[0].operand
        return bare_number(operand) if isinstance(operand, list) else operand
    return fraction_at(side, 0) if len(side) == 2 else None
