"""Sending requests that are already encoded, at as little cost as each transport allows.

Nothing here retries, since a retry would hide the very failures that a load test looks for.
"""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, Literal, Protocol

import grpc
import orjson
from google.protobuf.message import Message

from numdeck_service import network
from numdeck_service.api import rpc_for
from numdeck_service.api.json_out import to_dict, to_json
from numdeck_service.api.rpcs import RPCS
from numdeck_service.cli.connection import Access, ssl_context
from numdeck_service.cli.load.http_client import HttpClient

TransportName = Literal["grpc", "rest", "connect"]

OK = "OK"
Outcome = tuple[str, bytes]
"""A status by its gRPC name, and the response or else what went wrong."""

_MOST_CHANNELS = 16
# A connection for each channel, so that the calls spread over a server's workers.
_CHANNEL_OPTIONS = (("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0))


@dataclass(frozen=True)
class Target:
    """The server to load, and how to reach it."""

    transport: TransportName
    host: str
    port: int
    access: Access = field(default_factory=Access)

    @property
    def address(self) -> str:
        return network.address(self.host, self.port)


class Transport(Protocol):
    """A way to send requests. Each is encoded once, before the clock starts."""

    def encode(self, request: Message) -> Any: ...
    def decode(self, request: Message, response: bytes) -> Any: ...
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

    def decode(self, request: Message, response: bytes) -> Any:
        return _from_protobuf(request, response)

    async def send(self, encoded: tuple[str, bytes]) -> Outcome:
        stub = next(self._stubs[encoded[0]])
        try:
            return OK, await stub(encoded[1], timeout=self._timeout, metadata=self._metadata)
        except grpc.aio.AioRpcError as error:
            return error.code().name, (error.details() or "").encode()

    async def close(self) -> None:
        for channel in self._channels:
            await channel.close()


class _Http(ABC):
    """What REST and Connect share."""

    def __init__(self, target: Target, concurrency: int, timeout: float) -> None:
        self._target, self._timeout = target, timeout
        tls = ssl_context(target.access.tls) if target.access.tls else None
        self._client = HttpClient(target.host, target.port, tls)

    async def send(self, encoded: bytes) -> Outcome:
        try:
            async with asyncio.timeout(self._timeout):
                code, body = await self._client.exchange(encoded)
        except TimeoutError:
            return "DEADLINE_EXCEEDED", b"no response came in time"
        except OSError as error:
            return "UNAVAILABLE", str(error).encode()
        if code == 200:
            return OK, body
        try:
            status, message = self._read_error(orjson.loads(body))
            return grpc.StatusCode[status].name, str(message).encode()
        except (ValueError, LookupError, TypeError, AttributeError):  # a balancer's own page
            return f"HTTP_{code}", body

    async def close(self) -> None:
        self._client.close()

    def _request(self, route: str, headers: list[str], body: bytes) -> bytes:
        key = self._target.access.api_key
        lines = [
            f"{route} HTTP/1.1",
            f"Host: {self._target.address}",
            *headers,
            f"Content-Length: {len(body)}",
            *([f"Authorization: Bearer {key}"] if key else []),
        ]
        return "\r\n".join(lines).encode() + b"\r\n\r\n" + body

    @abstractmethod
    def _read_error(self, body: Any) -> tuple[str, object]:
        """The status, by its gRPC name, and the message of an error's JSON."""


class Rest(_Http):
    """REST, with JSON."""

    def encode(self, request: Message) -> bytes:
        rpc, headers = rpc_for(request), ["Content-Type: application/json"]
        return self._request(f"{rpc.verb} {rpc.path}", headers, to_json(request))

    def decode(self, request: Message, response: bytes) -> Any:
        return orjson.loads(response)

    def _read_error(self, body: Any) -> tuple[str, object]:
        return body["error"]["status"], body["error"]["message"]


class Connect(_Http):
    """Connect's unary calls, with protobuf."""

    def encode(self, request: Message) -> bytes:
        headers = [
            "Content-Type: application/proto",
            "Connect-Protocol-Version: 1",
            f"Connect-Timeout-Ms: {math.ceil(1000 * self._timeout)}",
        ]
        route = f"POST {rpc_for(request).grpc_path}"
        return self._request(route, headers, request.SerializeToString())

    def decode(self, request: Message, response: bytes) -> Any:
        return _from_protobuf(request, response)

    def _read_error(self, body: Any) -> tuple[str, object]:
        return body["code"].upper().replace("CANCELED", "CANCELLED"), body.get("message", "")


TRANSPORTS: dict[str, Callable[[Target, int, float], Transport]] = {
    "grpc": Grpc,
    "rest": Rest,
    "connect": Connect,
}


def _from_protobuf(request: Message, response: bytes) -> Any:
    return to_dict(rpc_for(request).response_type.FromString(response))
