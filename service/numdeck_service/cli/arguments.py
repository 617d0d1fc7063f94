"""Numbers, cards and moves as people type them on a command line."""

import math
import re
from collections.abc import Iterable
from typing import Any

import click

from numdeck_service.errors import echo
from numdeck_service.numbers_game.answers.notation import make_plain
from numdeck_service.numbers_game.limits import MAX_TARGETS

_WHOLE = re.compile(r"\d{1,9}")
_THOUSANDS = re.compile(r"(?<!\S)\d{1,2},\d{3}(?!\S)")
_SPAN = re.compile(r"(\d{1,9})(?:-|\.\.)(\d{1,9})")
_MOVE = re.compile(
    r"""
    (?! -?\d+/\d+/ )  # 8/1/3 could be two different moves
    \(? (?P<left> -?\d{1,40}(?:/\d{1,40})? ) \)? \s*
    (?P<operator> [-+*/] ) \s*
    \(? (?P<right> -?\d{1,40}(?:/\d{1,40})? ) \)?
    (?: \s* = \s* \(? (?P<result> -?\d{1,40}(?:/\d{1,40})? ) \)? )?
    """,
    re.VERBOSE,
)
_PLAIN_SIGNS = str.maketrans("xX:", "**/")
_LARGEST_AMOUNT = 1_000_000


class NumberRange(click.FloatRange):
    """Unlike its parent, it refuses "nan"."""

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        amount: float = super().convert(value, param, ctx)
        if math.isnan(amount):
            self.fail(f"{echo(value)} is not a number", param, ctx)
        return amount


class Amount(NumberRange):
    """A time or a rate."""

    def __init__(self) -> None:
        super().__init__(0, _LARGEST_AMOUNT, min_open=True)


def words(typed: Iterable[str]) -> list[str]:
    """The items of a list, whether spaces or commas part them."""
    parted = " ".join(typed)
    if found := _THOUSANDS.search(parted):
        choices = f"{found[0].replace(',', '')}, or {found[0].replace(',', ' ')} with a space"
        raise click.BadParameter(f"{found[0]} could be one number or two: write {choices}")
    return parted.replace(",", " ").split()


def whole_numbers(ctx: click.Context, param: click.Parameter, typed: Iterable[str]) -> list[int]:
    return [_whole(word) for word in words(typed)]


def moves(ctx: click.Context, param: click.Parameter, typed: Iterable[str]) -> list[dict[str, str]]:
    """The fields of each move's Step."""
    listed = []
    for move in typed:
        found = _MOVE.fullmatch(make_plain(move).text.translate(_PLAIN_SIGNS).strip())
        if not found or _is_division(found["left"]) or _is_division(found["right"]):
            examples = '75*4, 300-6=294 or "8 / 1/3"'
            raise click.BadParameter(f"{echo(move)} is not one clear move, such as {examples}")
        listed.append(found.groupdict(""))
    return listed


def _is_division(number: str) -> bool:
    """Whether it is a second step, as in 10+6/2. A fraction on the table is in lowest terms."""
    top, _, bottom = number.partition("/")
    return bool(bottom) and (int(bottom) < 2 or math.gcd(int(top), int(bottom)) > 1)


def spans(ctx: click.Context, param: click.Parameter, typed: Iterable[str]) -> list[int]:
    """Whole numbers, and spans of them: 274, 101-120."""
    listed: list[int] = []
    for word in words(typed):
        if not (found := _SPAN.fullmatch(word)):
            listed.append(_whole(word))
        elif 0 < len(span := range(int(found[1]), int(found[2]) + 1)) <= MAX_TARGETS:
            listed += span
        else:
            raise click.BadParameter(f"{word} must run upward, over at most {MAX_TARGETS:,}")
    return listed


def cards(typed: Iterable[str], name: str) -> list[int]:
    """One digit to a card, so that 142 and 1 4 2 are the same. An ace may be A."""
    listed = words(typed)
    digits = "".join(listed).upper().replace("A", "1")
    if "10" in listed or (digits and not digits.isdecimal()):
        message = f"must be cards of one digit, such as 1 4 2; got {echo(' '.join(listed))}"
        raise click.BadParameter(message, param_hint=name)
    return list(map(int, digits))


def split(typed: Iterable[str]) -> dict[str, int]:
    """Piles with their counts: large=1,middle=3."""
    counts: dict[str, int] = {}
    for item in filter(None, map(str.strip, ",".join(typed).split(","))):
        pile, sign, count = map(str.strip, item.partition("="))
        if not sign or pile in counts:
            raise click.BadParameter(f"must name each pile once, as in large=2; got {echo(item)}")
        counts[pile] = _whole(count)
    return counts


def _whole(word: str) -> int:
    if not _WHOLE.fullmatch(word):
        raise click.BadParameter(f"{echo(word)} is not a whole number of up to nine digits")
    return int(word)
