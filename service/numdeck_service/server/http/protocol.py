"""What REST, Connect and gRPC-Web share: the course of one RPC on the HTTP port."""

import asyncio
import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache, partial
from typing import ClassVar

from grpc import StatusCode

from numdeck_service.api import CallError, Rpc
from numdeck_service.api.codecs import Codec
from numdeck_service.api.errors import RETRY_DELAY, Reason
from numdeck_service.errors import InvalidError
from numdeck_service.server.http.bodies import (
    ENCODINGS,
    UnknownEncodingError,
    inflate,
    read_body,
    until_hang_up,
)
from numdeck_service.server.http.exchange import Exchange
from numdeck_service.server.http.replies import Header, Reply
from numdeck_service.server.telemetry.record import CallRecord, Headers

LONGEST_UNCOMPRESSED = 16 * 1024
"""About what TCP sends before it waits for an answer, so that compressing less saves no time."""
_GZIP = 16 + zlib.MAX_WBITS


@dataclass(frozen=True, eq=False)
class RpcProtocol(ABC):
    """One way to carry a call over HTTP: its deadline, its framing and its errors."""

    transport: ClassVar[str]
    """Its name in the metrics and the log."""
    encodings_header: ClassVar[bytes] = b"accept-encoding"
    codec: Codec
    media_type: bytes

    @abstractmethod
    def time_left(self, headers: Headers) -> float:
        """The seconds until the caller's deadline. Raises InvalidError for a wrong header."""

    def unwrap(self, body: bytes, headers: Headers) -> tuple[bytes, str]:
        """The request within a body, and the encoding that it is still compressed with, if any."""
        return body, ""

    def reply(self, response: bytes) -> Reply:
        return Reply(response, 200, self.media_type)

    def may_compress(self, headers: Headers) -> bool:
        return False

    def compressed_reply(self, response: bytes, headers: Headers) -> Reply:
        body = gzip(self.reply(response).body)
        return Reply(body, 200, self.media_type, ((b"content-encoding", b"gzip"),))

    def code_of(self, error: CallError) -> StatusCode:
        """As in gRPC, a method or a compression that the server lacks is UNIMPLEMENTED."""
        is_lacking = error.reason == Reason.ERROR_REASON_NO_SUCH_ROUTE or isinstance(
            error.fault, UnknownEncodingError
        )
        return StatusCode.UNIMPLEMENTED if is_lacking else error.code

    @abstractmethod
    def error_reply(self, error: CallError, status: int, headers: tuple[Header, ...]) -> Reply:
        """An error in this protocol's form. Unless it is 0, `status` is the HTTP status."""

    def fail(
        self, call: CallRecord, cause: Exception, status: int = 0, headers: tuple[Header, ...] = ()
    ) -> Reply:
        """Note why a call failed, and give its reply."""
        error = call.fail(cause)
        if error.is_overload:
            return _overload_reply(self, error.message, status, headers)
        error.code = self.code_of(error)
        call.status = error.code.name
        if error.code is StatusCode.UNAUTHENTICATED:
            headers += ((b"www-authenticate", b"Bearer"),)
        if isinstance(cause, UnknownEncodingError):
            headers += ((self.encodings_header, b", ".join(ENCODINGS)),)
        return self.error_reply(error, status, headers)

    async def answer(self, rpc: Rpc, exchange: Exchange) -> Reply:
        headers, admission = exchange.call.headers, exchange.admission
        if query := exchange.scope["query_string"]:
            form = "JSON body" if self.media_type.endswith(b"json") else "body"
            allowed = f"must be empty: fields go in the {form}"
            raise InvalidError("query", allowed, query.decode("latin-1"))
        body, budget = await read_body(exchange, self.time_left(headers))
        sent, encoding = self.unwrap(body, headers)
        del body  # or a framed request would be held twice
        if encoding:
            sent = await inflate(sent, encoding, exchange, budget)
        response = await admission.run(
            partial(admission.service.answer, rpc, self.codec, sent, budget),
            budget,
            len(sent) > rpc.longest_light,
            len(sent),
            partial(until_hang_up, exchange.receive),
        )
        if len(response) <= LONGEST_UNCOMPRESSED or not self.may_compress(headers):
            return self.reply(response)
        exchange.hold(len(sent) + len(response))
        return await asyncio.to_thread(self.compressed_reply, response, headers)


@cache
def _overload_reply(
    protocol: RpcProtocol, message: str, status: int, headers: tuple[Header, ...]
) -> Reply:
    """Made once, since in a flood each refusal is paid for with answers."""
    error = CallError(Reason.ERROR_REASON_OVERLOADED, message)
    retry_after = b"retry-after", b"%d" % RETRY_DELAY.seconds
    return protocol.error_reply(error, status, (*headers, retry_after))


def lists_gzip(accepted: bytes) -> bool:
    """Whether a list of encodings has gzip. One with a weight is passed over, which is allowed."""
    return b"gzip" in accepted.lower().replace(b" ", b"").split(b",")


def gzip(plain: bytes) -> bytes:
    return zlib.compress(plain, zlib.Z_BEST_SPEED, _GZIP)
