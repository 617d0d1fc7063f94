"""Batch: many calls under one budget, each failing alone."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from google.protobuf.message import Message
from grpc import StatusCode

from numdeck import v1
from numdeck_service.api.context import Context
from numdeck_service.api.errors import CallError
from numdeck_service.api.limits import MAX_CALLS, MAX_MESSAGE_BYTES
from numdeck_service.checks import check_list
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game.limits import MAX_RESULTS, check_results

_KEYS = ", ".join(field.json_name for field in v1.Call.DESCRIPTOR.fields)
_BYTES_KEPT_FOR_A_RESULT = 128
"""Room for a result's framing, or for the error that stands in for one too large."""


class Batchable(Protocol):
    """What a batch needs of a row of the table of RPCs."""

    @property
    def handler(self) -> Callable[[Any, Context], Message]: ...
    @property
    def results(self) -> Callable[[Any], int]: ...


def batch(
    request: v1.BatchRequest, context: Context, rpcs: Mapping[str, Batchable]
) -> v1.BatchResponse:
    calls = [_unpack(call) for call in check_list("calls", request.calls, 0, MAX_CALLS)]
    asked = [rpcs[key].results(inner) for key, inner in calls if key]
    # A call that is past the limit by itself fails by itself.
    check_results("calls", sum(count for count in asked if count <= MAX_RESULTS))

    response = v1.BatchResponse()
    room = MAX_MESSAGE_BYTES - _BYTES_KEPT_FOR_A_RESULT * len(calls)
    for key, inner in calls:
        try:
            outcome = context.run(rpcs[key].handler if key else _refuse_empty, inner)
        except CallError as error:
            if error.code is StatusCode.CANCELLED:  # nobody is left to read the results
                raise
            key, outcome = "error", error.as_result()
        size = outcome.ByteSize()
        if size > room:
            key, outcome = "error", CallError.too_large("response").as_result()
        else:
            room -= size
        getattr(response.results.add(), key).CopyFrom(outcome)
    return response


def _unpack(call: v1.Call) -> tuple[str, Message]:
    key = call.WhichOneof("request")
    return (key, getattr(call, key)) if key else ("", call)


def _refuse_empty(call: Message, context: Context) -> Message:
    raise InvalidError("calls", f"must each hold one of {_KEYS}")
