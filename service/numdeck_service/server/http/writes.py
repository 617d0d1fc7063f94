"""Sending a response's head and body in one write."""

import asyncio
import re

_FINAL_HEAD = re.compile(rb"HTTP/1\.1 [2-5]")


class WholeReplies:
    """What a response uses of its transport, with the head held back until the body follows.

    A balancer cannot resend a call once it has a head, so a kill between the two would lose it.
    """

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head = b""
        self.is_closing = transport.is_closing

    def write(self, part: bytes) -> None:
        if self.is_closing():  # Uvicorn misses a hang-up when another request waits behind
            return
        if self._head or not _FINAL_HEAD.match(part):
            self._transport.write(self._head + part)
            self._head = b""
        else:
            self._head = part

    def flush(self) -> None:
        """Send a head that has no body."""
        if self._head:
            self.write(b"")

    def close(self) -> None:
        self.flush()
        self._transport.close()
