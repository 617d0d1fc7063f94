"""Batch: many calls under one budget, each failing alone."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NoReturn, Protocol

from google.protobuf.message import Message
from grpc import StatusCode

from numdeck import v1
from numdeck_service.api.codecs import PROTOBUF
from numdeck_service.api.context import Context
from numdeck_service.api.errors import CallError
from numdeck_service.api.limits import MAX_CALLS, MAX_JSON_BYTES, MAX_MESSAGE_BYTES
from numdeck_service.api.requests import LazyList
from numdeck_service.budget import UNLIMITED
from numdeck_service.checks import check_list
from numdeck_service.errors import GameError, InvalidError
from numdeck_service.numbers_game.limits import MAX_RESULTS, check_results

_KEYS = ", ".join(field.json_name for field in v1.Call.DESCRIPTOR.fields)
_BYTES_KEPT_FOR_A_RESULT = 128
"""Room for a result's framing, or for the error that stands in for one too large."""
_TOO_LARGE = CallError.too_large("response").as_result()
_TOO_LARGE_AS_JSON = CallError.too_large("response's JSON", MAX_JSON_BYTES).as_result()


class Batchable(Protocol):
    """What a batch needs of a row of the table of RPCs."""

    @property
    def handler(self) -> Callable[[Any, Context], Message | bytes]: ...
    @property
    def results(self) -> Callable[[Any], int]: ...


def batch(request: v1.BatchRequest, context: Context, rpcs: Mapping[str, Batchable]) -> bytes:
    """The response, written result by result, so that the budget covers the writing as well."""
    check_list("calls", range(len(request.calls)), 0, MAX_CALLS)
    # A long batch parses each call only as it is read, so its calls are never listed.
    is_long = isinstance(request.calls, LazyList)
    calls = LazyList(_unpack, request.calls) if is_long else [*map(_unpack, request.calls)]
    asked = [rpcs[key].results(inner) for key, inner in calls if key]
    # A call that is past the limit by itself fails by itself.
    check_results("calls", sum(count for count in asked if count <= MAX_RESULTS))

    # A result is measured as protobuf, whatever form it is sent in.
    as_result, in_protobuf = context.codec.write_result, replace(context, codec=PROTOBUF)
    kept = _BYTES_KEPT_FOR_A_RESULT * len(calls)
    room, json_room = MAX_MESSAGE_BYTES - kept, MAX_JSON_BYTES - 2 * kept

    budget, unanswered = context.budget, iter(calls)

    def answer_next() -> tuple[bytes, int]:
        budget.check()
        key, inner = next(unanswered)
        outcome = rpcs[key].handler(inner, in_protobuf) if key else _refuse_empty()
        encoded = outcome if isinstance(outcome, bytes) else outcome.SerializeToString()
        size = len(encoded)
        return as_result(key, encoded, budget) if size <= room else b"", size

    def failure(error: v1.Error) -> bytes:
        return as_result("error", error.SerializeToString(), UNLIMITED)

    results = []
    for _ in range(len(calls)):
        try:
            result, size = answer_next()
        except (CallError, GameError) as cause:
            error = budget.explain(cause)
            if error.code is StatusCode.CANCELLED:  # nobody is left to read the results
                raise error from None
            outcome = error.as_result()
            result, size = failure(outcome), outcome.ByteSize()
        if size > room:
            result = failure(_TOO_LARGE)
        elif len(result) > json_room:
            result = failure(_TOO_LARGE_AS_JSON)
        else:
            room, json_room = room - size, json_room - len(result)
        results.append(result)
    return context.codec.join_results(results)


def _unpack(call: v1.Call) -> tuple[str, Message]:
    key = call.WhichOneof("request")
    return (key, getattr(call, key)) if key else ("", call)


def _refuse_empty() -> NoReturn:
    raise InvalidError("calls", f"must each hold one of {_KEYS}")
