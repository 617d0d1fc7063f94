"""Waiting for a gRPC call's request, which a caller may never send."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import grpc

from numdeck_service.server.grpc.threads import Threads

Handler = Callable[[bytes, grpc.ServicerContext], bytes]

_SLOW_SECONDS = 0.05
_MOST_SLOW_CALLS = 64


class Arrivals:
    """gRPC would hold a thread for such a call for ever, so the waiting is done here."""

    def __init__(self, timeout: float, threads: Threads) -> None:
        self._threads = threads
        self._slow = 0
        self._timeout = timeout
        self._waiting: dict[grpc.ServicerContext, float] = {}

    def unary(
        self, handle: Handler, own_threads: ThreadPoolExecutor | None = None
    ) -> "grpc.RpcMethodHandler[bytes, bytes]":
        """A unary method. It poses as a stream, which is the same on the wire but starts sooner."""

        def receive(requests: Iterator[bytes], context: grpc.ServicerContext) -> bytes:
            self._waiting[context] = time.monotonic()
            try:
                sent = next(requests, None)
            finally:
                del self._waiting[context]
            if sent is None:
                context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the call ended with no request")
            return handle(sent, context)

        receive.experimental_thread_pool = own_threads  # type: ignore[attr-defined]
        return grpc.stream_unary_rpc_method_handler(receive)

    def sweep(self) -> None:
        """Cancel the calls that are too late, and let others run in place of the slow ones."""
        now = time.monotonic()
        waits = {context: now - since for context, since in self._waiting.copy().items()}
        for context, waited in waits.items():
            if waited > self._timeout:
                context.cancel()
        slow = min(sum(waited > _SLOW_SECONDS for waited in waits.values()), _MOST_SLOW_CALLS)
        self._threads.widen(slow - self._slow)
        self._slow = slow
