"""What can be wrong with an answer."""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from numdeck_service import messages

MAX_CHARACTERS = 1000
MAX_WRITTEN_NUMBERS = 100
MAX_DIGITS = 40
MAX_DEPTH = 50
MAX_PROBLEMS = 10
MAX_ECHO = 12


class ProblemCode(StrEnum):
    """The class of a problem, spelt as in the API."""

    EMPTY = "PROBLEM_CODE_EMPTY"
    SYNTAX = "PROBLEM_CODE_SYNTAX"
    AMBIGUOUS = "PROBLEM_CODE_AMBIGUOUS"
    NOT_ALLOWED = "PROBLEM_CODE_NOT_ALLOWED"
    TOO_LONG = "PROBLEM_CODE_TOO_LONG"
    NUMBER_NOT_DEALT = "PROBLEM_CODE_NUMBER_NOT_DEALT"
    NUMBER_REUSED = "PROBLEM_CODE_NUMBER_REUSED"
    NUMBERS_UNUSED = "PROBLEM_CODE_NUMBERS_UNUSED"
    INEXACT_DIVISION = "PROBLEM_CODE_INEXACT_DIVISION"
    DIVISION_BY_ZERO = "PROBLEM_CODE_DIVISION_BY_ZERO"
    STEP_NOT_POSITIVE = "PROBLEM_CODE_STEP_NOT_POSITIVE"
    WRONG_ARITHMETIC = "PROBLEM_CODE_WRONG_ARITHMETIC"
    STEP_NEGATIVE = "PROBLEM_CODE_STEP_NEGATIVE"


OF_NOTATION = (ProblemCode.SYNTAX, ProblemCode.AMBIGUOUS, ProblemCode.NOT_ALLOWED)
OF_NUMBERS = (ProblemCode.NUMBER_NOT_DEALT, ProblemCode.NUMBER_REUSED)


class Problem(NamedTuple):
    """One thing to put right in an answer, and its place: `answer[start:end]`."""

    code: ProblemCode
    message_id: str
    arguments: messages.Arguments
    start: int
    end: int

    @property
    def message(self) -> str:
        """A sentence that the pupil can act on."""
        return messages.word(self.message_id, **self.arguments)


class ProblemKind(NamedTuple):
    """A kind of problem: its code, its message, and the names of that message's arguments."""

    code: ProblemCode
    message_id: str
    names: tuple[str, ...] = ()

    def at(self, start: int, end: int, *values: object) -> Problem:
        """A problem of this kind at a place, with a value for each of its arguments."""
        return Problem(self.code, self.message_id, _arguments(self.names, values), start, end)


class TooLongError(Exception):
    """The answer passes a limit, so the rest of it is not read."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


def unlikeliness(found: list[Problem]) -> tuple[int, int]:
    """Orders the readings of an answer by their problems. A pupil's sums are mostly right."""
    return sum(problem.code is ProblemCode.WRONG_ARITHMETIC for problem in found), len(found)


@lru_cache(maxsize=256)  # a class makes the same few mistakes
def _arguments(names: tuple[str, ...], values: tuple[object, ...]) -> messages.Arguments:
    return messages.arguments(**dict(zip(names, map(_shorten, values), strict=True)))


def _shorten(value: object) -> str:
    """A value as an argument. The pupil's own text or number may be very long; a hand is not."""
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    text = str(value)
    return text if len(text) <= MAX_ECHO else text[: MAX_ECHO - 3] + "..."


BLANK = ProblemKind(ProblemCode.EMPTY, "answer.blank")

TOO_MANY_CHARACTERS = ProblemKind(ProblemCode.TOO_LONG, "answer.too_many_characters", ("limit",))
TOO_MANY_NUMBERS = ProblemKind(ProblemCode.TOO_LONG, "answer.too_many_numbers", ("limit",))
TOO_MANY_DIGITS = ProblemKind(ProblemCode.TOO_LONG, "answer.too_many_digits", ("limit",))
TOO_DEEP = ProblemKind(ProblemCode.TOO_LONG, "answer.too_deep", ("limit",))

STRAY_TEXT = ProblemKind(ProblemCode.SYNTAX, "answer.stray_text", ("text",))
STRAY_CHARACTER = ProblemKind(ProblemCode.SYNTAX, "answer.stray_character")
NO_NUMBER_BEFORE = ProblemKind(ProblemCode.SYNTAX, "answer.no_number_before")
NO_NUMBER_AFTER = ProblemKind(ProblemCode.SYNTAX, "answer.no_number_after")
NO_SIGN = ProblemKind(ProblemCode.SYNTAX, "answer.no_sign")
EMPTY_BRACKETS = ProblemKind(ProblemCode.SYNTAX, "answer.empty_brackets")
NEVER_CLOSED = ProblemKind(ProblemCode.SYNTAX, "answer.never_closed")
NEVER_OPENED = ProblemKind(ProblemCode.SYNTAX, "answer.never_opened")
WRONG_BRACKET = ProblemKind(ProblemCode.SYNTAX, "answer.wrong_bracket", ("opening", "closing"))

COMMA = ProblemKind(ProblemCode.AMBIGUOUS, "answer.comma")
DOT = ProblemKind(ProblemCode.AMBIGUOUS, "answer.dot")
PRODUCT_AFTER_DIVISION = ProblemKind(ProblemCode.AMBIGUOUS, "answer.product_after_division")
FRACTION_AFTER_DIVISION = ProblemKind(
    ProblemCode.AMBIGUOUS, "answer.fraction_after_division", ("fraction",)
)

DECIMAL = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.decimal")
DECIMAL_NOT_MADE = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.decimal_not_made")
FRACTION_SIGN = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.fraction_sign")
POWER = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.power")
ROOT = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.root")
FACTORIAL = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.factorial")
PERCENT = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.percent")
DOUBLE_SLASH = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.double_slash")
LEADING_MINUS = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.leading_minus")
LEADING_PLUS = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.leading_plus")
SWITCHED_OFF = {
    "+": ProblemKind(ProblemCode.NOT_ALLOWED, "answer.no_adding", ("signs",)),
    "-": ProblemKind(ProblemCode.NOT_ALLOWED, "answer.no_subtracting", ("signs",)),
    "*": ProblemKind(ProblemCode.NOT_ALLOWED, "answer.no_multiplying", ("signs",)),
    "/": ProblemKind(ProblemCode.NOT_ALLOWED, "answer.no_dividing", ("signs",)),
}

STRICT_WORKING = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.strict_working")
STRICT_SIGNS = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.strict_signs")
STRICT_PRODUCT = ProblemKind(ProblemCode.NOT_ALLOWED, "answer.strict_product")

NOT_DEALT = ProblemKind(ProblemCode.NUMBER_NOT_DEALT, "answer.not_dealt", ("number",))
CARD_REUSED = ProblemKind(ProblemCode.NUMBER_REUSED, "answer.card_reused", ("number",))
RESULT_REUSED = ProblemKind(ProblemCode.NUMBER_REUSED, "answer.result_reused", ("number",))
SUMMARY_OF_OTHER_CARDS = ProblemKind(
    ProblemCode.NUMBER_REUSED, "answer.summary_of_other_cards", ("numbers",)
)
UNUSED = ProblemKind(ProblemCode.NUMBERS_UNUSED, "answer.unused", ("numbers",))

INEXACT = ProblemKind(ProblemCode.INEXACT_DIVISION, "answer.inexact", ("left", "right"))
BY_ZERO = ProblemKind(ProblemCode.DIVISION_BY_ZERO, "answer.by_zero")
NOT_POSITIVE = ProblemKind(
    ProblemCode.STEP_NOT_POSITIVE, "answer.not_positive", ("left", "right", "result")
)
MAKES_ZERO = ProblemKind(ProblemCode.STEP_NOT_POSITIVE, "answer.makes_zero")
NEGATIVE = ProblemKind(ProblemCode.STEP_NEGATIVE, "answer.negative", ("left", "right", "result"))
WRONG_RESULT = ProblemKind(
    ProblemCode.WRONG_ARITHMETIC, "answer.wrong_result", ("result", "stated")
)
SUMMARY_DIFFERS = ProblemKind(
    ProblemCode.WRONG_ARITHMETIC, "answer.summary_differs", ("result", "previous")
)
UNEQUAL_SIDES = ProblemKind(
    ProblemCode.WRONG_ARITHMETIC, "answer.unequal_sides", ("result", "previous")
)
