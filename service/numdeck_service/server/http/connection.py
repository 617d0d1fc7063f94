"""One HTTP connection: Uvicorn's, with the limits that it lacks.

This leans on Uvicorn's internals, so its version has an upper bound. For each fault that is
guarded against here, a test shows that Uvicorn still has it or, for TLS, that the guard works.
"""

import asyncio
import re
import socket
import time
from collections import deque
from contextlib import suppress
from itertools import islice
from typing import NoReturn

from uvicorn import Config
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from numdeck_service.api import CallError
from numdeck_service.server.admission.memory import Memory, Reservation
from numdeck_service.server.http.writes import WholeReplies

_LARGEST_HEAD = 64 * 1024
_MOST_PIPELINED = 128
_MOST_HEADERS_IN_A_READ = 2000
"""More would keep the loop from the other connections."""
_BYTES_FOR_A_HEADER, _BYTES_FOR_A_REQUEST = 100, 3000
"""What Uvicorn keeps of each, beyond its text."""
_UPGRADE = re.compile(rb"\r\nupgrade:[^\r]*(?=\r\n)", re.IGNORECASE)


class Connection(HttpToolsProtocol):
    """Limits what a client can make the server hold, and notes since when it is waited for."""

    is_last_call = False
    """Whether to close after the next request's response."""
    _is_in_head = True
    _is_in_request = _is_stopping = False
    _last_bytes = b""
    """Of the unfinished request, since the blank line after its head may span two reads."""
    _head_bytes = 0
    _parsed_bytes = 0
    """What is kept of the unfinished request's headers."""
    _arriving_bytes = 0
    """Of the unfinished request, apart from its body: trailers too, and parts of headers."""
    _body_bytes_in_read = _headers_in_read = 0
    _complaint = ""

    def __init__(
        self, config: Config, server_state: ServerState, memory: Memory, accepted: socket.socket
    ) -> None:
        super().__init__(config, server_state, {})
        self.lost = asyncio.Event()
        self.waiting_since = time.monotonic()
        """It means nothing while the connection `is_at_work`."""
        self._reserved, self._socket = Reservation(memory), accepted
        self._heads: deque[int] = deque(maxlen=_MOST_PIPELINED + 1)
        """The sizes of the whole requests' heads, newest first."""

    def is_at_work(self) -> bool:
        """Whether a whole request is waiting for the server to begin its response."""
        cycle = self.cycle
        return bool(cycle) and not (
            self._is_in_request or cycle.response_started or self.flow.write_paused
        )

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._replies = WholeReplies(transport)
        if self.scheme == "https":  # whose own buffer fills only once the one beneath it is full
            transport.set_write_buffer_limits(high=1)
        self.waiting_since = time.monotonic()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._reserved.release()
        self.lost.set()

    def data_received(self, data: bytes) -> None:
        if self._is_in_head:
            head, gap, body = (self._last_bytes + data).partition(b"\r\n\r\n")
            head = (head + gap)[len(self._last_bytes) :]
            self._head_bytes += len(head)
            if self._head_bytes > _LARGEST_HEAD:
                self.send_400_response("The request's headers are too large.")
                return
            # Java offers an upgrade by default, and the parser would then skip the body.
            data = _UPGRADE.sub(b"", head) + body
        self._body_bytes_in_read = self._headers_in_read = 0
        super().data_received(data)
        if self._is_in_request:
            self._arriving_bytes += len(data) - self._body_bytes_in_read
            self._last_bytes = (self._last_bytes + data[-3:])[-3:]
        try:
            self._reserved.resize(self._held_bytes())
        except CallError:
            self.transport.abort()

    def _held_bytes(self) -> int:
        """Uvicorn keeps the last request that it began, even once answered, and all that follow."""
        size = sum(islice(self._heads, 1 + len(self.pipeline)))
        if self.pipeline:
            size += sum(_BYTES_FOR_A_REQUEST + len(cycle.body) for cycle, _ in self.pipeline)
        if self._is_in_request:
            size += self._arriving_bytes + _BYTES_FOR_A_HEADER * len(self.headers)
        return size

    def send_400_response(self, msg: str) -> None:
        super().send_400_response(self._complaint or msg)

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

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._is_in_request, self._arriving_bytes, self._parsed_bytes = True, 0, 0
        self.waiting_since = time.monotonic()

    def _stop_parsing(self, complaint: str) -> NoReturn:
        self._complaint = complaint
        raise ValueError(complaint)  # which Uvicorn turns into a 400

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers_in_read += 1
        if self._headers_in_read > _MOST_HEADERS_IN_A_READ:
            self._stop_parsing(f"At most {_MOST_HEADERS_IN_A_READ} headers may be sent at once.")
        if self._is_in_head:  # or a trailer would pass for a header
            self._parsed_bytes += len(name) + len(value) + _BYTES_FOR_A_HEADER
            super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if len(self.pipeline) >= _MOST_PIPELINED:
            self._stop_parsing(f"At most {_MOST_PIPELINED} requests may be pipelined.")
        self._is_in_head = False
        super().on_headers_complete()
        self.cycle.transport = self._replies  # type: ignore[assignment]
        if self.is_last_call:
            self.cycle.keep_alive = False

    def on_body(self, body: bytes) -> None:
        self._body_bytes_in_read += len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._is_in_request, self._is_in_head = False, True
        self._head_bytes, self._last_bytes = 0, b""
        self._heads.appendleft(len(self.url) + self._parsed_bytes)
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._replies.flush()
        if self.cycle.response_complete:
            self.cycle.body = bytearray()  # or a refused call's would stay with the connection
        self.waiting_since = time.monotonic()
        super().on_response_complete()
        if self._is_stopping:
            self._skip_goodbye()
