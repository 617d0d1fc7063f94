"""Reading a request's body, and noticing afterwards that its caller has gone."""

import asyncio
import math
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from starlette.types import Receive

from numdeck_service.api import CallError
from numdeck_service.api.budgets import CallBudget
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.errors import InvalidError
from numdeck_service.server.admission.memory import UNCOUNTED_BYTES
from numdeck_service.server.http.exchange import Exchange, HeaderError

ENCODINGS = (b"gzip", b"deflate")
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


class UnknownEncodingError(HeaderError):
    """A body is compressed in a way that the server cannot read."""


async def read_body(exchange: Exchange, time_left: float = math.inf) -> tuple[bytes, CallBudget]:
    """The body, and a budget that runs from its arrival. It is refused once it passes a limit."""
    call = exchange.call
    headers = call.headers
    if float(headers.get(b"content-length", 0)) > MAX_MESSAGE_BYTES:  # int() refuses long texts
        raise CallError.too_large("request")
    encoding = check_encoding("Content-Encoding", headers.get(b"content-encoding", b""))
    parts, size, has_more = [], 0, True
    while has_more:
        event = await exchange.receive()
        if event["type"] == "http.disconnect":
            raise CallError.cancelled()
        parts.append(event["body"])
        if (size := size + len(event["body"])) > UNCOUNTED_BYTES:
            _reserve(exchange, size)
        has_more = event["more_body"]
    budget = CallBudget(exchange.admission.service.work_seconds, time_left, call.caller)
    body = b"".join(parts)
    if not (encoding and body):
        return body, budget
    return await inflate(body, encoding, exchange, budget), budget


def check_encoding(header: str, encoding: bytes) -> str:
    """The compression that a header names, or "" for none. Raises UnknownEncodingError."""
    if (encoding := encoding.lower()) in (b"", b"identity"):
        return ""
    if encoding not in ENCODINGS:
        raise UnknownEncodingError(header, "must be gzip or deflate", encoding)
    return encoding.decode()


async def inflate(body: bytes, encoding: str, exchange: Exchange, budget: CallBudget) -> bytes:
    """Decompress a request, in a turn of its own and within the limit on its size."""

    def work() -> bytes:
        if not budget.seconds_left:
            raise budget.error()
        inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
        with suppress(zlib.error):
            inflated = inflater.decompress(body, MAX_MESSAGE_BYTES + 1)
            _reserve(exchange, len(inflated))
            if inflater.eof and not inflater.unused_data:
                return inflated
        raise InvalidError("body", f"must be one whole {encoding} stream")

    with budget.turn():
        return await exchange.admission.run(work, budget)


def _reserve(exchange: Exchange, size: int) -> None:
    if size > MAX_MESSAGE_BYTES:
        raise CallError.too_large("request")
    exchange.hold(size)


@asynccontextmanager
async def until_hang_up(receive: Receive) -> AsyncIterator[None]:
    """Cancel the block if the caller goes. The body must have been read."""

    async def watch() -> None:
        await receive()
        cancellation.reschedule(0)

    try:
        async with asyncio.timeout(None) as cancellation:
            watching = asyncio.create_task(watch())
            try:
                yield
            finally:
                watching.cancel()
    except TimeoutError:
        if cancellation.expired():
            raise CallError.cancelled() from None
        raise
