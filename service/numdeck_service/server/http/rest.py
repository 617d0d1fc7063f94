"""The RPCs over REST."""

import asyncio
import math
import time

from starlette.types import Receive, Scope

from numdeck_service.api import CallError, Rpc
from numdeck_service.api.json_in import parse
from numdeck_service.api.json_out import to_json
from numdeck_service.errors import InvalidError
from numdeck_service.server.admission import Admission, IsWanted
from numdeck_service.server.http.bodies import SHORT_BODY, Body, Room
from numdeck_service.server.http.replies import Reply
from numdeck_service.server.telemetry.calls import CallRecord

TIMEOUT_HEADER = "X-Request-Timeout"
BACKLOGGED_SINCE = "backlogged_since"
"""In the state of a request that arrived behind many others."""
_BACKLOG_SECONDS = 0.25


async def answer(
    rpc: Rpc, admission: Admission, room: Room, call: CallRecord, scope: Scope, receive: Receive
) -> Reply:
    if time.monotonic() - scope["state"].get(BACKLOGGED_SINCE, math.inf) > _BACKLOG_SECONDS:
        raise CallError.overloaded()
    if scope["query_string"]:
        query = scope["query_string"].decode("latin-1")
        raise InvalidError("query", "must be empty: fields go in the JSON body", query)
    time_left = _time_left(call.headers.get("x-request-timeout"))
    with Body(room) as body:
        sent = await body.read(call.headers, receive)
        return await _run(rpc, admission, sent, time_left, receive)


async def _run(
    rpc: Rpc, admission: Admission, body: bytes, time_left: float, receive: Receive
) -> Reply:
    """Light calls are answered on the event loop. Heavy ones leave it, JSON and all."""
    service = admission.service
    request = None
    if len(body) <= SHORT_BODY:
        request = parse(body, rpc.request_type)
        if not service.is_heavy(rpc, request):
            return Reply(to_json(service.call(rpc, request, time_left)))

    def work(time_left: float, is_wanted: IsWanted) -> Reply:
        parsed = parse(body, rpc.request_type) if request is None else request
        return Reply(to_json(service.call(rpc, parsed, time_left, is_wanted)))

    # With the body read, all that is left to receive is the caller's hanging up.
    hang_up = asyncio.ensure_future(receive())
    try:
        turn = admission.submit(work, time_left, lambda: not hang_up.done())
        reply: Reply = await asyncio.wrap_future(turn)
        return reply
    finally:
        hang_up.cancel()


def _time_left(header: str | None) -> float:
    if header is None:
        return math.inf
    try:
        if (seconds := float(header)) > 0:
            return seconds
    except ValueError:
        pass
    raise InvalidError(TIMEOUT_HEADER, "must be a positive number of seconds", header)
