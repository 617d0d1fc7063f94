"""The RPCs over REST."""

import math
from functools import partial

from numdeck_service.api import Rpc
from numdeck_service.api.codecs import JSON
from numdeck_service.errors import InvalidError
from numdeck_service.server.admission import Admission
from numdeck_service.server.http.bodies import read_body, until_hang_up
from numdeck_service.server.http.exchange import Exchange
from numdeck_service.server.http.replies import Reply

TIMEOUT_HEADER = "X-Request-Timeout"


async def answer(rpc: Rpc, admission: Admission, exchange: Exchange) -> Reply:
    if query := exchange.scope["query_string"].decode("latin-1"):
        raise InvalidError("query", "must be empty: fields go in the JSON body", query)
    time_left = _time_left(exchange.call.headers.get("x-request-timeout"))
    sent, budget = await read_body(exchange, admission, time_left)
    watch = partial(until_hang_up, exchange.receive)
    return Reply(await admission.answer(rpc, JSON, sent, budget, watch))


def _time_left(header: str | None) -> float:
    if header is None:
        return math.inf
    try:
        if (seconds := float(header)) > 0:
            return seconds
    except ValueError:
        pass
    raise InvalidError(TIMEOUT_HEADER, "must be a positive number of seconds", header)
