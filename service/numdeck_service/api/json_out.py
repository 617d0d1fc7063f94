"""Responses as proto3 JSON: what `json_format` prints, derived from the descriptors for speed."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any

import orjson
from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message

from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.contract import enum_name, is_duration, map_value

Convert = Callable[[Any, Budget], Any]


def to_dict(message: Message, budget: Budget = UNLIMITED) -> dict[str, Any]:
    printed: dict[str, Any] = _printer(message.DESCRIPTOR)(message, budget)
    return printed


def to_json(message: Message, budget: Budget = UNLIMITED) -> bytes:
    """A message with its zero values, as canonical proto3 JSON."""
    return orjson.dumps(to_dict(message, budget))


@cache
def _printer(descriptor: Descriptor) -> Convert:
    """Fetch all the fields in one go, then convert the few that are not plain values."""
    fields = descriptor.fields
    keys = [field.json_name for field in fields]
    # The extra name makes attrgetter return a tuple even for one field; zip then drops it.
    fetch = attrgetter(*(field.name for field in fields), "DESCRIPTOR") if fields else lambda _: ()
    optional = [(field.json_name, field.name) for field in fields if field.has_presence]
    special = [(field.json_name, convert) for field in fields if (convert := _field_printer(field))]

    def print_message(message: Message, budget: Budget) -> dict[str, Any]:
        printed = dict(zip(keys, fetch(message), strict=False))
        for key, name in optional:
            if not message.HasField(name):
                del printed[key]
        for key, convert in special:
            if key in printed:
                printed[key] = convert(printed[key], budget)
        return printed

    return print_message


def _enum_printer(enum: EnumDescriptor) -> Convert:
    return lambda number, _: enum_name(enum, number)


def _field_printer(field: FieldDescriptor) -> Convert | None:
    if map_value(field):
        return lambda entries, _: dict(sorted(entries.items()))
    if is_duration(field):
        return lambda duration, _: duration.ToJsonString()
    if field.enum_type:
        one = _enum_printer(field.enum_type)
    elif field.message_type:
        one = _printer(field.message_type)
    else:
        return (lambda items, _: items[:]) if field.is_repeated else None

    def print_list(items: Any, budget: Budget) -> list[Any]:
        if not items:
            return []
        budget.check()
        return [one(item, budget) for item in items[:]]

    return print_list if field.is_repeated else one
