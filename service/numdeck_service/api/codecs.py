"""The two forms of a message: protobuf and JSON."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import orjson
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from numdeck import v1
from numdeck_service.api import json_in, json_out, protobuf_in
from numdeck_service.budget import Budget


class Codec(NamedTuple):
    """Reads requests and writes responses, each within a budget."""

    read: Callable[[bytes, type[Message], Budget], Message]
    write: Callable[[Message, Budget], bytes]
    from_protobuf: Callable[[bytes, Descriptor, Budget], bytes]
    """Writes a message that is already serialized."""
    write_result: Callable[[str, bytes, Budget], bytes]
    """Makes one result of a batch, from the name of its field and its serialized message."""
    join_results: Callable[[list[bytes]], bytes]
    """Makes a BatchResponse of the written results."""


def _protobuf_result(key: str, encoded: bytes, budget: Budget) -> bytes:
    """A response of one result. Joined end to end, such responses are one with all the results."""
    return _result_prefix(key, len(encoded)) + encoded


@lru_cache(maxsize=1024)
def _result_prefix(key: str, size: int) -> bytes:
    inner = _field_prefix(v1.Result.DESCRIPTOR.fields_by_name[key].number, size)
    return _field_prefix(v1.BatchResponse.RESULTS_FIELD_NUMBER, len(inner) + size) + inner


def _field_prefix(number: int, size: int) -> bytes:
    """What comes before a message of this size in a field: two varints, its tag and its length."""
    prefix = bytearray()
    for value in (number << 3 | protobuf_in.LENGTH_DELIMITED, size):
        while value >= 0x80:
            prefix.append(value & 0x7F | 0x80)
            value >>= 7
        prefix.append(value)
    return bytes(prefix)


def _json_result(key: str, encoded: bytes, budget: Budget) -> bytes:
    field: Any = v1.Result.DESCRIPTOR.fields_by_name[key]
    written = json_out.from_protobuf(encoded, field.message_type, budget)
    return b'{"%b":%b}' % (field.json_name.encode(), written)


def _json_batch(results: list[bytes]) -> bytes:
    return orjson.dumps({"results": list(map(orjson.Fragment, results))})


PROTOBUF = Codec(
    protobuf_in.parse,
    lambda message, budget: message.SerializeToString(),
    lambda encoded, descriptor, budget: encoded,
    _protobuf_result,
    b"".join,
)
JSON = Codec(json_in.parse, json_out.to_json, json_out.from_protobuf, _json_result, _json_batch)
