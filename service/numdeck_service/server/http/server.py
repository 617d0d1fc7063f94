"""The HTTP server: Uvicorn, with limits on its connections."""

import asyncio
import math
import socket
import ssl
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from functools import partial

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from numdeck_service.server.admission.memory import Memory
from numdeck_service.server.http import connect, grpc_web
from numdeck_service.server.http.connection import Connection
from numdeck_service.server.http.direct import DirectAnswers
from numdeck_service.server.http.floods import Floods
from numdeck_service.server.http.listener import Listener
from numdeck_service.server.http.rest import TIMEOUT_HEADER
from numdeck_service.server.open_files import ConnectionLimits
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry.calls import REQUEST_ID

_HEADS_BYTES = 16 * 1024 * 1024
"""For long headers and pipelined requests, on all connections together."""
_CORS_HEADERS = (
    *("authorization", "content-encoding", "traceparent", "tracestate", REQUEST_ID, TIMEOUT_HEADER),
    *connect.HEADERS,
    *grpc_web.HEADERS,
)


class HttpServer(uvicorn.Server):
    """Serve with `serve([])`, since the listening is done here."""

    def __init__(
        self,
        settings: Settings,
        app: ASGIApp,
        has_room: Callable[[], bool],
        direct: DirectAnswers,
        listening: socket.socket,
        limits: ConnectionLimits,
    ) -> None:
        self._floods, self._direct = Floods(has_room), direct
        self._listening, self._limits = listening, limits
        self._timeout = settings.http_timeout
        if settings.cors_origins:
            app = CORSMiddleware(
                app,
                allow_origins=settings.cors_origins,
                allow_methods=["GET", "HEAD", "POST"],
                allow_headers=_CORS_HEADERS,
                expose_headers=["grpc-encoding", "retry-after", REQUEST_ID],
            )
        authority = settings.tls_client_ca
        config = uvicorn.Config(
            app,
            ws="none",
            lifespan="off",
            interface="asgi3",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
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

    async def main_loop(self) -> None:
        heads = Memory(_HEADS_BYTES)
        open_ = partial(
            Connection, self.config, self.server_state, heads, self._floods, self._direct
        )
        listener = Listener(self._listening, open_, self.config.ssl, self._limits, self._timeout)
        async with asyncio.TaskGroup() as tasks:
            accepting = tasks.create_task(listener.accept())
            await super().main_loop()
            accepting.cancel()

    def sweep(self) -> None:
        """Drop the clients that are too slow. That costs less than a timer for each request."""
        self._floods.sweep()
        too_long_ago = time.monotonic() - self._timeout
        for connection in list(self.server_state.connections):
            if isinstance(connection, Connection) and connection.waiting_since < too_long_ago:
                connection.transport.abort()
