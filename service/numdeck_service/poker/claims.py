"""Checking a row of the recording sheet, and naming the slip behind each wrong column."""

from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from numdeck_service.errors import InvalidError
from numdeck_service.poker import calculator, playing_number
from numdeck_service.poker.hands import Hand, Score, scores
from numdeck_service.poker.options import Calculator, Combination, PokerOptions
from numdeck_service.poker.playing_number import PlayingNumber


class Claim(NamedTuple):
    """What the pupil wrote. None is a blank column."""

    number: str | None = None
    display: str | None = None
    combination: Combination | None = None
    points: int | None = None


class Mark(Enum):
    RIGHT = auto()
    WRONG = auto()
    BLANK = auto()


class ColumnCheck(NamedTuple):
    mark: Mark
    message: str


RIGHT = ColumnCheck(Mark.RIGHT, "That is right.")
BLANK = ColumnCheck(Mark.BLANK, "Nothing is written here.")


class ClaimCheck(NamedTuple):
    number: ColumnCheck = BLANK
    display: ColumnCheck = BLANK
    combination: ColumnCheck = BLANK
    points: ColumnCheck = BLANK

    @property
    def correct(self) -> bool:
        marks = {column.mark for column in self}
        return Mark.RIGHT in marks and Mark.WRONG not in marks


def check_claim(
    options: PokerOptions, hand: Hand, claim: Claim, card_number: PlayingNumber | None = None
) -> ClaimCheck:
    on_display = {score.combination: score for score in scores(options, hand.root)}
    return ClaimCheck(
        _check_number(options, hand.number, card_number, claim.number or ""),
        _check_display(options, hand, claim.display or ""),
        _check_combination(hand.score, on_display, claim.combination),
        _check_points(hand.score, on_display, claim),
    )


def _wrong(*sentences: str) -> ColumnCheck:
    return ColumnCheck(Mark.WRONG, " ".join(filter(None, sentences)))


def _check_number(
    options: PokerOptions, number: PlayingNumber, card_number: PlayingNumber | None, written: str
) -> ColumnCheck:
    if not written.strip():
        return BLANK
    answer = f"The number is {number.text}."
    plain = playing_number.tidy(written)
    if playing_number.has_unclear_comma(plain):
        return _wrong(
            "That comma could mean thousands or a decimal point, so leave it out or use a point.",
            answer,
        )
    # A fraction may be written as it was formed, or as the calculator shows it.
    if plain.replace(",", ".") in {
        number.text,
        *calculator.shown(options.calculator, number.value),
    }:
        return RIGHT
    try:
        claimed = playing_number.read(options.calculator, plain)
    except InvalidError:
        return _wrong("Write the number that you keyed into the calculator.", answer)
    if claimed.value == number.value:
        return RIGHT
    if card_number and claimed.value == card_number.value:
        return _wrong("That is what your cards show, before any adding or multiplying.", answer)
    return _wrong(_copying_slip(claimed.text, number.text), answer)


def _check_display(options: PokerOptions, hand: Hand, written: str) -> ColumnCheck:
    if not written.strip():
        return BLANK
    claimed = playing_number.tidy(written).replace(",", ".").removesuffix(".")
    if claimed == hand.root.display:
        return RIGHT
    slip = _pressing_slip(options.calculator, hand.number.value, hand.presses, claimed)
    slip = slip or _copying_slip(claimed, hand.root.display)
    return _wrong(slip, f"The display shows {hand.root.display}.")


def _pressing_slip(model: Calculator, value: Fraction, presses: int, claimed: str) -> str:
    for other in Calculator:
        if calculator.press_root(other, value, presses).display == claimed:
            return "That is what a different kind of calculator shows."
    for pressed in range(1, presses + 3):
        if calculator.press_root(model, value, pressed).display == claimed:
            return f"You pressed the root key {_times(pressed)}, not {_times(presses)}."
    return ""


def _copying_slip(claimed: str, right: str) -> str:
    if "0" + claimed == right:
        return "The 0 before the point is a digit too."
    if claimed.replace(".", "") == right.replace(".", ""):
        return "The digits are right, but check the decimal point."
    if sorted(claimed) == sorted(right):
        return "The digits are right, but in the wrong order."
    if right.startswith(claimed):
        return "Some digits are missing at the end."
    if claimed.startswith(right):
        return "There are too many digits at the end."
    return ""


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _check_combination(
    best: Score, on_display: dict[Combination, Score], claimed: Combination | None
) -> ColumnCheck:
    if claimed is None:
        return BLANK
    answer = f"Your best is: {best.combination.words}."
    if claimed in on_display:
        if on_display[claimed].points == best.points:
            return RIGHT
        return _wrong("That is on the display, but something else scores more.", answer)
    if claimed is Combination.NONE:
        return _wrong("Look again: there is something to score.", answer)
    return _wrong("That is not on the display.", answer)


def _check_points(best: Score, on_display: dict[Combination, Score], claim: Claim) -> ColumnCheck:
    if claim.points is None:
        return BLANK
    if claim.points == best.points:
        return RIGHT
    working = f"{best.base_points} + {best.bonus_points} = " if best.bonus_points else ""
    answer = f"The hand scores {working}{best.points}."
    named = on_display.get(claim.combination) if claim.combination else None
    if named and named.points == claim.points:
        return _wrong(f"That is right for {named.combination.words}, but not the best.", answer)
    if claim.points == best.base_points:
        return _wrong("Remember the bonus: the largest digit in the combination.", answer)
    if best.digits and 0 < claim.points - best.base_points <= 9:
        if best.bonus_points:
            return _wrong("The bonus is the largest digit in the combination itself.", answer)
        return _wrong("There is no bonus to add here.", answer)
    return _wrong(answer)
