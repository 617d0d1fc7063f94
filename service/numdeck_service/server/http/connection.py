"""One HTTP connection: Uvicorn's, and what the limits need to know of it."""

import asyncio
import math
import re
import time

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from numdeck_service.server.http.rest import BACKLOGGED_SINCE
from numdeck_service.server.http.writes import WholeReplies

_LARGEST_HEAD = 64 * 1024
_LONG_BACKLOG = 256
_GOODBYE_SECONDS = 1
_UPGRADE = re.compile(rb"\r\nupgrade:[^\r]*(?=\r\n)", re.IGNORECASE)


class Connection(HttpToolsProtocol):
    """Notes since when the server has been waiting for its client."""

    waiting_since = math.inf
    _head_bytes: int | None = 0
    """Bytes received of the request's head; None once its body has begun."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._replies = WholeReplies(transport)
        self.waiting_since = time.monotonic()

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            head, gap, body = data.partition(b"\r\n\r\n")
            self._head_bytes += len(head)
            if self._head_bytes > _LARGEST_HEAD:
                self.send_400_response("The request's headers are too large.")
                return
            # Java offers an upgrade by default, and the parser would then skip the body.
            data = _UPGRADE.sub(b"", head + gap) + body
        super().data_received(data)

    def shutdown(self) -> None:
        super().shutdown()
        # Closing TLS waits for a goodbye, which an idle client never sends.
        if self.scheme == "https" and self.transport.is_closing() and not self.flow.write_paused:
            self.loop.call_later(_GOODBYE_SECONDS, self.transport.abort)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.waiting_since = time.monotonic()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()
        self.cycle.transport = self._replies  # type: ignore[assignment]
        if len(self.tasks) > _LONG_BACKLOG:
            self.scope["state"][BACKLOGGED_SINCE] = time.monotonic()

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._head_bytes = 0
        if not self.cycle.response_complete and not self.flow.write_paused:
            self.waiting_since = math.inf

    def on_response_complete(self) -> None:
        self._replies.flush()
        if self.cycle.response_complete:
            self.cycle.body = bytearray()  # or a refused call's would stay with the connection
        self.waiting_since = time.monotonic()
        super().on_response_complete()
