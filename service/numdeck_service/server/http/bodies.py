"""Reading requests' bodies, within a limit on each and a limit on all together."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from starlette.types import Receive

from numdeck_service.api.errors import CallError
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.errors import InvalidError

SHORT_BODY = 16 * 1024
"""A body up to this size takes no room, so long ones cannot crowd it out."""
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


@dataclass
class Room:
    """Memory for the bodies of calls under way."""

    free_bytes: int = 16 * MAX_MESSAGE_BYTES


class Body:
    """One request's body, which keeps its part of the room until the block ends."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._taken = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._room.free_bytes += self._taken

    async def read(self, headers: Mapping[str, str], receive: Receive) -> bytes:
        """Refused as soon as it passes a limit, compressed or not."""
        if float(headers.get("content-length", 0)) > MAX_MESSAGE_BYTES:  # int() refuses long texts
            raise CallError.too_large("request")
        if "upgrade" in headers:  # it got past the connection, and the parser has skipped the body
            raise InvalidError("Upgrade", "must be absent: this port speaks HTTP/1.1 only")
        body = bytearray()
        while True:
            event = await receive()
            if event["type"] == "http.disconnect":
                raise CallError.cancelled()
            body += event["body"]
            self._grow_to(len(body))
            if not event["more_body"]:
                break
        encoding = headers.get("content-encoding", "identity").lower()
        return bytes(body) if encoding == "identity" else self._inflate(body, encoding)

    def _inflate(self, body: bytearray, encoding: str) -> bytes:
        if encoding not in ("gzip", "deflate"):
            raise InvalidError("Content-Encoding", "must be gzip or deflate", encoding)
        inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
        try:
            inflated = inflater.decompress(body, MAX_MESSAGE_BYTES + 1)
        except zlib.error:
            inflated = b""
        self._grow_to(len(inflated))
        if not inflater.eof or inflater.unused_data:
            raise InvalidError("body", f"must be one whole {encoding} stream")
        return inflated

    def _grow_to(self, size: int) -> None:
        if size <= SHORT_BODY:
            return
        if size > MAX_MESSAGE_BYTES:
            raise CallError.too_large("request")
        if size - self._taken > self._room.free_bytes:
            raise CallError.overloaded()
        self._room.free_bytes -= size - self._taken
        self._taken = size
