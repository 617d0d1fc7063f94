"""Moves as a caller gives them: two numbers and a sign, and perhaps the result."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from numdeck_service.checks import check_list, check_record, check_whole
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game.answers.problems import MAX_DIGITS
from numdeck_service.numbers_game.limits import MAX_MOVES
from numdeck_service.numbers_game.operations import OPERATIONS, Number, simplest
from numdeck_service.numbers_game.steps import Step

GivenMove: TypeAlias = Step | Sequence[str | Number] | Mapping[str, Any]
Move: TypeAlias = tuple[Number, str, Number, Number | None]
"""The left number, the sign, the right number and the result, if one is stated."""

_SIGNS = {sign: each.sign for each in OPERATIONS.values() for sign in (each.sign, each.school_sign)}
_EXACT_TEXT = re.compile(rf"-?[0-9]{{1,{MAX_DIGITS}}}(/[1-9][0-9]{{0,{MAX_DIGITS - 1}}})?")
_ALLOWED = f'must be an exact number of up to {MAX_DIGITS} digits, such as "75", "-6" or "8/3"'


def check_moves(moves: Iterable[GivenMove]) -> list[Move]:
    checked = []
    for move in check_list("moves", moves, 0, MAX_MOVES):
        try:
            checked.append(_check_move(*(move if type(move) is Step else _fields(move))))
        except InvalidError as error:
            error.move_under(f"moves[{len(checked)}]")
            raise
    return checked


def _fields(move: Any) -> Sequence[Any]:
    if isinstance(move, Mapping):
        return check_record("", Step, dict.fromkeys(Step._fields, "") | dict(move))
    return check_list("", move, 3, 4)


def _check_move(left: Any, operator: Any, right: Any, result: Any = "") -> Move:
    if not (isinstance(operator, str) and operator in _SIGNS):
        raise InvalidError("operator", "must be one of + - * /", operator)
    stated = None if result in ("", None) else _check_number("result", result)
    return _check_number("left", left), _SIGNS[operator], _check_number("right", right), stated


def _check_number(field: str, given: Any) -> Number:
    if isinstance(given, str):
        if (number := _read_number(given)) is None:
            raise InvalidError(field, _ALLOWED, given)
        return number
    number = simplest(given) if isinstance(given, Fraction) else check_whole(field, given)
    if max(abs(number.numerator), number.denominator) >= 10**MAX_DIGITS:
        raise InvalidError(field, _ALLOWED)
    return number


def _read_number(text: str) -> Number | None:
    if not _EXACT_TEXT.fullmatch(text):
        return None
    return simplest(Fraction(text)) if "/" in text else int(text)
