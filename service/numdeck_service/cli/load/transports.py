"""Sending requests that are already encoded, at as little cost as each transport allows.

Nothing here retries, since a retry would hide the very failures that a load test looks for.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, Literal, Protocol, cast

import grpc
import httptools
import orjson
from google.protobuf.message import Message

from numdeck_service import network
from numdeck_service.api import rpc_for
from numdeck_service.api.json_out import to_dict, to_json
from numdeck_service.api.rpcs import RPCS
from numdeck_service.cli.connection import Access, ssl_context

OK = "OK"
Outcome = tuple[str, bytes]
"""A status by its gRPC name, and the response or else what went wrong."""

_MOST_CHANNELS = 16
# A connection for each channel, so that the calls spread over a server's workers.
_CHANNEL_OPTIONS = (("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0))


@dataclass(frozen=True)
class Target:
    """The server to load, and how to reach it."""

    transport: Literal["grpc", "rest"]
    host: str
    port: int
    access: Access = field(default_factory=Access)

    @property
    def address(self) -> str:
        return network.address(self.host, self.port)


class Transport(Protocol):
    """A way to send requests. Each is encoded once, before the clock starts."""

    def encode(self, request: Message) -> Any: ...
    def decode(self, request: Message, response: bytes) -> object: ...
    async def send(self, encoded: Any) -> Outcome: ...
    async def close(self) -> None: ...


class Grpc:
    """gRPC, over several channels."""

    def __init__(self, target: Target, concurrency: int, timeout: float) -> None:
        key, tls = target.access.api_key, target.access.tls
        self._channels = [
            grpc.aio.secure_channel(target.address, tls.credentials(), _CHANNEL_OPTIONS)
            if tls
            else grpc.aio.insecure_channel(target.address, _CHANNEL_OPTIONS)
            for _ in range(min(concurrency, _MOST_CHANNELS))
        ]
        self._stubs: dict[str, Any] = {
            rpc.name: cycle([c.unary_unary(rpc.grpc_path) for c in self._channels]) for rpc in RPCS
        }
        self._metadata = (("authorization", f"Bearer {key}"),) if key else None
        self._timeout = timeout

    def encode(self, request: Message) -> tuple[str, bytes]:
        return rpc_for(request).name, request.SerializeToString()

    def decode(self, request: Message, response: bytes) -> object:
        return to_dict(rpc_for(request).response_type.FromString(response))

    async def send(self, encoded: tuple[str, bytes]) -> Outcome:
        stub = next(self._stubs[encoded[0]])
        try:
            return OK, await stub(encoded[1], timeout=self._timeout, metadata=self._metadata)
        except grpc.aio.AioRpcError as error:
            return error.code().name, (error.details() or "").encode()

    async def close(self) -> None:
        for channel in self._channels:
            await channel.close()


class Rest:
    """HTTP/1.1 with a kept connection for each call in flight.

    A general client would cost several times what the server does, and so measure itself.
    """

    def __init__(self, target: Target, concurrency: int, timeout: float) -> None:
        self._target, self._timeout = target, timeout
        self._tls = ssl_context(target.access.tls) if target.access.tls else None
        self._idle: list[_Connection] = []

    def encode(self, request: Message) -> bytes:
        rpc, body, key = rpc_for(request), to_json(request), self._target.access.api_key
        lines = [
            f"{rpc.verb} {rpc.path} HTTP/1.1",
            f"Host: {self._target.address}",
            "Content-Type: application/json",
            f"Content-Length: {len(body)}",
            *([f"Authorization: Bearer {key}"] if key else []),
        ]
        return "\r\n".join(lines).encode() + b"\r\n\r\n" + body

    def decode(self, request: Message, response: bytes) -> object:
        return orjson.loads(response)

    async def send(self, encoded: bytes) -> Outcome:
        while self._idle and self._idle[-1].transport.is_closing():
            self._idle.pop()
        connection = None
        try:
            async with asyncio.timeout(self._timeout):
                connection = self._idle.pop() if self._idle else await self._connect()
                code, body = await connection.exchange(encoded)
            self._idle.append(connection)
            connection = None
        except TimeoutError:
            return "DEADLINE_EXCEEDED", b"no response came in time"
        except OSError as error:
            return "UNAVAILABLE", str(error).encode()
        finally:
            if connection:  # its response may yet come, and must not be taken for the next one's
                connection.transport.abort()
        return (OK, body) if code == 200 else _refusal(code, body)

    async def close(self) -> None:
        for connection in self._idle:
            connection.transport.abort()

    async def _connect(self) -> "_Connection":
        _, connection = await asyncio.get_running_loop().create_connection(
            _Connection, self._target.host, self._target.port, ssl=self._tls
        )
        return connection


TRANSPORTS: dict[str, Callable[[Target, int, float], Transport]] = {"grpc": Grpc, "rest": Rest}


class _Connection(asyncio.Protocol):
    """One HTTP connection, with one request in flight."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._body: list[bytes] = []
        self._response: asyncio.Future[tuple[int, bytes]] | None = None

    def exchange(self, request: bytes) -> asyncio.Future[tuple[int, bytes]]:
        self._response = asyncio.get_running_loop().create_future()
        if self.transport.is_closing():
            self.connection_lost(None)
        else:
            self.transport.write(request)
        return self._response

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserError:
            self.connection_lost(ConnectionError("the response is not HTTP/1.1"))
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._response and not self._response.done():
            self._response.set_exception(ConnectionError(exc or "the connection was closed"))

    def on_body(self, part: bytes) -> None:
        self._body.append(part)

    def on_message_complete(self) -> None:
        if self._response and not self._response.done():
            self._response.set_result((self._parser.get_status_code(), b"".join(self._body)))
        self._body.clear()
        if not self._parser.should_keep_alive():
            self.transport.close()


def _refusal(code: int, body: bytes) -> Outcome:
    try:
        error = orjson.loads(body)["error"]
        return grpc.StatusCode[error["status"]].name, str(error["message"]).encode()
    except (ValueError, LookupError, TypeError):  # a balancer's own page, perhaps
        return f"HTTP_{code}", body
