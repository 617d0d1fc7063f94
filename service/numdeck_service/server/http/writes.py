"""Sending a short response's head and body in one write."""

from typing import Any

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, RequestResponseCycle

from numdeck_service.server.admission.memory import UNCOUNTED_BYTES


class WholeResponse(RequestResponseCycle):
    """Uvicorn's request, for a response whose body comes in one event.

    A balancer cannot resend a call once it has a head, so a kill between two writes would lose it.
    """

    async def send(self, message: Any) -> None:
        """Returns from a long body only once the client has taken it."""
        if not self.response_started:
            self._head = self._head_of(message["status"], message["headers"])
            self.response_started, self.waiting_for_100_continue = True, False
            return
        body = b"" if self.scope["method"] == "HEAD" else message["body"]
        parts: tuple[bytes | memoryview, ...]
        if len(body) <= UNCOUNTED_BYTES:
            parts = (self._head + body,)
        else:  # TLS tells of a full buffer only at the write after the one that fills it
            parts = self._head, memoryview(body)[:-1], body[-1:], b""
        for part in parts:
            if self.flow.write_paused:
                await self.flow.drain()
            if not self.transport.is_closing():
                self.transport.write(part)
        self.response_complete = True
        self.message_event.set()
        if not self.keep_alive:
            self.transport.close()
        self.on_response()

    def _head_of(self, status: int, headers: list[tuple[bytes, bytes]]) -> bytes:
        headers = self.default_headers + headers
        if not self.keep_alive:
            headers.append((b"connection", b"close"))
        lines = b"\r\n".join(map(b": ".join, headers))
        if lines.count(b"\n") + lines.count(b"\r") != 2 * len(headers) - 2:
            raise ValueError("a header holds a line break")
        return b"%b%b\r\n\r\n" % (STATUS_LINE[status], lines)
