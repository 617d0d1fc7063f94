"""A request's fields as arguments of the library, which bear the same names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from numdeck import v1
from numdeck_service.checks import LONGEST_LIST
from numdeck_service.contract import enum_name, map_value

Item = TypeVar("Item")

_CLAIMED_COMBINATION = v1.Claim.DESCRIPTOR.fields_by_name["combination"]


def keywords(request: Message) -> dict[str, Any]:
    """The fields that are set, as keyword arguments, less the game's and the language."""
    found = {}
    for field, value in request.ListFields():
        name, read = _reader(field)
        if name not in ("variant", "config", "language"):
            found[name] = read(value) if read else value
    return found


def listed(items: Sequence[Item]) -> Sequence[Item]:
    """A repeated field as a list, which is quicker to read, unless it is too long to be taken."""
    return items[:] if len(items) <= LONGEST_LIST else items


def converted(read: Callable[[Any], Item], items: Sequence[Any]) -> Iterable[Item]:
    """`listed`, with each item converted."""
    return [*map(read, items[:])] if len(items) <= LONGEST_LIST else LazyList(read, items)


class LazyList:
    """A repeated field whose items are converted as they are read, so a long one costs nothing."""

    def __init__(self, read: Callable[[Any], Any], items: Sequence[Any]) -> None:
        self._read, self._items = read, items

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return map(self._read, self._items)


@cache
def _reader(field: FieldDescriptor) -> tuple[str, Callable[[Any], Any] | None]:
    """A field's name, and what converts its value unless the library takes that as it is."""
    read: Callable[[Any], Any]
    if map_value(field):
        return field.name, None
    if field is _CLAIMED_COMBINATION:
        read = _claimed_combination
    elif field.enum_type:
        read = partial(enum_name, field.enum_type)
    elif field.message_type:
        read = keywords
    else:
        return field.name, listed if field.is_repeated else None
    return field.name, partial(LazyList, read) if field.is_repeated else read


def _claimed_combination(number: int) -> str | int | None:
    """Elsewhere an enum that is given as unspecified is refused. Here it is a blank column."""
    return enum_name(v1.Combination.DESCRIPTOR, number) if number else None
