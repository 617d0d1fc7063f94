"""Decimals and mixed numbers, which may state a result or stand for one, but are never cards."""

import re
import unicodedata
from dataclasses import dataclass, replace
from fractions import Fraction

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.problems import ProblemKind

VULGAR_FRACTION = "[¼-¾⅐-⅞]"
PATTERN = rf"""
      \d*+ \. \d++ | \d++ , \d++
    | [0-9]++ [ ]++ [0-9]++ / [1-9][0-9]*+
    | (?: \d++ [ ]*+ )? {VULGAR_FRACTION}
"""

may_be_in = re.compile(rf"\.\d|\d,\d|\d +\d+/|{VULGAR_FRACTION}").search


@dataclass(frozen=True, slots=True)
class Numeral:
    value: Fraction
    text: str
    refusal: ProblemKind
    """The problem with it where it is no result."""

    def __neg__(self) -> "Numeral":
        return replace(self, value=-self.value, text=f"-{self.text}")

    def __str__(self) -> str:
        return self.text


def read(text: str) -> Numeral:
    """The numeral that matches `PATTERN`: 0.2, 4,8, 3 3/7 or 1½."""
    if "," in text:
        return Numeral(Fraction(text.replace(",", ".")), text, problems.COMMA)
    if "." in text:
        return Numeral(Fraction(text), text, problems.DECIMAL_NOT_MADE)
    if "/" in text:
        return Numeral(
            sum(map(Fraction, text.split()), Fraction()), text, problems.DECIMAL_NOT_MADE
        )
    part = Fraction(unicodedata.numeric(text[-1])).limit_denominator(10)
    return Numeral(int(text[:-1] or 0) + part, text, problems.FRACTION_SIGN)
