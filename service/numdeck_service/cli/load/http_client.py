"""A small HTTP/1.1 client for requests that are already bytes.

An HTTP library costs about as much for a call as the server does, and so would measure itself.
"""

import asyncio
from ssl import SSLContext
from typing import cast

import httptools


class HttpClient:
    """Keeps a connection for each request in flight."""

    def __init__(self, host: str, port: int, tls: SSLContext | None) -> None:
        self._host, self._port, self._tls = host, port, tls
        self._idle: list[_Connection] = []

    async def exchange(self, request: bytes) -> tuple[int, bytes]:
        """The response's status code and body. Raises OSError if the connection fails."""
        while self._idle and self._idle[-1].transport.is_closing():
            self._idle.pop()
        connection = self._idle.pop() if self._idle else await self._connect()
        try:
            response = await connection.exchange(request)
        except BaseException:  # the response may yet come, and must not be taken for the next one
            connection.transport.abort()
            raise
        self._idle.append(connection)
        return response

    def close(self) -> None:
        for connection in self._idle:
            connection.transport.abort()

    async def _connect(self) -> "_Connection":
        _, connection = await asyncio.get_running_loop().create_connection(
            _Connection, self._host, self._port, ssl=self._tls
        )
        return connection


class _Connection(asyncio.Protocol):
    """One HTTP connection, with one request in flight."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._body: list[bytes] = []
        self._response: asyncio.Future[tuple[int, bytes]] | None = None

    def exchange(self, request: bytes) -> asyncio.Future[tuple[int, bytes]]:
        self._response = asyncio.get_running_loop().create_future()
        if self.transport.is_closing():
            self.connection_lost(None)
        else:
            self.transport.write(request)
        return self._response

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserError:
            self.connection_lost(ConnectionError("the response is not HTTP/1.1"))
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._response and not self._response.done():
            self._response.set_exception(ConnectionError(exc or "the connection was closed"))

    def on_body(self, part: bytes) -> None:
        self._body.append(part)

    def on_message_complete(self) -> None:
        if self._response and not self._response.done():
            self._response.set_result((self._parser.get_status_code(), b"".join(self._body)))
        self._body.clear()
        if not self._parser.should_keep_alive():
            self.transport.close()
