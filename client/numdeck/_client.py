"""Channels, deadlines and retries. The methods themselves are in `_methods`."""

from __future__ import annotations

import asyncio
import math
import random
import time
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import grpc
from google.protobuf.message import Message

from numdeck._errors import NumdeckError, translate
from numdeck._methods import AsyncMethods, Methods
from numdeck.v1.service_pb2_grpc import ScoringServiceStub

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 1.0
_LONGEST_TIMEOUT = 1e8  # far past this, gRPC's deadline overflows into the past
# When a replica dies part-way through a response, a proxy can pass that on as any of these.
_TRANSIENT_CODES = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.UNKNOWN, grpc.StatusCode.INTERNAL)
_CHANNEL_OPTIONS = (
    # A connection of its own, so that several clients spread over a server's workers.
    ("grpc.use_local_subchannel_pool", 1),
    # Where a name has several addresses, as a headless service has, take them in turn.
    ("grpc.lb_policy_name", "round_robin"),
    # Notice a restarted server within the span of the retries.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
)


@dataclass(frozen=True)
class Tls:
    """PEM files for an encrypted connection. With none, the public authorities are trusted."""

    ca: str | PathLike[str] | None = None
    """The authority that signed the server's certificate."""
    cert: str | PathLike[str] | None = None
    """This client's certificate, for a server that asks for one."""
    key: str | PathLike[str] | None = None
    """That certificate's private key."""

    def credentials(self) -> grpc.ChannelCredentials:
        if (self.cert is None) != (self.key is None):
            raise ValueError("a client certificate and its key must be given together")
        ca, key, cert = (
            Path(p).read_bytes() if p else None for p in (self.ca, self.key, self.cert)
        )
        return grpc.ssl_channel_credentials(ca, key, cert)


def _is_transient(error: NumdeckError) -> bool:
    """Whether the same call may succeed if it is tried again."""
    if error.reason:
        return error.retry_after is not None
    # A stopping server cancels the calls that it has not begun.
    return error.code is grpc.StatusCode.CANCELLED or error.code in _TRANSIENT_CODES


class _Attempts:
    """One call's deadline, shared by all its tries."""

    def __init__(self, timeout: float, retries: int) -> None:
        self._deadline = time.monotonic() + min(timeout, _LONGEST_TIMEOUT)
        self._retries = retries
        self._pause = _FIRST_PAUSE

    @property
    def time_left(self) -> float:
        return self._deadline - time.monotonic()

    def pause_after(self, failure: grpc.RpcError, is_closed: bool) -> float:
        """The seconds to wait before the next try. Raises the failure if there is to be none."""
        error = translate(failure)
        pause = (error.retry_after or self._pause) * random.uniform(1, 1.5)
        if is_closed or not _is_transient(error) or self._retries <= 0 or pause >= self.time_left:
            raise error from None
        self._retries -= 1
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        return pause


def _header(name: str, value: str) -> tuple[str, str]:
    if not (value.isascii() and value.isprintable()):
        raise ValueError(f"the value for {name} must be printable ASCII")
    return name, value


class _Connection:
    _grpc: Any
    """The module that makes channels: grpc or grpc.aio."""

    def __init__(
        self,
        address: str = "localhost:50051",
        *,
        api_key: str | None = None,
        tls: Tls | bool = False,
        timeout: float | None = 15.0,
        retries: int = 6,
    ) -> None:
        """Connect to `address`, a host and port, when the first call is made.

        `timeout` is the seconds that a call may take, retries included. A call is tried again,
        up to `retries` times, while the server is unavailable, breaks off or is busy.
        """
        if tls:
            credentials = (Tls() if tls is True else tls).credentials()
            self._channel = self._grpc.secure_channel(address, credentials, _CHANNEL_OPTIONS)
        else:
            self._channel = self._grpc.insecure_channel(address, _CHANNEL_OPTIONS)
        self._stub = ScoringServiceStub(self._channel)  # type: ignore[no-untyped-call]
        self._metadata = (_header("authorization", f"Bearer {api_key.strip()}"),) if api_key else ()
        self._timeout = math.inf if timeout is None else timeout
        self._retries = retries
        self._is_closed = False

    def _prepare(
        self, request: Message, timeout: float | None, request_id: str | None
    ) -> tuple[Any, tuple[tuple[str, str], ...], _Attempts]:
        rpc = getattr(self._stub, request.DESCRIPTOR.name.removesuffix("Request"))
        metadata = (
            (*self._metadata, _header("x-request-id", request_id)) if request_id else self._metadata
        )
        return (
            rpc,
            metadata,
            _Attempts(self._timeout if timeout is None else timeout, self._retries),
        )


class Client(_Connection, Methods):
    """Calls a numdeck server. One client may be shared by threads."""

    _grpc = grpc

    def call(
        self, request: Message, *, timeout: float | None = None, request_id: str | None = None
    ) -> Any:
        """Send any request of `numdeck.v1` to its RPC."""
        rpc, metadata, attempts = self._prepare(request, timeout, request_id)
        while True:
            try:
                return rpc(request, timeout=attempts.time_left, metadata=metadata)
            except grpc.RpcError as failure:
                time.sleep(attempts.pause_after(failure, self._is_closed))

    def close(self) -> None:
        self._is_closed = True
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(_Connection, AsyncMethods):
    """`Client` for asyncio. Make it inside the event loop that will use it."""

    _grpc = grpc.aio

    async def call(
        self, request: Message, *, timeout: float | None = None, request_id: str | None = None
    ) -> Any:
        """Send any request of `numdeck.v1` to its RPC."""
        rpc, metadata, attempts = self._prepare(request, timeout, request_id)
        while True:
            try:
                return await rpc(request, timeout=attempts.time_left, metadata=metadata)
            except grpc.RpcError as failure:
                await asyncio.sleep(attempts.pause_after(failure, self._is_closed))

    async def close(self) -> None:
        self._is_closed = True
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
