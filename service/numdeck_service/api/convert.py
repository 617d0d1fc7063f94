"""Requests into the library's arguments, and its results into responses.

The library's fields bear the contract's names, so the descriptors drive both ways.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from numdeck_service.contract import is_duration, map_value

AnyMessage = TypeVar("AnyMessage", bound=Message)
Writer = Callable[[Any, Any], object]

_CHOOSING_THE_GAME = ("variant", "config")


def keywords(request: Message) -> dict[str, Any]:
    """The fields that are set, but for `variant` and `config`, as keyword arguments."""
    found = {}
    for field, value in request.ListFields():
        if field.name not in _CHOOSING_THE_GAME:
            read = _reader(field)
            found[field.name] = read(value) if read else value
    return found


def fill(message: AnyMessage, result: object) -> AnyMessage:
    """Set each field of a message from the result's attribute of the same name, unless None."""
    _writer(message.DESCRIPTOR)(message, result)
    return message


def add_all(messages: Any, results: Sequence[object]) -> None:
    """`fill` a new item of a repeated field from each result."""
    for result in results:
        fill(messages.add(), result)


class _Items:
    """A repeated field, converted as it is read, so that refusing a long one costs nothing."""

    def __init__(self, items: Sequence[Any], read: Callable[[Any], Any]) -> None:
        self._items, self._read = items, read

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return map(self._read, self._items)


@cache
def _reader(field: FieldDescriptor) -> Callable[[Any], Any] | None:
    """What converts a field's value; None if the library takes it as it is."""
    read: Callable[[Any], Any]
    if field.enum_type:
        names = {value.number: value.name for value in field.enum_type.values}
        read = lambda number: names.get(number, number)  # noqa: E731
    elif field.message_type and not map_value(field):
        read = keywords
    else:
        return None
    return (lambda items: _Items(items, read)) if field.is_repeated else read


@cache
def _writer(descriptor: Descriptor) -> Writer:
    fields = [(f.name, f.has_presence, _field_writer(f)) for f in descriptor.fields]

    def write(message: Message, result: object) -> None:
        for name, has_presence, write_field in fields:
            value = getattr(result, name)
            if value or (has_presence and value is not None):
                if write_field:
                    write_field(message, value)
                else:
                    setattr(message, name, value)

    return write


def _field_writer(field: FieldDescriptor) -> Writer | None:
    """What sets a field of a message; None if assigning to it will do."""
    name = field.name
    if map_value(field):
        return lambda message, entries: getattr(message, name).update(entries)
    if is_duration(field):
        return lambda message, duration: getattr(message, name).FromTimedelta(duration)
    if field.enum_type:
        numbers = {value.name: value.number for value in field.enum_type.values}
        if field.is_repeated:
            return lambda message, names: getattr(message, name).extend(map(numbers.get, names))
        return lambda message, member: setattr(message, name, numbers[member])
    if not field.message_type:
        return (
            (lambda message, items: getattr(message, name).extend(items))
            if field.is_repeated
            else None
        )
    write = _writer(field.message_type)
    if not field.is_repeated:
        return lambda message, result: write(getattr(message, name), result)

    def write_each(message: Message, results: Sequence[object]) -> None:
        add = getattr(message, name).add
        for result in results:
            write(add(), result)

    return write_each
