"""Accepting HTTP connections, up to a limit."""

import asyncio
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numdeck_service.server.http.connection import IS_SPARE, Connection
from numdeck_service.server.open_files import ConnectionLimits

_ACCEPTED_AT_ONCE = 1024
_SPARE_SECONDS = 0.05
"""A spare connection has this long to make its request before another may take its place."""
_RETRY_SECONDS = 0.1
_RECEIVE_BUFFER = 96 * 1024
"""Left to grow, it would let each upload fill one turn of the loop with megabytes."""


class Listener:
    """Takes the place of Uvicorn's listening, in which three things go wrong.

    Uvloop accepts one connection in each turn of the loop, so that in a flood a health probe waits
    for many seconds. Nothing limits the connections that say nothing, or never finish with TLS.
    And `limit_concurrency` refuses health too.
    """

    def __init__(
        self,
        listening: socket.socket,
        connect: Callable[[socket.socket, dict[str, Any]], Connection],
        tls: ssl.SSLContext | None,
        limits: ConnectionLimits,
        timeout: float,
    ) -> None:
        self._listening, self._connect, self._limits = listening, connect, limits
        self._tls: dict[str, Any] = {"ssl": tls, "ssl_handshake_timeout": timeout} if tls else {}
        self._held: dict[asyncio.Task[None], float] = {}
        self._spare: dict[asyncio.Task[None], float] = {}
        self._is_closed = False

    async def accept(self) -> None:
        """Accept connections until this is cancelled, and then stop listening."""
        self._listening.setblocking(False)
        self._listening.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        try:
            while True:
                try:
                    await self._accept_the_waiting()
                except OSError:  # no file can be opened, or the client has gone already
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._is_closed = True
            self._listening.close()

    async def _accept_the_waiting(self) -> None:
        accepted, _ = await asyncio.get_running_loop().sock_accept(self._listening)
        await self._take(accepted)
        with suppress(BlockingIOError):
            for _ in range(_ACCEPTED_AT_ONCE):
                await self._take(self._listening.accept()[0])
        await asyncio.sleep(0)

    async def _take(self, accepted: socket.socket) -> None:
        is_spare = len(self._held) >= self._limits.http
        tasks = self._spare if is_spare else self._held
        task = asyncio.create_task(self._hold(accepted, {IS_SPARE: True} if is_spare else {}))
        tasks[task] = time.monotonic()
        task.add_done_callback(tasks.pop)
        if len(self._spare) >= self._limits.spare:
            oldest, since = next(iter(self._spare.items()))
            await asyncio.wait([oldest], timeout=since + _SPARE_SECONDS - time.monotonic())
            oldest.cancel()
            await asyncio.wait([oldest])

    async def _hold(self, accepted: socket.socket, state: dict[str, Any]) -> None:
        """Lasts as long as the connection. Cancelling it drops the connection."""
        loop, connection = asyncio.get_running_loop(), self._connect(accepted, state)
        with suppress(OSError):  # a failed handshake
            transport, _ = await loop.connect_accepted_socket(
                lambda: connection, accepted, **self._tls
            )
            if self._is_closed:  # too late for Uvicorn to have told it
                connection.shutdown()
            try:
                await connection.lost.wait()
            except asyncio.CancelledError:
                transport.abort()
                raise
