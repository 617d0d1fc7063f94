"""The HTTP server: Uvicorn, with limits on its connections."""

import asyncio
import gc
import math
import socket
import ssl
from collections.abc import Generator
from contextlib import contextmanager
from functools import partial

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp
from uvicorn.protocols.http import httptools_impl

from numdeck_service.server.admission.memory import Memory
from numdeck_service.server.http import connect, grpc_web
from numdeck_service.server.http.connection import Connection
from numdeck_service.server.http.listener import Listener
from numdeck_service.server.http.rest import TIMEOUT_HEADER
from numdeck_service.server.http.writes import WholeResponse
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry.record import REQUEST_ID

_HEADS_BYTES = 16 * 1024 * 1024
"""For long headers and pipelined requests, on all connections together."""
_USUAL_GC_THRESHOLD = gc.get_threshold()[0]
_CORS_HEADERS = (
    *("authorization", "content-encoding", "traceparent", "tracestate", REQUEST_ID, TIMEOUT_HEADER),
    *connect.HEADERS,
    *grpc_web.HEADERS,
)


class HttpServer(uvicorn.Server):
    """Serve with `serve([])`, since the listening is done here."""

    def __init__(
        self, settings: Settings, app: ASGIApp, listening: socket.socket, most_connections: int
    ) -> None:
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
            timeout_graceful_shutdown=math.ceil(settings.grace_seconds),
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
            ssl_ca_certs=str(authority) if authority else None,
            ssl_cert_reqs=ssl.CERT_REQUIRED if authority else ssl.CERT_NONE,
        )
        super().__init__(config)
        config.load()
        httptools_impl.RequestResponseCycle = WholeResponse  # type: ignore[misc]  # it has no setting
        connect = partial(Connection, config, self.server_state, Memory(_HEADS_BYTES))
        self._listener = Listener(listening, connect, config.ssl, most_connections)

    @contextmanager
    def capture_signals(self) -> Generator[None, None, None]:
        """Leave signals to the worker, which has gRPC to drain as well."""
        yield

    async def main_loop(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            accepting = tasks.create_task(self._listener.listen())
            await super().main_loop()
            accepting.cancel()

    def sweep(self) -> None:
        self._listener.drop_the_slow(self._timeout)
        # Or in a flood, walking the waiting calls for garbage would take a third of a core.
        gc.set_threshold(_USUAL_GC_THRESHOLD + 5 * len(self.server_state.connections))
