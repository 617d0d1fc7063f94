"""One HTTP connection: Uvicorn's, with the limits that it lacks.

This leans on Uvicorn's internals, so its version has an upper bound. For each fault that is
guarded against here, a test shows that Uvicorn still has it or, for TLS, that the guard works.
"""

import asyncio
import math
import re
import socket
import time
from collections import deque
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NoReturn

from uvicorn import Config
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from numdeck_service.api import CallError
from numdeck_service.server.admission.memory import Memory, Reservation
from numdeck_service.server.http.direct import LONGEST_BODY, DirectAnswers, PlainCall, plain_call
from numdeck_service.server.http.floods import Floods
from numdeck_service.server.http.writes import WholeReplies

IS_SPARE = "is_spare"
"""In the ASGI state of a connection that is past the limit."""
_LARGEST_HEAD = 64 * 1024
_MOST_PIPELINED = 128
_MOST_HEADERS_IN_A_READ = 2000
"""More would keep the loop from the other connections."""
_BYTES_FOR_A_HEADER, _BYTES_FOR_A_REQUEST = 100, 3000
"""What Uvicorn keeps of each, beyond its text."""
_UPGRADE = re.compile(rb"\r\nupgrade:[^\r]*(?=\r\n)", re.IGNORECASE)


class Connection(HttpToolsProtocol):
    """Limits what a client can make the server hold, and notes since when it is waited for."""

    waiting_since = math.inf
    _is_in_head = True
    _is_in_request = False
    _is_refused = _is_stopping = False
    _last_bytes = b""
    """Of the unfinished request, since the blank line after its head may span two reads."""
    _head_bytes = 0
    _arriving_bytes = 0
    """Of the unfinished request, apart from its body: trailers too, and parts of headers."""
    _body_bytes_in_read = _headers_in_read = 0
    _complaint = ""
    _held_back: PlainCall | None = None
    """A call that is kept from ASGI, with its body so far, in the hope of a direct answer."""
    _body = b""
    _has_answered_in_read = False
    """Further calls in the same read go to ASGI, where pipelining has its limit and takes turns."""

    def __init__(
        self,
        config: Config,
        server_state: ServerState,
        memory: Memory,
        floods: Floods,
        direct: DirectAnswers,
        accepted: socket.socket,
        state: dict[str, Any],
    ) -> None:
        super().__init__(config, server_state, state)
        self.lost = asyncio.Event()
        self._reserved = Reservation(memory)
        self._floods, self._direct, self._socket = floods, direct, accepted
        self._is_spare = IS_SPARE in state
        self._heads: deque[int] = deque(maxlen=_MOST_PIPELINED + 1)
        """The sizes of the whole requests' heads, newest first."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._replies = WholeReplies(transport)
        if self.scheme == "https":  # whose own buffer fills only once the one beneath it is full
            transport.set_write_buffer_limits(high=1)
        self.waiting_since = time.monotonic()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._held_back:  # so that the hang-up is logged
            self._start_asgi()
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
        self._has_answered_in_read = False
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
        if self._held_back:  # or Uvicorn would take the connection for an idle one
            self._start_asgi()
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
        self._is_in_request, self._arriving_bytes = True, 0
        self.waiting_since = time.monotonic()

    def _stop_parsing(self, complaint: str) -> NoReturn:
        self._complaint = complaint
        raise ValueError(complaint)  # which Uvicorn turns into a 400

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers_in_read += 1
        if self._headers_in_read > _MOST_HEADERS_IN_A_READ:
            self._stop_parsing(f"At most {_MOST_HEADERS_IN_A_READ} headers may be sent at once.")
        if self._is_in_head:  # or a trailer would pass for a header
            super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if len(self.pipeline) >= _MOST_PIPELINED:
            self._stop_parsing(f"At most {_MOST_PIPELINED} requests may be pipelined.")
        self._is_in_head = False
        has_room = self._floods.has_room()
        plain = plain_call(self.url, self.headers) if self._can_reply() else None
        self._is_refused = bool(plain and not has_room)
        if plain and not has_room:
            self.transport.write(self._floods.refuse(plain.rpc, plain.protocol, self.flow))
        elif (
            plain
            and not (self._is_spare or self._has_answered_in_read)
            and self._direct.takes(plain)
        ):
            self._held_back = plain
        else:
            self._start_asgi()

    def _can_reply(self) -> bool:
        """Whether this is a plain POST whose reply may be written now."""
        return (
            (self.cycle is None or self.cycle.response_complete)
            and not (
                self.flow.write_paused or self.expect_100_continue or self.transport.is_closing()
            )
            and self.parser.get_method() == b"POST"
            and self.parser.get_http_version() == "1.1"
            and self.parser.should_keep_alive()
        )

    def _start_asgi(self) -> None:
        body, self._body, self._held_back = self._body, b"", None
        super().on_headers_complete()
        self.cycle.transport = self._replies  # type: ignore[assignment]
        if body:
            super().on_body(body)

    def on_body(self, body: bytes) -> None:
        self._body_bytes_in_read += len(body)
        if self._held_back:
            self._body += body
            if len(self._body) > LONGEST_BODY:
                self._start_asgi()
        elif not self._is_refused:
            super().on_body(body)

    def on_message_complete(self) -> None:
        self._is_in_request, self._is_in_head, self._head_bytes = False, True, 0
        self._last_bytes = b""
        if self._is_refused or (self._held_back and self._answer(self._held_back)):
            self.headers.clear()
            return
        text = len(self.url) + sum(map(len, chain(*self.headers)))
        self._heads.appendleft(text + _BYTES_FOR_A_HEADER * len(self.headers))
        super().on_message_complete()
        if not self.cycle.response_complete and not self.flow.write_paused:
            self.waiting_since = math.inf

    def _answer(self, call: PlainCall) -> bool:
        """Answer a call directly, or else hand it to ASGI."""
        response = self._direct.answer(call, self._body, self.server_state.default_headers)
        if response:
            self._held_back, self._body, self.waiting_since = None, b"", time.monotonic()
            self._has_answered_in_read = True
            self.transport.write(response)
        else:
            self._start_asgi()
        return bool(response)

    def on_response_complete(self) -> None:
        self._replies.flush()
        if self.cycle.response_complete:
            self.cycle.body = bytearray()  # or a refused call's would stay with the connection
        self.waiting_since = time.monotonic()
        super().on_response_complete()
        if self._is_stopping:
            self._skip_goodbye()
