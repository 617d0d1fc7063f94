"""A message's descriptor as the table that the printer follows."""

import struct
from array import array
from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message_factory import GetMessageClass

from numdeck_service.api.json_out import printer
from numdeck_service.contract import is_duration, map_value

Decode = Callable[[bytes], object]

_VARINT, _EIGHT_BYTES, _LENGTH_DELIMITED = range(3)


class Row(NamedTuple):
    """If the next field has this tag, print `prefix` and its value. If not, print `fallback`."""

    tag: int = printer.NO_FIELD
    kind: int = printer.INTEGER
    prefix: str = ""
    step: int = 1
    """How many rows to move on after the value."""
    fallback: str = ""
    fallback_step: int = 1
    names: Sequence[str] = ()
    """What to print for the numbers from 0 up, in place of their digits."""
    decode: Decode | None = None
    """Turns the bytes of a value that is left to Python into what orjson takes."""


class Table(NamedTuple):
    """The rows as plain numbers, followed by the constants that they print."""

    numbers: "array[int]"
    decoders: dict[int, Decode]
    """By the place of their row."""
    new_job: "array[int]"


@cache
def table_for(descriptor: Descriptor) -> Table:
    rows = [Row(fallback="{"), *_message_rows(descriptor)]
    width = printer.NAMES + 1
    numbers = array("i", [0] * width * len(rows))

    def add(items: Sequence[int]) -> int:
        place = len(numbers)
        numbers.extend([len(items), *items])
        return place

    decoders = {}
    for index, row in enumerate(rows):
        place = width * index
        numbers[place + printer.TAG], numbers[place + printer.KIND] = row.tag, row.kind
        numbers[place + printer.PREFIX] = add(row.prefix.encode())
        numbers[place + printer.NEXT] = place + width * row.step
        numbers[place + printer.FALLBACK] = add(row.fallback.encode())
        numbers[place + printer.FALLBACK_NEXT] = place + width * row.fallback_step
        numbers[place + printer.NAMES] = add([add(f"{name},".encode()) for name in row.names])
        if row.decode:
            decoders[place] = row.decode
    most_open = sum(row.kind == printer.CLOSE for row in rows)
    return Table(numbers, decoders, array("q", [0] * (printer.ENDS + most_open)))


def _message_rows(descriptor: Descriptor) -> list[Row]:
    fields = sorted(descriptor.fields, key=attrgetter("number"))
    rows = [row for field in fields for row in _field_rows(field)]
    return [*rows, Row(kind=printer.CLOSE, fallback="},")]


def _field_rows(field: FieldDescriptor) -> list[Row]:
    key = f'"{field.json_name}":'
    first, *rest = _value_rows(field)
    if not field.is_repeated or map_value(field):
        fallback = "" if field.has_presence else f"{key}{first.fallback},"
        return [first._replace(prefix=key + first.prefix, fallback=fallback), *rest]
    if field.is_packed:
        tag = _tag(field, _LENGTH_DELIMITED)
        return [
            Row(tag, printer.OPEN, f"{key}[", fallback=f"{key}[],", fallback_step=3),
            first._replace(tag=printer.UNTAGGED, step=0, fallback=""),
            Row(kind=printer.CLOSE, fallback="],"),
        ]
    # An item's last row leads back to its first, which ends the list when there are no more.
    if rest:
        rest[-1] = rest[-1]._replace(fallback_step=-len(rest))
    return [Row(fallback=f"{key}["), first._replace(step=1 if rest else 0, fallback="],"), *rest]


def _value_rows(field: FieldDescriptor) -> list[Row]:
    """The rows for one value of a field, with no key. The first one's fallback is its zero."""
    delimited = _tag(field, _LENGTH_DELIMITED)
    if map_value(field):
        return [Row(delimited, printer.MAP, fallback="{}", decode=_map_decoder(field))]
    if is_duration(field):
        return [Row(delimited, printer.DURATION, decode=_decode_duration)]
    if field.message_type:
        inner = _message_rows(field.message_type)
        return [Row(delimited, printer.OPEN, "{", fallback_step=1 + len(inner)), *inner]
    if field.type == field.TYPE_STRING:
        return [Row(delimited, printer.TEXT, fallback='""', decode=bytes.decode)]
    if field.type == field.TYPE_DOUBLE:
        tag = _tag(field, _EIGHT_BYTES)
        return [Row(tag, printer.DOUBLE, fallback="0.0", decode=_decode_double)]
    names = _names(field)
    return [Row(_tag(field, _VARINT), printer.INTEGER, fallback=names[0], names=names)]


def _names(field: FieldDescriptor) -> list[str]:
    if not field.enum_type:
        return {field.TYPE_INT32: ["0"], field.TYPE_BOOL: ["false", "true"]}[field.type]
    known = {value.number: f'"{value.name}"' for value in field.enum_type.values}
    return [known.get(number, str(number)) for number in range(max(known) + 1)]


def _tag(field: FieldDescriptor, wire_type: int) -> int:
    return field.number << 3 | wire_type


def _map_decoder(field: FieldDescriptor) -> Decode:
    """A map's entries, with their tags, are a message that has only that field."""
    assert field.containing_type
    parse, entries = GetMessageClass(field.containing_type).FromString, attrgetter(field.name)
    return lambda encoded: dict(sorted(entries(parse(encoded)).items()))


def _decode_duration(encoded: bytes) -> str:
    return Duration.FromString(encoded).ToJsonString()


def _decode_double(encoded: bytes) -> object:
    return struct.unpack("<d", encoded)[0]
