"""Checks of a caller's arguments. Each returns the value in its plain form, or raises InvalidError.

Nothing is rounded or converted from text: 2.9, "3" and True are not whole numbers.
"""

from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Integral
from operator import length_hint
from typing import Any, NamedTuple, TypeVar

from numdeck_service.errors import InvalidError, echo_name, inside, one_of

MAX_PLAYERS = 500
MAX_TEXT = 200
LONGEST_LIST = 1_000
"""No list among any call's arguments may be longer."""

Item = TypeVar("Item")
Record = TypeVar("Record", bound=NamedTuple)


def check_whole(field: str, value: object) -> int:
    """A whole number of any size. NumPy's integers count."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InvalidError(field, "must be a whole number", value)
    return int(value)


def check_range(field: str, value: int, low: int, high: int) -> int:
    """A whole number from `low` to `high`."""
    if type(value) is not int:
        value = check_whole(field, value)
    if not low <= value <= high:
        raise InvalidError(field, f"must be {low:,} to {high:,}", value)
    return value


def check_flag(field: str, value: bool) -> bool:
    if not isinstance(value, bool):
        raise InvalidError(field, "must be true or false", value)
    return value


def check_text(field: str, text: str, longest: float = MAX_TEXT) -> str:
    """Text of at most `longest` characters."""
    if not isinstance(text, str):
        raise InvalidError(field, "must be text", text)
    if len(text) > longest:
        raise InvalidError(field, f"must be at most {longest} characters", text)
    return text


def check_list(field: str, items: Iterable[Item], low: int, high: int) -> list[Item]:
    """From `low` to `high` items, of any iterable but text or a dict."""
    if type(items) is list or type(items) is tuple:
        listed = [*items]
    elif isinstance(items, Iterable) and not isinstance(items, str | bytes | bytearray | Mapping):
        listed = list(islice(items, high + 1))
    else:
        raise InvalidError(field, "must be a list", items)
    if not low <= len(listed) <= high:
        count = max(length_hint(items), len(listed))
        raise InvalidError(field, f"must hold {low:,} to {high:,} items", count)
    return listed


def check_cards(field: str, cards: Iterable[int], most: int = LONGEST_LIST) -> tuple[int, ...]:
    """A list of whole numbers. The caller checks that they are cards of its deck."""
    listed = check_list(field, cards, 0, most)
    for card in listed:
        if type(card) is not int:
            return tuple(check_whole(f"{field}[{at}]", card) for at, card in enumerate(listed))
    return tuple(listed)


def check_numbers(field: str, numbers: Iterable[int], most: int, low: int, high: int) -> list[int]:
    """From one to `most` whole numbers, each from `low` to `high`."""
    listed = check_list(field, numbers, 1, most)
    for number in listed:
        if type(number) is not int or not low <= number <= high:
            return [check_range(f"{field}[{at}]", n, low, high) for at, n in enumerate(listed)]
    return listed


def check_record(field: str, kind: type[Record], record: Record | Mapping[str, Any]) -> Record:
    """A value of type `kind`, which may be given as a dict of its fields."""
    if isinstance(record, kind):
        return record
    if not isinstance(record, Mapping):
        raise InvalidError(field, f"must be a {kind.__name__} or a dict of its fields", record)
    for name in map(str, record):
        if name not in kind._fields:
            with inside(field):
                known = one_of(kind._fields, name)
                raise InvalidError(echo_name(name), f"is not a field; use {known}")
    return kind(**record)  # type: ignore[call-overload, no-any-return]
