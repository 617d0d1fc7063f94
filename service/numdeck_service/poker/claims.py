"""Marking a row of the recording sheet, and naming the mistake behind each wrong column."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from numdeck_service import messages
from numdeck_service.checks import check_record, check_text, check_whole
from numdeck_service.errors import InvalidError, inside
from numdeck_service.poker import calculator, missing_equals, playing_number
from numdeck_service.poker.calculator import Root
from numdeck_service.poker.hands import Score, ScoredNumber, best_of, scores
from numdeck_service.poker.models import Claim, ClaimCheck, ColumnCheck, Mark
from numdeck_service.poker.options import Calculator, Combination, PokerOptions
from numdeck_service.poker.playing_number import PlayingNumber

RIGHT = ColumnCheck(Mark.RIGHT, "claim.right")
BLANK = ColumnCheck(Mark.BLANK, "claim.blank")
NO_CLAIM = ClaimCheck(BLANK, BLANK, BLANK, BLANK)

_GAP = re.compile(r"(?<=\d)\s(?=\d)")
_THOUSANDS = re.compile(r"\d{1,3}(?:\.\d{3})+")
_ROOT = re.compile(r"[0-9]{0,12}\.?[0-9]{1,12}")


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

    model, display = options.calculator, _digits(display)
    number_check, own_number = _check_number(model, hand.number, card_number, number)
    display_check = _check_display(model, hand, display, own_number, card_number)
    # After a slip, the marks still go by the right row, and the reasons by what the pupil wrote.
    right = _Scores.on(options, hand.root)
    own = right
    if display_check is not RIGHT and (root := _own_root(model, hand, display, own_number)):
        own = _Scores.on(options, root)
    cause = "no_equals" if display_check.message_id.endswith(".no_equals") else "follows"
    return ClaimCheck(
        number_check,
        display_check,
        _check_combination(hand.score, right, own, combination, cause),
        _check_points(hand.score, own, combination, points, cause),
    )


class _Scores(NamedTuple):
    """What the digits of one display score."""

    by_combination: dict[Combination | None, Score]
    best: Score

    @classmethod
    def on(cls, options: PokerOptions, root: Root) -> "_Scores":
        found = scores(options, root)
        return cls({score.combination: score for score in found}, best_of(found))

    def is_best(self, combination: Combination) -> bool:
        named = self.by_combination.get(combination)
        return named is not None and named.points == self.best.points


def _wrong(message_id: str, **arguments: object) -> ColumnCheck:
    return ColumnCheck(Mark.WRONG, message_id, messages.arguments(**arguments))


def _check_number(
    model: Calculator, number: PlayingNumber, card_number: PlayingNumber | None, written: str
) -> tuple[ColumnCheck, PlayingNumber | None]:
    """The column's check, and the number in it if that is a wrong one."""
    plain = _without_gaps(written)
    if not plain:
        return BLANK, None
    if messages.decimal_mark() == ",":  # the pupil's calculator shows 1,125, and 16.072 is whole
        if _THOUSANDS.fullmatch(plain) and plain.replace(".", "") == number.text:
            return RIGHT, None
        plain = plain.replace(",", ".")
    if playing_number.has_unclear_comma(plain):
        return _wrong("claim.number.unclear_comma", number=number.text), None
    # A fraction may be written as it was formed, or as the calculator shows it.
    if plain.replace(",", ".") in {number.text, *calculator.shown(model, number.value)}:
        return RIGHT, None
    try:
        claimed = playing_number.read(model, plain)
    except InvalidError:
        return _wrong("claim.number.unreadable", number=number.text), None
    if claimed.value == number.value:
        return RIGHT, None
    if card_number and claimed.value == card_number.value:
        mistake = "cards_alone"
    elif claimed.value in {part.value for part in missing_equals.last_keyed(number)}:
        mistake = "no_equals"
    else:
        mistake = _copying_mistake(claimed.text, number.text)
    return _wrong(f"claim.number.{mistake}", number=number.text), claimed


def _check_display(
    model: Calculator,
    hand: ScoredNumber,
    claimed: str,
    own_number: PlayingNumber | None,
    card_number: PlayingNumber | None,
) -> ColumnCheck:
    presses, display = hand.presses, hand.root.display
    if not claimed:
        return BLANK
    if claimed == display:
        return RIGHT
    keyed = missing_equals.rooted_alone(model, hand.number, presses, claimed)
    never_calculated = own_number and own_number.value == (card_number and card_number.value)
    if keyed and not (never_calculated and keyed == card_number):
        return _wrong("claim.display.no_equals", number=keyed.text, display=display)
    for number in filter(None, [own_number, hand.number]):
        shown = calculator.press_root(model, number.value, presses).display
        if claimed == shown:
            return _wrong("claim.display.follows", display=display)
        for other in Calculator:
            if calculator.press_root(other, number.value, presses).display == claimed:
                return _wrong("claim.display.other_calculator", display=display)
        for pressed, root in _roots(model, number, presses):
            if root.display == claimed:
                return _wrong(
                    "claim.display.presses", pressed=pressed, presses=presses, display=display
                )
        if (mistake := _copying_mistake(claimed, shown)) != "wrong":
            break
    return _wrong(f"claim.display.{mistake}", display=display)


def _own_root(
    model: Calculator, hand: ScoredNumber, display: str, own_number: PlayingNumber | None
) -> Root | None:
    """The root that a pupil went on from, if the row shows that it was not the right one."""
    if not _ROOT.fullmatch(display):
        return own_number and calculator.press_root(model, own_number.value, hand.presses)
    keyed = [hand.number, *missing_equals.last_keyed(hand.number), *filter(None, [own_number])]
    roots = (root for number in keyed for _, root in _roots(model, number, hand.presses))
    return Root(display, exact=Root(display, exact=True) in roots)


def _roots(model: Calculator, number: PlayingNumber, presses: int) -> Iterator[tuple[int, Root]]:
    """Each count of presses that a pupil might make, with its root."""
    for pressed in range(1, presses + 3):
        yield pressed, calculator.press_root(model, number.value, pressed)


def _without_gaps(written: str) -> str:
    """Plain digits and signs, without the spaces that group digits, as in 16 072."""
    return _GAP.sub("", playing_number.tidy(written))


def _digits(written: str) -> str:
    """A copy of the display, as the display has it."""
    plain = _without_gaps(written).replace(",", ".")
    return plain.rstrip(".…") or plain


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
    best: Score, right: _Scores, own: _Scores, claimed: Combination | None, cause: str
) -> ColumnCheck:
    if claimed is None:
        return BLANK
    if right.is_best(claimed):
        return RIGHT
    if own.is_best(claimed):
        mistake = cause
    elif claimed in own.by_combination:
        mistake = "not_best"
    else:
        mistake = "overlooked" if claimed is Combination.NONE else "wrong"
    return _wrong(f"claim.combination.{mistake}", combination=best.combination)


def _check_points(
    best: Score, own: _Scores, combination: Combination | None, claimed: int | None, cause: str
) -> ColumnCheck:
    if claimed is None:
        return BLANK
    if claimed == best.points:
        return RIGHT
    working = _working(best)
    if claimed == own.best.points:
        return _wrong(f"claim.points.{cause}", working=working)
    if (named := own.by_combination.get(combination)) and named.points == claimed:
        return _wrong("claim.points.not_best", combination=named.combination, working=working)
    mistake = _bonus_mistake(own.best, claimed) or _bonus_mistake(best, claimed) or "wrong"
    return _wrong(f"claim.points.{mistake}", working=working)


def _bonus_mistake(score: Score, claimed: int) -> str | None:
    """How some points mistake a score's bonus, as the last part of a message's ID."""
    if claimed == score.base_points:
        return "bonus_forgotten"
    if score.digits and 0 < claimed - score.base_points <= 9:
        return "wrong_bonus" if score.bonus_points else "no_bonus"
    return None


def _working(score: Score) -> str:
    addition = f"{score.base_points} + {score.bonus_points} = " if score.bonus_points else ""
    return f"{addition}{score.points}"
