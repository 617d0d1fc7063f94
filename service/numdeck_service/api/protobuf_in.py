"""Requests from protobuf. A long one is measured first: parsed, it may be fifty times as large."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple, cast

from google.protobuf.message import DecodeError, Message

from numdeck import v1
from numdeck_service.api.limits import MAX_CALLS
from numdeck_service.api.requests import LazyList
from numdeck_service.budget import Budget
from numdeck_service.checks import LONGEST_LIST
from numdeck_service.errors import InvalidError

_MOST_ITEMS = 100_000
"""Messages, texts and lists in one call: several times what the limits on its fields allow."""
_SHORT_BYTES = 2 * _MOST_ITEMS
"""No request this short can hold more."""
_VARINT, LENGTH_DELIMITED, _FIXED_SIZES = 0, 2, {1: 8, 5: 4}


class _LongBatch(NamedTuple):
    """Stands in for a BatchRequest, and parses one call at a time."""

    calls: LazyList


def parse(sent: bytes, kind: type[Message], budget: Budget) -> Message:
    """Read a request, raising InvalidError for anything that is not one."""
    try:
        if len(sent) <= _SHORT_BYTES:
            return kind.FromString(sent)
        if kind is v1.BatchRequest:
            return cast(Message, _long_batch(sent, budget))
        if any(islice(_items(memoryview(sent), kind.DESCRIPTOR, budget), _MOST_ITEMS, None)):
            raise InvalidError("body", f"is too long: no list may pass {LONGEST_LIST:,} items")
        return kind.FromString(sent)
    except DecodeError:
        allowed = f"must be a {kind.DESCRIPTOR.full_name}, with text in UTF-8"
        raise InvalidError("body", allowed) from None


def _long_batch(sent: bytes, budget: Budget) -> _LongBatch:
    fields = _delimited_fields(memoryview(sent), budget)
    calls = (bytes(call) for number, call in fields if number == v1.BatchRequest.CALLS_FIELD_NUMBER)
    listed = list(islice(calls, MAX_CALLS + 1))
    if len(listed) > MAX_CALLS:
        raise InvalidError("calls", f"must hold 0 to {MAX_CALLS:,} items")
    return _LongBatch(LazyList(lambda call: parse(call, v1.Call, budget), listed))


def _items(sent: memoryview, descriptor: Any, budget: Budget) -> Iterator[bool]:
    """Yields once for each message, text and packed list, at any depth."""
    for number, payload in _delimited_fields(sent, budget):
        yield True
        field = descriptor.fields_by_number.get(number)
        if field and field.message_type:
            yield from _items(payload, field.message_type, budget)


def _delimited_fields(sent: memoryview, budget: Budget) -> Iterator[tuple[int, memoryview]]:
    """The number and bytes of each length-delimited field. Protobuf has no way to ask for these."""
    at = 0
    while at < len(sent):
        budget.check()
        tag, at = _varint(sent, at)
        wire_type = tag & 7
        if wire_type == _VARINT:
            _, at = _varint(sent, at)
        elif wire_type == LENGTH_DELIMITED:
            size, at = _varint(sent, at)
            yield tag >> 3, sent[at : at + size]
            at += size
        elif wire_type in _FIXED_SIZES:
            at += _FIXED_SIZES[wire_type]
        else:
            raise DecodeError
    if at > len(sent):
        raise DecodeError


def _varint(sent: memoryview, start: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    value = 0
    for place, byte in enumerate(sent[start : start + 10]):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return value, start + place + 1
    raise DecodeError
