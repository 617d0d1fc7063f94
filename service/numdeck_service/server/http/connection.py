"""One HTTP connection: Uvicorn's, with the limits that it lacks.

This leans on Uvicorn's internals, so its version has an upper bound. For each fault that is
guarded against here, a test shows that Uvicorn still has it or, for TLS, that the guard works.
"""

import asyncio
import socket
import time
from collections import deque
from contextlib import suppress
from itertools import islice

import httptools
from uvicorn import Config
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from numdeck_service.api import CallError
from numdeck_service.server.admission.memory import UNCOUNTED_BYTES, Memory, Reservation

_LARGEST_HEAD = 64 * 1024
_MOST_PIPELINED = 128
_PIECE = 4096
"""So many bytes are parsed between two looks at the limits."""
_BYTES_FOR_A_HEADER, _BYTES_FOR_A_REQUEST = 100, 3000
"""What Uvicorn keeps of each, beyond its text."""


class Connection(HttpToolsProtocol):
    """Limits what a client can make the server hold, and notes since when it is waited for."""

    def __init__(
        self, config: Config, server_state: ServerState, memory: Memory, accepted: socket.socket
    ) -> None:
        super().__init__(config, server_state, {})
        self.lost = asyncio.Event()
        self.waiting_since = time.monotonic()
        """It means nothing while the connection `is_at_work`."""
        self.is_last_call = self._is_stopping = False
        self.headers = []
        self._reserved, self._socket = Reservation(memory), accepted
        self._heads = deque([0], maxlen=_MOST_PIPELINED + 1)
        """The sizes of the requests' heads, newest first."""
        self._head_bytes = 0
        """Those since the last head or piece of a body: of the next head, or of trailers."""

    def is_at_work(self) -> bool:
        """Whether a whole request is waiting for the server to begin its response."""
        cycle = self.cycle
        return bool(cycle) and not (
            cycle.more_body or cycle.response_started or self.flow.write_paused
        )

    def close_after_response(self) -> None:
        """That is the response under way or, if there is none, the next."""
        self.is_last_call = True
        if self.cycle and not self.cycle.response_started:
            self.cycle.keep_alive = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if self.scheme == "https":  # whose own buffer fills only once the one beneath it is full
            transport.set_write_buffer_limits(high=1)
        self.waiting_since = time.monotonic()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._reserved.release()
        self.lost.set()

    def data_received(self, data: bytes) -> None:
        start = 0
        while start < len(data) and not self.transport.is_closing():
            piece = data[start : start + _PIECE]
            start += _PIECE
            self._head_bytes += len(piece)
            try:
                self.parser.feed_data(piece)
            except httptools.HttpParserUpgrade as offer:
                rest = piece[offer.args[0] :] + data[start:]
                data, start = self._head_without_upgrade() + rest, 0
            except httptools.HttpParserError:
                self.send_400_response("The request is not HTTP/1.1.")
            self._keep_the_limits()

    def _keep_the_limits(self) -> None:
        if self._head_bytes >= _LARGEST_HEAD:
            return self.send_400_response("The request's headers are too large.")
        # Uvicorn keeps the last request that it began, even once answered, and all that follow.
        held = self._heads[0] + self._head_bytes + _BYTES_FOR_A_HEADER * len(self.headers)
        if waiting := self.pipeline:
            if len(waiting) > _MOST_PIPELINED:
                return self.send_400_response(
                    f"At most {_MOST_PIPELINED} requests may be pipelined."
                )
            held += sum(islice(self._heads, 1, 1 + len(waiting)))
            held += sum(_BYTES_FOR_A_REQUEST + len(cycle.body) for cycle, _ in waiting)
        try:
            if held > UNCOUNTED_BYTES or self._reserved.held:
                self._reserved.hold(held)
        except CallError:
            self.transport.abort()

    def _should_upgrade(self) -> bool:
        """So that Uvicorn ignores a request that offers one, whose body the parser skips."""
        return True

    def _head_without_upgrade(self) -> bytes:
        """For a new parser to read again. Java offers an upgrade by default."""
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        if method == b"CONNECT":
            self.send_400_response("This server is no proxy.")
        self.parser, self._head_bytes = httptools.HttpRequestParser(self), 0
        headers = [b"%b: %b\r\n" % header for header in self.headers if header[0] != b"upgrade"]
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, b"".join(headers))

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.waiting_since = time.monotonic()

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        super().on_headers_complete()
        self.cycle.keep_alive &= self.parser.should_keep_alive() and not self.is_last_call
        self._heads.appendleft(self._head_bytes + _BYTES_FOR_A_HEADER * len(self.headers))
        self._head_bytes, self.headers = 0, []  # or a trailer would pass for a header

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        if self.cycle.response_complete:
            self.cycle.body = bytearray()  # or a refused call's would stay with the connection
        self.waiting_since = time.monotonic()
        if self.pipeline:
            super().on_response_complete()
        else:  # as Uvicorn does, but with no timer: the listener drops idle clients
            self.flow.resume_reading()
        if self._is_stopping:
            self._skip_goodbye()

    def pause_writing(self) -> None:
        super().pause_writing()
        self.waiting_since = time.monotonic()

    def shutdown(self) -> None:
        super().shutdown()
        self._is_stopping = True
        self._skip_goodbye()

    def _skip_goodbye(self) -> None:
        """Closing TLS waits for a goodbye, which an idle client never sends."""
        if self.scheme == "https" and self.transport.is_closing() and not self.flow.write_paused:
            with suppress(OSError):  # the client has gone already
                self._socket.shutdown(socket.SHUT_RD)  # `abort` would lose what is still unsent
