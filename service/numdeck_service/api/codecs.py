"""The two forms of a message: protobuf and JSON."""

from collections.abc import Callable
from typing import NamedTuple

import orjson
from google.protobuf.message import Message

from numdeck import v1
from numdeck_service.api import json_in, protobuf_in
from numdeck_service.api.json_out import to_json
from numdeck_service.budget import Budget


class Codec(NamedTuple):
    """Reads requests and writes responses, each within a budget."""

    read: Callable[[bytes, type[Message], Budget], Message]
    write: Callable[[Message, Budget], bytes]
    write_result: Callable[[str, Message, Budget], bytes]
    """Writes one result of a batch, from the name of its field and its message."""
    join_results: Callable[[list[bytes]], bytes]
    """Makes a BatchResponse of the written results."""


def _protobuf_result(key: str, outcome: Message, budget: Budget) -> bytes:
    """A response of one result. Joined end to end, such responses are one with all the results."""
    response = v1.BatchResponse()
    getattr(response.results.add(), key).CopyFrom(outcome)
    return response.SerializeToString()


def _json_result(key: str, outcome: Message, budget: Budget) -> bytes:
    name = v1.Result.DESCRIPTOR.fields_by_name[key].json_name
    return b'{"%b":%b}' % (name.encode(), to_json(outcome, budget))


def _json_batch(results: list[bytes]) -> bytes:
    return orjson.dumps({"results": list(map(orjson.Fragment, results))})


PROTOBUF = Codec(
    protobuf_in.parse,
    lambda message, budget: message.SerializeToString(),
    _protobuf_result,
    b"".join,
)
JSON = Codec(json_in.parse, to_json, _json_result, _json_batch)
