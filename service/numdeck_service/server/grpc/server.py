"""The gRPC server: grpcio's own, with its limits set."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from grpc_health.v1.health import SERVICE_NAME

from numdeck_service.api import RPCS
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.network import address
from numdeck_service.server.access import ApiKeys
from numdeck_service.server.admission import Admission
from numdeck_service.server.admission.memory import UNCOUNTED_BYTES
from numdeck_service.server.grpc.handlers import RefusingInterceptor, rpc_handler
from numdeck_service.server.grpc.health import Health
from numdeck_service.server.grpc.reflection import reflection_methods
from numdeck_service.server.grpc.transfers import Transfers
from numdeck_service.server.ports import cannot_listen
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry.calls import Telemetry

_MOST_PENDING = 1000
"""Calls that Python has yet to look at, which take 28 KB each. gRPC cancels any more at once."""
_MOST_THREADS = 2048
"""More than the interceptor lets wait, so that health never waits for one."""
_HANDSHAKE_SECONDS = 5
_PATIENCE_SECONDS = 2
"""A distant caller takes a few round trips to send a request, and is not to be cancelled for it."""


class GrpcServer:
    def __init__(
        self,
        settings: Settings,
        admission: Admission,
        keys: ApiKeys,
        telemetry: Telemetry,
        most_connections: int,
    ) -> None:
        calls = Transfers(settings.http_timeout, _PATIENCE_SECONDS)
        streams = Transfers(math.inf, _PATIENCE_SECONDS)  # tools keep one open while they run
        probes = Transfers(settings.http_timeout, patience=0)
        self._transfers = calls, streams, probes
        self._health = Health(probes)
        interceptor = RefusingInterceptor(
            keys,
            lambda caller: (
                admission.on_threads.refuses(caller) or calls.refuses() or streams.refuses()
            ),
            probes.refuses,
            telemetry,
        )
        self._server = grpc.server(
            ThreadPoolExecutor(_MOST_THREADS, "grpc"),
            interceptors=[interceptor],
            options=_options(settings, most_connections),
        )
        methods = {
            rpc.grpc_path: rpc_handler(rpc, admission, keys, calls, telemetry) for rpc in RPCS
        }
        methods |= {path: _as_transfer(m, streams) for path, m in reflection_methods().items()}
        self._server.add_generic_rpc_handlers([_Methods(methods)])
        # A registered method has pending calls of its own, so a flood of the others spares health.
        self._server.add_registered_method_handlers(SERVICE_NAME, self._health.methods())
        _listen(self._server, settings)

    def start(self) -> None:
        self._server.start()

    def sweep(self) -> None:
        for transfers in self._transfers:
            transfers.sweep()

    def report_not_serving(self) -> None:
        self._health.report_not_serving()

    def stop(self, grace: float) -> None:
        """Take no more calls, and wait up to `grace` seconds for those under way."""
        self._health.end_watches()
        self._server.stop(grace).wait()


class _Methods(grpc.GenericRpcHandler):
    """Handlers by their paths. Not being registered, they share one limit on pending calls."""

    def __init__(self, handlers: dict[str, Any]) -> None:
        self._handlers = handlers

    def service(self, details: grpc.HandlerCallDetails) -> Any:
        return self._handlers.get(details.method)


def _options(settings: Settings, most_connections: int) -> list[tuple[str, int]]:
    """Before 1.84, grpcio would hold all of a request that is too long, or that inflates to be."""
    return [
        ("grpc.so_reuseport", int(settings.workers > 1)),
        ("grpc.enable_channelz", 0),  # its counts of each call, which nothing here serves
        ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
        ("grpc.server.max_pending_requests", _MOST_PENDING),
        ("grpc.server.max_pending_requests_hard_limit", _MOST_PENDING),
        # Or gRPC would buffer whole requests, by the gigabyte, before any is asked for.
        ("grpc.http2.bdp_probe", 0),
        ("grpc.http2.lookahead_bytes", UNCOUNTED_BYTES),
        ("grpc.max_allowed_incoming_connections", most_connections),
        ("grpc.server_handshake_timeout_ms", 1000 * _HANDSHAKE_SECONDS),
        # Clients reconnect now and then, and so spread over new workers and replicas.
        ("grpc.max_connection_age_ms", 60_000),
        ("grpc.max_connection_age_grace_ms", int(2000 * settings.grace_seconds)),
    ]


def _as_transfer(method: Any, transfers: Transfers) -> Any:
    """A two-way stream waits for its caller throughout, so all of it counts as a transfer."""

    def stream(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
        transfers.begin(context)
        try:
            yield from method.stream_stream(requests, context)
        finally:
            transfers.end(context)

    return grpc.stream_stream_rpc_method_handler(
        stream, method.request_deserializer, method.response_serializer
    )


def _listen(server: grpc.Server, settings: Settings) -> None:
    where = address(settings.host, settings.grpc_port)
    try:
        if settings.tls_cert and settings.tls_key:
            authority = settings.tls_client_ca.read_bytes() if settings.tls_client_ca else None
            pair = settings.tls_key.read_bytes(), settings.tls_cert.read_bytes()
            server.add_secure_port(
                where, grpc.ssl_server_credentials([pair], authority, bool(authority))
            )
        else:
            server.add_insecure_port(where)
    except RuntimeError:
        raise cannot_listen(settings, "grpc_port", "it is taken") from None
