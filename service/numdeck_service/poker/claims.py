"""Marking a row of the recording sheet, and naming the mistake behind each wrong column."""

from collections.abc import Mapping
from typing import Any

from numdeck_service import messages
from numdeck_service.checks import check_record, check_text, check_whole
from numdeck_service.errors import InvalidError, inside
from numdeck_service.poker import calculator, missing_equals, playing_number
from numdeck_service.poker.calculator import Root
from numdeck_service.poker.hands import Score, ScoredNumber, scores
from numdeck_service.poker.models import Claim, ClaimCheck, ColumnCheck, Mark
from numdeck_service.poker.options import Calculator, Combination, PokerOptions
from numdeck_service.poker.playing_number import PlayingNumber

RIGHT = ColumnCheck(Mark.RIGHT, "claim.right")
BLANK = ColumnCheck(Mark.BLANK, "claim.blank")
NO_CLAIM = ClaimCheck(BLANK, BLANK, BLANK, BLANK)


def check_claim(
    options: PokerOptions,
    hand: ScoredNumber,
    claim: Claim | Mapping[str, Any],
    card_number: PlayingNumber | None = None,
) -> ClaimCheck:
    """Mark each column. Raises InvalidError only for a claim that no pupil could have written."""
    number, display, named, points = check_record("claim", Claim, claim)
    number = "" if number is None else check_text("claim.number", number)
    display = "" if display is None else check_text("claim.display", display)
    points = None if points is None else check_whole("claim.points", points)
    with inside("claim.combination"):
        combination = None if named is None else Combination(named)

    on_display = {score.combination: score for score in scores(options, hand.root)}
    check = ClaimCheck(
        _check_number(options.calculator, hand.number, card_number, number),
        _check_display(options.calculator, hand, display),
        _check_combination(hand.score, on_display, combination),
        _check_points(hand.score, on_display.get(combination) if combination else None, points),
    )
    if check.display.mark is Mark.WRONG:
        written = Claim(number, _digits(display), combination, points)
        return _name_missing_equals(options, hand, card_number, written, check)
    return check


def _wrong(message_id: str, **arguments: object) -> ColumnCheck:
    return ColumnCheck(Mark.WRONG, message_id, messages.arguments(**arguments))


def _check_number(
    model: Calculator, number: PlayingNumber, card_number: PlayingNumber | None, written: str
) -> ColumnCheck:
    if not written.strip():
        return BLANK
    plain = playing_number.tidy(written)
    if messages.decimal_mark() == ",":  # the pupil's calculator shows 1,125
        plain = plain.replace(",", ".")
    if playing_number.has_unclear_comma(plain):
        return _wrong("claim.number.unclear_comma", number=number.text)
    # A fraction may be written as it was formed, or as the calculator shows it.
    if plain.replace(",", ".") in {number.text, *calculator.shown(model, number.value)}:
        return RIGHT
    try:
        claimed = playing_number.read(model, plain)
    except InvalidError:
        return _wrong("claim.number.unreadable", number=number.text)
    if claimed.value == number.value:
        return RIGHT
    if card_number and claimed.value == card_number.value:
        return _cards_alone(number)
    if claimed.value in {part.value for part in missing_equals.last_keyed(number)}:
        return _wrong("claim.number.no_equals", number=number.text)
    mistake = _copying_mistake(claimed.text, number.text)
    return _wrong(f"claim.number.{mistake}", number=number.text)


def _cards_alone(number: PlayingNumber) -> ColumnCheck:
    return _wrong("claim.number.cards_alone", number=number.text)


def _check_display(model: Calculator, hand: ScoredNumber, written: str) -> ColumnCheck:
    if not written.strip():
        return BLANK
    claimed = _digits(written)
    value, presses, display = hand.number.value, hand.presses, hand.root.display
    if claimed == display:
        return RIGHT
    for other in Calculator:
        if calculator.press_root(other, value, presses).display == claimed:
            return _wrong("claim.display.other_calculator", display=display)
    for pressed in range(1, presses + 3):
        if calculator.press_root(model, value, pressed).display == claimed:
            return _wrong(
                "claim.display.presses", pressed=pressed, presses=presses, display=display
            )
    return _wrong(f"claim.display.{_copying_mistake(claimed, display)}", display=display)


def _digits(written: str) -> str:
    """A copy of the display, as the display has it."""
    return playing_number.tidy(written).replace(",", ".").removesuffix(".")


def _copying_mistake(claimed: str, right: str) -> str:
    """How some digits were miscopied, as the last part of a message's ID."""
    if "0" + claimed == right:
        return "leading_zero"
    if claimed.replace(".", "") == right.replace(".", ""):
        return "decimal_point"
    if sorted(claimed) == sorted(right):
        return "wrong_order"
    if right.startswith(claimed):
        return "too_few_digits"
    if claimed.startswith(right):
        return "too_many_digits"
    return "wrong"


def _check_combination(
    best: Score, on_display: dict[Combination, Score], claimed: Combination | None
) -> ColumnCheck:
    if claimed is None:
        return BLANK
    if claimed in on_display:
        if on_display[claimed].points == best.points:
            return RIGHT
        return _wrong("claim.combination.not_best", combination=best.combination)
    if claimed is Combination.NONE:
        return _wrong("claim.combination.overlooked", combination=best.combination)
    return _wrong("claim.combination.wrong", combination=best.combination)


def _check_points(best: Score, named: Score | None, claimed: int | None) -> ColumnCheck:
    """`named` is the score of the combination that the pupil wrote, if it is on the display."""
    if claimed is None:
        return BLANK
    if claimed == best.points:
        return RIGHT
    working = _working(best)
    if named and named.points == claimed:
        return _wrong("claim.points.not_best", combination=named.combination, working=working)
    if claimed == best.base_points:
        return _wrong("claim.points.bonus_forgotten", working=working)
    if best.digits and 0 < claimed - best.base_points <= 9:
        if best.bonus_points:
            return _wrong("claim.points.wrong_bonus", working=working)
        return _wrong("claim.points.no_bonus", working=working)
    return _wrong("claim.points.wrong", working=working)


def _working(score: Score) -> str:
    addition = f"{score.base_points} + {score.bonus_points} = " if score.bonus_points else ""
    return f"{addition}{score.points}"


def _name_missing_equals(
    options: PokerOptions,
    hand: ScoredNumber,
    card_number: PlayingNumber | None,
    written: Claim,
    check: ClaimCheck,
) -> ClaimCheck:
    """The same marks, with the reason for each that was lost by pressing √ before =."""
    model, display, best = options.calculator, written.display or "", hand.score
    keyed = missing_equals.rooted_alone(model, hand.number, hand.presses, display)
    never_calculated = check.number == _cards_alone(hand.number)
    if keyed is None or (never_calculated and keyed == card_number):
        return check
    slip = _wrong("claim.display.no_equals", number=keyed.text, display=hand.root.display)
    check = check._replace(display=slip)

    is_exact = calculator.press_root(model, keyed.value, hand.presses) == (display, True)
    on_theirs = {each.combination: each.points for each in scores(options, Root(display, is_exact))}
    if check.combination.mark is Mark.WRONG and written.combination in on_theirs:
        slip = _wrong("claim.combination.no_equals", combination=best.combination)
        check = check._replace(combination=slip)
    if check.points.mark is Mark.WRONG and written.points in on_theirs.values():
        check = check._replace(points=_wrong("claim.points.no_equals", working=_working(best)))
    return check
