"""The parser's output: lines, made of sides, made of terms."""

from collections.abc import Iterator
from enum import Enum
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from numdeck_service.numbers_game.answers.numerals import Numeral
from numdeck_service.numbers_game.operations import Number

# None stands for a value that a problem, already reported, has made unknown. Nothing is checked
# against it, which is how one mistake gives one problem.
Value: TypeAlias = Number | None

UNKNOWN_SIGN = "?"  # stands where a problem hides the operation; its result is unknown


class Unwritten(Enum):
    """The first operand of a line that goes on from the line before, such as `-6=294`."""

    LAST_RESULT = "the last result"


class Term(NamedTuple):
    """A number or a bracket, with the sign before it. The first of a side or bracket has "+"."""

    sign: str
    operand: "Value | Numeral | Unwritten | list[Term]"
    start: int
    end: int


Side: TypeAlias = list[Term]


class Line(NamedTuple):
    """The sides that `=` joins. A line `trails` if nothing finished follows its last `=`."""

    sides: list[Side]
    trails: bool
    is_labelled: bool = False
    """Whether a label such as "Answer:" comes before it."""

    @property
    def goes_on(self) -> bool:
        return self.sides[0][0].operand is Unwritten.LAST_RESULT

    @property
    def span(self) -> tuple[int, int]:
        return self.sides[0][0].start, self.sides[-1][-1].end


def fraction_at(terms: list[Term], index: int) -> Fraction | None:
    """The fraction that this term and the next spell, if they spell one that is not whole."""
    if index + 1 >= len(terms) or terms[index + 1].sign != "/":
        return None
    top, bottom = terms[index].operand, terms[index + 1].operand
    if isinstance(top, int) and isinstance(bottom, int) and bottom > 0 and top % bottom:
        return Fraction(top, bottom)
    return None


def bare_number(side: Side) -> Value | Numeral:
    """The number that a side is, if it is no more than that."""
    if len(side) == 1:
        operand = side[0].operand
        if isinstance(operand, list):
            return bare_number(operand)
        return None if operand is Unwritten.LAST_RESULT else operand
    return fraction_at(side, 0) if len(side) == 2 else None


def is_stated(side: Side) -> bool:
    """Whether a side is one number that cannot be a calculation, as 8/3 can."""
    return isinstance(bare_number(side), int | Numeral)


def is_result(line: Line) -> bool:
    return len(line.sides) == 1 and is_stated(line.sides[0])


def numbers_in(terms: list[Term]) -> Iterator[Term]:
    """The terms that are no brackets, from left to right."""
    for term in terms:
        if isinstance(term.operand, list):
            yield from numbers_in(term.operand)
        else:
            yield term
