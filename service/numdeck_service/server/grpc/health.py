"""gRPC health, on threads of its own, so that it answers however busy the others are."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from numdeck_service.api.rpcs import SERVICE
from numdeck_service.server.grpc.arrivals import Arrivals

PATH = f"/{health.SERVICE_NAME}/"
_CHECKING_THREADS = 128
"""Started only as needed. Anyone may call health, and a few stalled calls must not block it."""


class Health(health.HealthServicer):
    def __init__(self) -> None:
        super().__init__(experimental_thread_pool=ThreadPoolExecutor(4, "health-watch"))
        self._watches: set[grpc.ServicerContext] = set()
        self.set(SERVICE.full_name, HealthCheckResponse.SERVING)

    def methods(self, arrivals: Arrivals) -> dict[str, Any]:
        def check(sent: bytes, context: grpc.ServicerContext) -> bytes:
            return self.Check(HealthCheckRequest.FromString(sent), context).SerializeToString()

        return {
            PATH + "Check": arrivals.unary(check, ThreadPoolExecutor(_CHECKING_THREADS, "health")),
            PATH + "Watch": grpc.unary_stream_rpc_method_handler(
                self.Watch, HealthCheckRequest.FromString, HealthCheckResponse.SerializeToString
            ),
        }

    def Watch(self, request: Any, context: Any, send_response_callback: Any = None) -> Any:  # noqa: N802 (gRPC's name)
        self._watches.add(context)
        context.add_callback(lambda: self._watches.discard(context))
        return super().Watch(request, context, send_response_callback)

    def end_watches(self) -> None:
        """A watch never ends by itself, and would hold up the drain."""
        for context in list(self._watches):
            context.cancel()
