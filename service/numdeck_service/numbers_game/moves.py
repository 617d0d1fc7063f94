"""Moves as a caller gives them: two numbers and a sign, and perhaps the result."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from numdeck_service.checks import check_list, check_record, check_whole
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game.answers.legality import step_problem, work_step
from numdeck_service.numbers_game.answers.problems import MAX_DIGITS, WRONG_RESULT, Problem
from numdeck_service.numbers_game.limits import MAX_MOVES
from numdeck_service.numbers_game.operations import OPERATIONS, Number, simplest
from numdeck_service.numbers_game.steps import Step, StepRules, make_step

GivenMove: TypeAlias = Step | Sequence[str | Number] | Mapping[str, Any]
Move: TypeAlias = tuple[Number, Number, Number, Step | Problem]
"""The two numbers that it takes, the one that it gives, and its step or why it is illegal."""

_BY_SIGN = {sign: each for each in OPERATIONS.values() for sign in (each.sign, each.school_sign)}
_DIGITS = f"[0-9]{{1,{MAX_DIGITS}}}"
_is_exact_text = re.compile(f"-?{_DIGITS}(?:/(?!0){_DIGITS})?").fullmatch
_ALLOWED = f'must be an exact number of up to {MAX_DIGITS} digits, such as "75", "-6" or "8/3"'


def read_moves(moves: Iterable[GivenMove], rules: StepRules) -> list[Move]:
    """Each move, judged by itself. Whether its numbers are on the table is left to play."""
    read: list[Move] = []
    for move in check_list("moves", moves, 0, MAX_MOVES):
        try:
            read.append(_read_move(rules, move if _is_text(move) else _as_text(move)))
        except InvalidError as error:
            error.move_under(f"moves[{len(read)}]")
            raise
    return read


def _is_text(move: Any) -> bool:
    if not (isinstance(move, tuple) and len(move) == len(Step._fields)):
        return False
    return type(move[0]) is type(move[1]) is type(move[2]) is type(move[3]) is str


def _as_text(move: Any) -> tuple[str, ...]:
    if isinstance(move, Mapping):
        move = check_record("", Step, dict.fromkeys(Step._fields, "") | dict(move))
    left, operator, right, result, *_ = *check_list("", move, 3, 4), None
    stated = "" if result is None else _spell("result", result)
    return _spell("left", left), str(operator), _spell("right", right), stated


def _spell(field: str, number: Any) -> str:
    if not isinstance(number, str | Fraction):
        number = check_whole(field, number)
    try:
        return str(number)
    except ValueError:  # it has thousands of digits
        raise InvalidError(field, _ALLOWED) from None


@lru_cache(maxsize=4096)  # each call of a game sends its earlier moves again
def _read_move(rules: StepRules, move: tuple[str, str, str, str]) -> Move:
    if not (operation := _BY_SIGN.get(move[1])):
        raise InvalidError("operator", "must be one of + - * /", move[1])
    left, right = _read_number("left", move[0]), _read_number("right", move[2])
    value, fault = work_step(rules, operation, left, right)
    stated = _read_number("result", move[3]) if move[3] else value
    if fault:
        return left, right, 0, step_problem(fault, rules, left, right, value)
    assert value is not None
    if stated != value:
        return left, right, value, WRONG_RESULT.at(0, 0, value, stated)
    return left, right, value, make_step((f"{left}", operation.sign, f"{right}", f"{value}"))


@lru_cache(maxsize=4096)
def _read_number(field: str, text: str) -> Number:
    if not _is_exact_text(text):
        raise InvalidError(field, _ALLOWED, text)
    return simplest(Fraction(text)) if "/" in text else int(text)
