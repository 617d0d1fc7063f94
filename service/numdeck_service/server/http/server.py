"""Uvicorn, with limits on slow, idle and greedy connections."""

import asyncio
import math
import socket
import ssl
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress
from functools import partial

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from numdeck_service.server.http.connection import Connection
from numdeck_service.server.http.rest import TIMEOUT_HEADER
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry.calls import REQUEST_ID

_MOST_CONNECTIONS = 4096
_CORS_HEADERS = ("authorization", "content-encoding", "traceparent", "tracestate")


class HttpServer(uvicorn.Server):
    def __init__(self, settings: Settings, app: ASGIApp, listener: socket.socket) -> None:
        self._listener = listener
        self._opening: set[asyncio.Task[None]] = set()
        self._timeout = settings.http_timeout
        if settings.cors_origins:
            app = CORSMiddleware(
                app,
                allow_origins=settings.cors_origins,
                allow_methods=["GET", "POST"],
                allow_headers=[*_CORS_HEADERS, REQUEST_ID, TIMEOUT_HEADER],
                expose_headers=["retry-after", REQUEST_ID],
            )
        authority = settings.tls_client_ca
        config = uvicorn.Config(
            app,
            http=Connection,
            ws="none",
            lifespan="off",
            interface="asgi3",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_keep_alive=math.ceil(settings.http_timeout),
            timeout_graceful_shutdown=math.ceil(settings.grace_seconds),
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
            ssl_ca_certs=str(authority) if authority else None,
            ssl_cert_reqs=ssl.CERT_REQUIRED if authority else ssl.CERT_NONE,
        )
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Generator[None, None, None]:
        """Leave signals to the worker, which has gRPC to drain as well."""
        yield

    async def on_tick(self, counter: int) -> bool:
        if not self.should_exit:
            self._accept_the_waiting()
        # One sweep costs less than a timer for each request.
        if counter % 5 == 0:
            too_long_ago = time.monotonic() - self._timeout
            for connection in list(self.server_state.connections):
                if isinstance(connection, Connection) and connection.waiting_since < too_long_ago:
                    connection.transport.abort()
        return await super().on_tick(counter)

    def _accept_the_waiting(self) -> None:
        """Uvloop accepts one connection in each turn of the loop, too few when turns are long."""
        with suppress(OSError):  # none is left, or no file can be opened
            for _ in range(self.config.backlog):
                opening = asyncio.create_task(self._open(self._listener.accept()[0]))
                self._opening.add(opening)
                opening.add_done_callback(self._opening.discard)

    async def _open(self, accepted: socket.socket) -> None:
        make = partial(Connection, self.config, self.server_state, self.lifespan.state)
        loop = asyncio.get_running_loop()
        with suppress(OSError):  # a failed handshake
            _, connection = await loop.connect_accepted_socket(make, accepted, ssl=self.config.ssl)
            if self.should_exit:  # too late for Uvicorn to have told it
                connection.shutdown()
