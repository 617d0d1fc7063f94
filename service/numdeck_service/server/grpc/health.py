"""gRPC health, which needs no key and waits for no RPC."""

from collections.abc import Callable, Iterator
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from numdeck_service.api.rpcs import SERVICE
from numdeck_service.server.grpc.transfers import Transfers

PATH = f"/{health.SERVICE_NAME}/"
_MOST_WATCHES = 4096
_LONGEST_REQUEST = 1024


class Health:
    """The stock servicer, behind limits on what its callers can make it hold."""

    def __init__(self, transfers: Transfers) -> None:
        self._transfers = transfers
        self._watches: set[grpc.ServicerContext] = set()
        # One for each method, since a servicer stays locked while a watcher is slow to read.
        self._checked, self._watched = health.HealthServicer(), health.HealthServicer()
        for servicer in (self._checked, self._watched):
            servicer.set(SERVICE.full_name, HealthCheckResponse.SERVING)

    def methods(self) -> dict[str, Any]:
        def watch(requests: Iterator[bytes], context: Any, send: Any = None) -> Any:
            return self._watch(self._receive(requests, context), context, send)

        # As grpcio's own servicer asks, or each watch would hold a thread for as long as it lasts.
        watch.experimental_non_blocking = True  # type: ignore[attr-defined]
        write: Callable[[Any], bytes] = HealthCheckResponse.SerializeToString
        return {
            "Check": grpc.stream_unary_rpc_method_handler(self._check, None, write),
            "Watch": grpc.stream_stream_rpc_method_handler(watch, None, write),
        }

    def report_not_serving(self) -> None:
        self._checked.enter_graceful_shutdown()
        self._watched.enter_graceful_shutdown()

    def end_watches(self) -> None:
        """A watch never ends by itself, and would hold up the drain."""
        for context in list(self._watches):
            context.cancel()

    def _check(self, requests: Iterator[bytes], context: grpc.ServicerContext) -> Any:
        return self._checked.Check(self._receive(requests, context), context)

    def _watch(self, request: HealthCheckRequest, context: grpc.ServicerContext, send: Any) -> Any:
        if len(self._watches) >= _MOST_WATCHES:
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "too many are watching: use Check")
        self._transfers.begin(context)
        try:
            self._watches.add(context)
            if not context.add_callback(lambda: self._watches.discard(context)):
                return self._watches.discard(context)
            return self._watched.Watch(request, context, send)
        finally:
            self._transfers.end(context)

    def _receive(self, requests: Iterator[bytes], context: Any) -> HealthCheckRequest:
        sent = self._transfers.receive(requests, context)
        if len(sent) > _LONGEST_REQUEST:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the request must be at most 1 KiB")
        try:
            request = HealthCheckRequest.FromString(sent)
        except DecodeError:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the request is no HealthCheckRequest")
        if request.service not in ("", SERVICE.full_name):
            request.service = "unknown"  # the servicer would keep each name for ever
        return request
