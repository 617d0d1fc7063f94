"""What a calculator shows when the square-root key is pressed before =.

It takes the root of the last number keyed: 657 + 438 √ shows the root of 438. An = after that
adds 657 to the root.
"""

import operator
import re
from collections.abc import Iterator
from fractions import Fraction

from numdeck_service.poker.calculator import DIGITS, press_root
from numdeck_service.poker.options import Calculator
from numdeck_service.poker.playing_number import Calculation, PlayingNumber

_LAST_DIGIT = Fraction(1, 10 ** (DIGITS - 2))
_DISPLAY = re.compile(rf"(?=.{{1,{DIGITS + 1}}}$)[0-9]+(?:\.[0-9]+)?")


def last_keyed(number: PlayingNumber) -> list[PlayingNumber]:
    """The numbers that the display may hold while a number's calculation is unfinished."""
    return [step.right for step in _steps(number)]


def rooted_alone(
    model: Calculator, number: PlayingNumber, presses: int, display: str
) -> PlayingNumber | None:
    """The part of a number's calculation whose root would lead to this display, if any."""
    if not _DISPLAY.fullmatch(display):
        return None
    if _is_shown(Fraction(press_root(model, number.value, presses).display), display):
        return None  # times 1, a late = gives the right root, so this is only miscopied
    for left, operation, right in _steps(number):
        root = press_root(model, right.value, presses).display
        if display == root or _is_shown(operation(left.value, Fraction(root)), display):
            return right
    return None


def _steps(number: PlayingNumber) -> Iterator[Calculation]:
    """Each step of a number's calculation, in each order that it can be keyed."""
    if step := number.calculation:
        yield step
        if step.operation is not operator.truediv:
            yield Calculation(step.right, step.operation, step.left)
        yield from _steps(step.right)
        yield from _steps(step.left)


def _is_shown(value: Fraction, display: str) -> bool:
    """Whether a display shows a value, but for the last digit, on which calculators differ."""
    return abs(Fraction(display) - value) <= _LAST_DIGIT * max(value, Fraction(1))
