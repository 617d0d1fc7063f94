"""Accepting HTTP connections, and dropping those that keep the server waiting."""

import asyncio
import socket
import ssl
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from heapq import nlargest, nsmallest
from operator import attrgetter

from numdeck_service.server.admission import gil
from numdeck_service.server.http.connection import Connection

MOST_WITH_TLS = 1024
"""The connections that are served at once with TLS, which takes 100 KB for each."""
_ACCEPTED_AT_ONCE, _DROPPED_AT_ONCE = 1024, 64
_BEGUN_AT_ONCE = 64
"""With more, a crowd's short calls would come faster than the light queue's slices take them."""
_HANDSHAKES_AT_ONCE = 8
"""Each lengthens a turn of the loop, and a probe over TLS needs several turns."""
_CROWD = 16
_LEAST_WAIT, _OPENING_WAIT = 0.05, 5
"""The seconds before another may take a client's place: as a rule, and while it is being opened."""
_RETRY_SECONDS = 0.05
_RECEIVE_BUFFER = 96 * 1024
"""Left to grow, it would let each upload fill one turn of the loop with megabytes."""


class Listener:
    """Accepts connections as they come, which is cheap, and begins to serve a few in each turn.

    The newest go first, so that a health probe does not wait behind a crowd. Uvloop would accept
    only one in each turn, and Uvicorn's limit on connections would refuse health too.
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
        self._ready: dict[Connection, asyncio.Event] = {}
        """Those whose first bytes have come, each with the event that begins it."""
        self._begun: set[Connection] = set()
        self._has_ready = asyncio.Event()
        self._is_closed = False

    async def listen(self) -> None:
        """Take connections until this is cancelled, and then stop listening."""
        self._listening.setblocking(False)
        self._listening.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        try:
            await asyncio.gather(self._accept(), self._begin())
        finally:
            self._is_closed = True
            self._listening.close()
            for connection in self._open.keys() - self._begun:
                self._open[connection].cancel()

    def drop_the_slow(self, seconds: float) -> None:
        """Drop each client that has been waited for so long. A timer for each would cost more."""
        too_long_ago = time.monotonic() - seconds
        for connection, task in self._open.items():
            if connection.waiting_since < too_long_ago and not connection.is_at_work():
                task.cancel()

    async def _accept(self) -> None:
        while True:
            try:
                await self._take((await asyncio.get_running_loop().sock_accept(self._listening))[0])
                for count in range(_ACCEPTED_AT_ONCE):
                    await self._take(self._listening.accept()[0])
                    if count >= _CROWD:
                        gil.hurry()
            except BlockingIOError:
                pass
            except OSError:  # no file can be opened, or the client has gone already
                await asyncio.sleep(_RETRY_SECONDS)
            await asyncio.sleep(0)

    async def _take(self, accepted: socket.socket) -> None:
        connection = self._connect(accepted)
        self._open[connection] = asyncio.create_task(self._hold(connection, accepted))
        while len(self._open) > self._limit:
            await asyncio.sleep(0)  # a task that is cancelled before it begins closes nothing
            await self._make_room(self._open)

    async def _begin(self) -> None:
        while await self._has_ready.wait():
            room = await self._room_for_handshakes() if self._tls else _BEGUN_AT_ONCE
            if len(self._ready) > room > 1:  # at the limit, hurrying would not help
                gil.hurry()
            for connection in nlargest(room, self._ready, attrgetter("waiting_since")):
                connection.waiting_since = time.monotonic()
                self._begun.add(connection)
                self._ready.pop(connection).set()
            if not self._ready:
                self._has_ready.clear()
            await asyncio.sleep(0)

    async def _room_for_handshakes(self) -> int:
        """At the limit, one may begin now and then all the same, since it may be a probe."""
        if len(self._begun) >= MOST_WITH_TLS:
            await self._make_room(self._begun)
        return max(min(MOST_WITH_TLS - len(self._begun), _HANDSHAKES_AT_ONCE), 1)

    async def _make_room(self, connections: Collection[Connection]) -> None:
        """Drop a few of the slowest clients."""

        def deadline(connection: Connection) -> float:
            is_shaking_hands = self._tls and connection in self._begun and not connection.cycle
            is_opening = is_shaking_hands or connection in self._ready
            return connection.waiting_since + (_OPENING_WAIT if is_opening else _LEAST_WAIT)

        slowest = nsmallest(_DROPPED_AT_ONCE, connections, lambda c: (c.is_at_work(), deadline(c)))
        overdue = [c for c in slowest if not c.is_at_work() and deadline(c) < time.monotonic()]
        for connection in overdue:
            self._open[connection].cancel()
        if slowest and not overdue:  # one with no call yet, or at work, may be long in closing
            min(
                connections,
                key=lambda c: (not c.cycle, c.is_last_call, c.is_at_work(), deadline(c)),
            ).close_after_response()
        await asyncio.sleep(0 if overdue else _RETRY_SECONDS)

    async def _hold(self, connection: Connection, accepted: socket.socket) -> None:
        """Lasts as long as the connection. Cancelling it drops the connection."""
        try:
            await self._wait_to_begin(connection, accepted)
            with suppress(OSError):  # a failed handshake
                await asyncio.get_running_loop().connect_accepted_socket(
                    lambda: connection, accepted, ssl=self._tls
                )
                if self._is_closed:  # too late for Uvicorn to have told it
                    connection.shutdown()
                await connection.lost.wait()
        finally:
            if connection.transport and not connection.lost.is_set():
                connection.transport.abort()
            self._begun.discard(connection)
            del self._open[connection]

    async def _wait_to_begin(self, connection: Connection, accepted: socket.socket) -> None:
        try:
            await _first_bytes(accepted)
            self._ready[connection] = turn = asyncio.Event()
            self._has_ready.set()
            await turn.wait()
        except asyncio.CancelledError:
            self._ready.pop(connection, None)
            accepted.close()
            raise


async def _first_bytes(accepted: socket.socket) -> None:
    if sys.platform != "win32":  # whose loop cannot watch a socket without reading it
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(accepted, readable.set)
        try:
            await readable.wait()
        finally:
            loop.remove_reader(accepted)
