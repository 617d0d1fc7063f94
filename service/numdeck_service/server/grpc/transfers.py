"""The gRPC calls that are waiting for their callers, which gRPC itself would do for ever."""

import time
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue

import grpc

from numdeck_service.server.admission.light import MOST_WAITING_THREADS

_PLACES = 16
_SLOW_SECONDS = 0.2


class Transfers:
    """Limits the requests being received, each of which holds a thread and up to 4 MiB.

    A slow one is cancelled once another call has waited `patience` seconds for its place, and any
    at the time-out.
    """

    def __init__(self, timeout: float, patience: float) -> None:
        self._timeout, self._patience = timeout, patience
        self._places: SimpleQueue[None] = SimpleQueue()  # a Semaphore costs ten times as much
        for _ in range(_PLACES):
            self._places.put(None)
        self._waiting: dict[grpc.ServicerContext, float] = {}
        self._receiving: dict[grpc.ServicerContext, float] = {}
        self._sending: dict[grpc.ServicerContext, float] = {}

    def refuses(self) -> bool:
        """Whether too many calls are waiting for a place."""
        return len(self._waiting) >= MOST_WAITING_THREADS

    def begin(self, context: grpc.ServicerContext) -> None:
        """Wait for a place. `end` gives it back."""
        try:
            self._places.get_nowait()
        except Empty:
            self._waiting[context] = time.monotonic()
            self._places.get()
            del self._waiting[context]
        self._receiving[context] = time.monotonic()

    def end(self, context: grpc.ServicerContext) -> None:
        del self._receiving[context]
        self._places.put(None)

    def receive(self, requests: Iterator[bytes], context: grpc.ServicerContext) -> bytes:
        """The request of a unary call. Its handler poses as a stream's, so as to begin first."""
        self.begin(context)
        try:
            sent = next(requests, None)
        finally:
            self.end(context)
        if sent is None:
            context.abort(grpc.StatusCode.UNIMPLEMENTED, "the call ended with no request")
        return sent

    def after_sending(self, context: grpc.ServicerContext, release: Callable[[], None]) -> None:
        """Call `release` once the caller has taken the response, or has been cancelled."""

        def end() -> None:
            self._sending.pop(context, None)
            release()

        self._sending[context] = time.monotonic()
        if not context.add_callback(end):
            end()

    def sweep(self) -> None:
        """Cancel the transfers that are too slow."""
        now, receiving = time.monotonic(), self._receiving.copy()
        for context, since in (receiving | self._sending.copy()).items():
            if since < now - self._timeout:
                context.cancel()
        slow = [context for context, since in receiving.items() if since < now - _SLOW_SECONDS]
        overdue = sum(since < now - self._patience for since in self._waiting.copy().values())
        # The newest go first, since an honest upload loses least that way.
        for context in slow[::-1][:overdue]:
            context.cancel()
