"""Decimals, mixed numbers and thousands such as 1,500. Each may be a result, but never a card."""

import re
import unicodedata
from dataclasses import dataclass, replace
from enum import Flag, auto
from fractions import Fraction

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.problems import ProblemKind
from numdeck_service.numbers_game.operations import Number


class Numerals(Flag):
    """Those that one reading of a text takes. With both, 1,125 is a whole number."""

    NONE = 0
    THOUSANDS = auto()
    FRACTIONS = auto()


VULGAR_FRACTION = "[¼-¾⅐-⅞]"
_THOUSANDS = r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+|(?:\.[0-9]{3})+|(?:[ ][0-9]{3})+)"
_PATTERNS = {
    Numerals.THOUSANDS: _THOUSANDS,
    Numerals.FRACTIONS: rf"""
          \d*+ \. \d++ | \d++ , \d++
        | [0-9]++ [ ]++ [0-9]++ / [1-9][0-9]*+
        | (?: \d++ [ ]*+ )? {VULGAR_FRACTION}
    """,
}

may_have_thousands = re.compile(r"\d[,. ]\d\d\d(?!\d)").search
may_have_fractions = re.compile(rf"\.\d|\d,\d|\d +\d+/|{VULGAR_FRACTION}").search


@dataclass(frozen=True, slots=True)
class Numeral:
    value: Number
    """An int just if it is written in thousands."""
    text: str
    refusal: ProblemKind
    """The problem with it where it is no result."""

    def __neg__(self) -> "Numeral":
        return replace(self, value=-self.value, text=f"-{self.text}")

    def __str__(self) -> str:
        return self.text


def pattern(taken: Numerals) -> str:
    return "|".join(_PATTERNS[each] for each in taken) or "(?!)"


def read(text: str, taken: Numerals) -> Numeral:
    """The numeral that matches the pattern: 1.500, 0.2, 4,8, 3 3/7 or 1½."""
    if Numerals.THOUSANDS in taken and re.fullmatch(_THOUSANDS, text):
        return Numeral(int(re.sub(r"\D", "", text)), text, refusal_of(text))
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


def refusal_of(text: str) -> ProblemKind:
    """The problem with digits that are no plain number."""
    if "," in text or "、" in text:
        return problems.COMMA
    if "." in text:
        return problems.DECIMAL
    return problems.NO_SIGN if len(text) > 1 else problems.FRACTION_SIGN
