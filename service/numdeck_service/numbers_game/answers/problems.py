"""What can be wrong with an answer, and how a pupil is told."""

from enum import Enum, auto
from typing import NamedTuple

MAX_CHARACTERS = 1000
MAX_NUMBERS = 100
MAX_DIGITS = 40
MAX_DEPTH = 50
MAX_PROBLEMS = 10
MAX_ECHO = 12


class ProblemCode(Enum):
    """The kind of a problem."""

    EMPTY = auto()
    SYNTAX = auto()
    AMBIGUOUS = auto()
    NOT_ALLOWED = auto()
    TOO_LONG = auto()
    NUMBER_NOT_DEALT = auto()
    NUMBER_REUSED = auto()
    NUMBERS_UNUSED = auto()
    INEXACT_DIVISION = auto()
    DIVISION_BY_ZERO = auto()
    STEP_NOT_POSITIVE = auto()
    WRONG_ARITHMETIC = auto()


class Problem(NamedTuple):
    """One thing to put right, and its place: `text[start:end]`."""

    code: ProblemCode
    message: str
    start: int
    end: int


class Slip(NamedTuple):
    """A problem that has no place yet. Its message may have blanks to fill."""

    code: ProblemCode
    message: str

    def at(self, start: int, end: int, *blanks: object) -> Problem:
        return Problem(self.code, self.message.format(*map(_shorten, blanks)), start, end)


class TooLongError(Exception):
    """The answer passes a limit, so the rest of it is not read."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


def _shorten(blank: object) -> str:
    text = str(blank)
    return text if len(text) <= MAX_ECHO else text[: MAX_ECHO - 3] + "..."


def _syntax(message: str) -> Slip:
    return Slip(ProblemCode.SYNTAX, message)


def _ambiguous(message: str) -> Slip:
    return Slip(ProblemCode.AMBIGUOUS, message)


def _not_allowed(message: str) -> Slip:
    return Slip(ProblemCode.NOT_ALLOWED, message)


def _too_long(message: str) -> Slip:
    return Slip(ProblemCode.TOO_LONG, message)


BLANK = Slip(ProblemCode.EMPTY, "There is no answer yet. Write a calculation with your numbers.")

TOO_MANY_CHARACTERS = _too_long(f"This is too long. Use {MAX_CHARACTERS:,} characters or fewer.")
TOO_MANY_NUMBERS = _too_long(f"This is too long. Write {MAX_NUMBERS} numbers or fewer.")
TOO_MANY_DIGITS = _too_long(f"This number is too long. Use {MAX_DIGITS} digits or fewer.")
TOO_DEEP = _too_long(f"There are more than {MAX_DEPTH} brackets inside each other. Take some out.")

STRAY_TEXT = _syntax('Take out "{}". Use only numbers, brackets and the signs + - * / =.')
STRAY_CHARACTER = _syntax("This part holds a character that cannot be read. Type it again.")
NO_NUMBER_BEFORE = _syntax("This sign needs a number before it. Add one, or take the sign out.")
NO_NUMBER_AFTER = _syntax("This sign needs a number after it. Add one, or take the sign out.")
NO_SIGN = _syntax("Put a sign between these numbers, or start a new line. A space joins nothing.")
EMPTY_BRACKETS = _syntax("These brackets are empty. Put a calculation in them, or take them out.")
NEVER_CLOSED = _syntax("This bracket is never closed. Close it, or take it out.")
NEVER_OPENED = _syntax("This bracket was never opened. Add its partner, or take it out.")
WRONG_BRACKET = _syntax("This bracket does not match the {} that it closes. Change it to {}.")

COMMA = _ambiguous(
    "A comma between digits can mean different things. Take it out, or start a new line here."
)
DOT = _ambiguous("A dot here can mean different things. Write * for times, or start a new line.")
PRODUCT_AFTER_DIVISION = _ambiguous(
    "It is not clear what you are dividing by. Write * here, or add brackets."
)
FRACTION_AFTER_DIVISION = _ambiguous("To divide by the fraction {0}, put it in brackets: ({0}).")

DECIMAL = _not_allowed("Decimals are not in this game. Use your whole numbers as they are.")
FRACTION_SIGN = _not_allowed("Make a fraction by dividing one of your numbers by another.")
POWER = _not_allowed("Powers are not in this game. Use only + - * and /.")
ROOT = _not_allowed("Roots are not in this game. Use only + - * and /.")
FACTORIAL = _not_allowed("The sign ! is not in this game. Take it out.")
PERCENT = _not_allowed("The sign % is not in this game. Use only + - * and /.")
DOUBLE_SLASH = _not_allowed("The sign // is not in this game. Write one / to divide.")
LEADING_MINUS = _not_allowed("A minus sign needs a number before it, to take away from.")
LEADING_PLUS = _not_allowed("A plus sign needs a number before it. Take this one out.")

STRICT_WORKING = _not_allowed("Write just one calculation, on one line, with no = sign.")
STRICT_SIGNS = _not_allowed("Use only the digits 0 to 9, round brackets and the signs + - * /.")
STRICT_PRODUCT = _not_allowed("Write * here to multiply.")

NOT_DEALT = Slip(
    ProblemCode.NUMBER_NOT_DEALT, "{} is not one of your numbers. Make it first, or use another."
)
CARD_REUSED = Slip(ProblemCode.NUMBER_REUSED, "You have no {} left. Use each card only once.")
RESULT_REUSED = Slip(
    ProblemCode.NUMBER_REUSED, "You have already used the {} that you made. Use it only once."
)
UNUSED = Slip(ProblemCode.NUMBERS_UNUSED, "Your answer must use every number. Find a place for {}.")

INEXACT = Slip(
    ProblemCode.INEXACT_DIVISION, "{} / {} leaves a remainder. Every division must come out exact."
)
BY_ZERO = Slip(ProblemCode.DIVISION_BY_ZERO, "This divides by 0, which cannot be done. Change it.")
NOT_POSITIVE = Slip(
    ProblemCode.STEP_NOT_POSITIVE, "{} - {} makes {}. Every step must make more than 0."
)
WRONG_RESULT = Slip(ProblemCode.WRONG_ARITHMETIC, "Check your working: it makes {}, not {}.")
UNEQUAL_SIDES = Slip(
    ProblemCode.WRONG_ARITHMETIC, "Check your working: this makes {}, but the part before makes {}."
)
