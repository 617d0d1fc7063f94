"""The number that a player keys in: formed from cards, or read from text."""

import operator
import re
import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from numdeck_service.checks import check_range, check_text
from numdeck_service.errors import InvalidError
from numdeck_service.poker import calculator
from numdeck_service.poker.options import MAX_MULTIPLIER, Calculator, NumberForm, PokerOptions

MAX_TEXT = 32

_INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_PLAIN_SIGNS = str.maketrans("．٫，／⁄÷∶：", "..,/////", _INVISIBLE)
_DECIMAL = re.compile(r"(?=[.,]?\d)(\d*)(?:[.,](\d*))?")
_FRACTION = re.compile(r"(\d+)\s*/\s*(\d+)")
has_unclear_comma = re.compile(r"(?!0)\d{1,3},\d{3}").fullmatch
_MUST_FIT = "must be more than 0 and fit in eight digits"


class PlayingNumber(NamedTuple):
    value: Fraction
    """What the calculator holds before the first press."""
    text: str
    """The number as formed: "745", "12/43"."""
    calculation: "Calculation | None" = None
    """Its last step, unless it is keyed in as it stands."""


class Calculation(NamedTuple):
    left: PlayingNumber
    operation: Callable[[Fraction, Fraction], Fraction]
    right: PlayingNumber


def form(options: PokerOptions, cards: Sequence[int], field: str = "cards") -> PlayingNumber:
    """The card number. Copies are not counted, since the table may have had several suits."""
    if len(cards) != options.cards_per_hand:
        raise InvalidError(field, f"must hold {options.cards_per_hand} cards", cards)
    if not set(cards).issubset(options.deck):
        raise InvalidError(field, f"must be cards of the deck, {sorted(set(options.deck))}", cards)
    digits = "".join(map(str, cards))
    if options.number_form is NumberForm.FRACTION:
        half = len(digits) // 2
        return _divide(options.calculator, int(digits[:half]), int(digits[half:]))
    if options.decimal_places:
        return _of(Fraction(int(digits), 10**options.decimal_places))
    return PlayingNumber(Fraction(int(digits)), digits)


def read(model: Calculator, text: str, field: str = "number") -> PlayingNumber:
    """A number as someone typed it: "142", " 38,2 ", "12/43", "12:43"."""
    plain = tidy(check_text(field, text, MAX_TEXT))
    if has_unclear_comma(plain):
        choices = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
        raise InvalidError(field, f"is ambiguous: write {choices}", text)
    if match := _DECIMAL.fullmatch(plain):
        whole, places = match[1], match[2] or ""
        value = Fraction(int(whole + places), 10 ** len(places))
        if calculator.fits(value) and calculator.hold(Calculator.FOUR_FUNCTION, value) == value:
            return _of(value)
    elif match := _FRACTION.fullmatch(plain):
        top, bottom = int(match[1]), int(match[2])
        if not bottom:
            raise InvalidError(field, "must not divide by 0", text)
        number = _divide(model, top, bottom)
        if max(top, bottom) < 10**calculator.DIGITS and number.value:
            return number
    else:
        raise InvalidError(field, "must be a positive number such as 142, 38.2 or 12/43", text)
    raise InvalidError(field, _MUST_FIT, text)


def tidy(text: str) -> str:
    """Typed text with plain digits and signs, and no spaces around it."""
    if not text.isascii():
        text = "".join(str(unicodedata.decimal(c, c)) for c in text.translate(_PLAIN_SIGNS))
    return text.replace(":", "/").strip()


def combine(
    options: PokerOptions,
    card_number: PlayingNumber,
    neighbors: PlayingNumber | None = None,
    multiplier: int | None = None,
) -> PlayingNumber:
    """The playing number: the card number, plus the neighbour's, times the multiplier."""
    number = card_number
    if neighbors is not None:
        number = add(options.calculator, number, neighbors)
    if multiplier is not None:
        product = Calculation(number, operator.mul, _whole(multiplier))
        number = _result(options.calculator, product, "multiplier")
    return number


def add(model: Calculator, first: PlayingNumber, second: PlayingNumber) -> PlayingNumber:
    return _result(model, Calculation(first, operator.add, second), "cards")


def check_multiplier(options: PokerOptions, multiplier: int | None) -> int | None:
    """A multiplier if the variant needs one, and None if it does not."""
    if multiplier is None:
        if options.multiples:
            raise InvalidError("multiplier", "is needed, since this variant multiplies")
        return None
    if not options.multiples:
        allowed = "needs a variant that multiplies: poker-multiples, or config.poker.multiples"
        raise InvalidError("multiplier", allowed, multiplier)
    return check_range("multiplier", multiplier, 1, MAX_MULTIPLIER)


def _of(value: Fraction, calculation: Calculation | None = None) -> PlayingNumber:
    return PlayingNumber(value, calculator.as_text(value), calculation)


def _whole(value: int) -> PlayingNumber:
    return PlayingNumber(Fraction(value), str(value))


def _divide(model: Calculator, top: int, bottom: int) -> PlayingNumber:
    division = Calculation(_whole(top), operator.truediv, _whole(bottom))
    return PlayingNumber(calculator.hold(model, Fraction(top, bottom)), f"{top}/{bottom}", division)


def _result(model: Calculator, calculation: Calculation, field: str) -> PlayingNumber:
    value = calculation.operation(calculation.left.value, calculation.right.value)
    if not calculator.fits(value):
        raise InvalidError(field, "must give a number that fits in eight digits", int(value))
    return _of(calculator.hold(model, value), calculation)
