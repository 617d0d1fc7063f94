"""Accepting HTTP connections, and dropping those that keep the server waiting."""

import asyncio
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from heapq import nsmallest

from numdeck_service.server.http.connection import Connection

_ACCEPTED_AT_ONCE = 256
_LEAST_WAIT = 0.05
"""A client has this long to send its request before another may take its place."""
_RETRY_SECONDS = 0.01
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
        connect: Callable[[socket.socket], Connection],
        tls: ssl.SSLContext | None,
        limit: int,
    ) -> None:
        self._listening, self._connect, self._tls, self._limit = listening, connect, tls, limit
        self._open: dict[Connection, asyncio.Task[None]] = {}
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

    def drop_the_slow(self, seconds: float) -> None:
        """Drop each client that has been waited for so long. A timer for each would cost more."""
        too_long_ago = time.monotonic() - seconds
        for connection, task in self._open.items():
            if connection.waiting_since < too_long_ago and not connection.is_at_work():
                task.cancel()

    async def _accept_the_waiting(self) -> None:
        accepted, _ = await asyncio.get_running_loop().sock_accept(self._listening)
        await self._take(accepted)
        with suppress(BlockingIOError):
            for _ in range(_ACCEPTED_AT_ONCE):
                await self._take(self._listening.accept()[0])
        await asyncio.sleep(0)

    async def _take(self, accepted: socket.socket) -> None:
        connection = self._connect(accepted)
        task = self._open[connection] = asyncio.create_task(self._hold(connection, accepted))
        task.add_done_callback(lambda _: self._open.pop(connection))
        while len(self._open) > self._limit:
            await self._make_room()

    async def _make_room(self) -> None:
        """Drop a few of the clients that have been waited for longest."""
        await asyncio.sleep(0)  # a task that is cancelled before it begins closes nothing
        too_long_ago, dropped = time.monotonic() - _LEAST_WAIT, []
        for connection in nsmallest(
            self._limit // 8 + 1,
            self._open,
            lambda connection: (connection.is_at_work(), connection.waiting_since),
        ):
            if connection.waiting_since < too_long_ago and not connection.is_at_work():
                dropped.append(self._open[connection])
                dropped[-1].cancel()
            elif connection.cycle:  # a busy client is told to close after a response
                connection.is_last_call = True
        await (asyncio.wait(dropped) if dropped else asyncio.sleep(_RETRY_SECONDS))

    async def _hold(self, connection: Connection, accepted: socket.socket) -> None:
        """Lasts as long as the connection. Cancelling it drops the connection."""
        with suppress(OSError):  # a failed handshake
            transport, _ = await asyncio.get_running_loop().connect_accepted_socket(
                lambda: connection, accepted, ssl=self._tls
            )
            if self._is_closed:  # too late for Uvicorn to have told it
                connection.shutdown()
            try:
                await connection.lost.wait()
            except asyncio.CancelledError:
                transport.abort()
                raise
