"""Records each call as a count, a log line and a span, without its request or response."""

import asyncio
import threading
import time
from collections import deque
from datetime import UTC, datetime

from numdeck_service.api.errors import CallError, Reason
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry import logs, metrics
from numdeck_service.server.telemetry.record import CallRecord

FLUSH_SECONDS = 0.1
_BATCH = 32
_OVERLOADED = Reason.ERROR_REASON_OVERLOADED  # protobuf is slow to look a name up


class Telemetry:
    """Records calls in batches, since code that runs in a loop costs far less than cold code."""

    def __init__(self, settings: Settings) -> None:
        self._finished: deque[tuple[CallRecord, float]] = deque()
        self._flushing = threading.Lock()
        self._scrape_delay = 2 * FLUSH_SECONDS if settings.workers > 1 else 0
        self._logs_calls = settings.log_level == "info"
        self._traces = None
        if settings.otlp_endpoint:
            from numdeck_service.server.telemetry.traces import Traces  # an optional extra

            self._traces = Traces(settings.otlp_endpoint, "https" if settings.tls_cert else "http")

    def finish(self, call: CallRecord) -> None:
        """Note that the call has ended. The next flush records it."""
        self._finished.append((call, time.perf_counter()))
        if len(self._finished) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        """Record every finished call. The worker does this each FLUSH_SECONDS."""
        epoch = time.time() - time.perf_counter()
        with self._flushing:
            for _ in range(len(self._finished)):
                call, ended = self._finished.popleft()
                self._record(call, epoch + ended, ended - call.started)

    async def metrics(self, accept: str) -> tuple[bytes, str]:
        """The metrics of all workers, with every call that has finished, and their media type."""
        await asyncio.sleep(self._scrape_delay)  # until the other workers have flushed
        self.flush()
        try:
            return await asyncio.to_thread(metrics.exposition, accept)
        except TimeoutError:
            # A partial sum would look to Prometheus like a restart.
            message = "the supervisor, which sums the workers' metrics, is not answering"
            raise CallError(_OVERLOADED, message) from None

    def _record(self, call: CallRecord, end: float, seconds: float) -> None:
        metrics.CALLS.count(call, seconds)
        if call.reason == _OVERLOADED:
            metrics.SHED_CALLS.labels(call.caller).inc()
        trace_id = self._traces and self._traces.record(call, end, seconds)
        if not self._logs_calls:
            return
        entry = {
            "time": datetime.fromtimestamp(end, UTC),
            "level": "info",
            "message": "call",
            "requestId": call.request_id,
            "transport": call.transport,
            "method": call.method,
            "status": call.status,
            "microseconds": int(seconds * 1e6),
        }
        if call.caller:
            entry["caller"] = call.caller
        if call.reason:
            entry["reason"] = Reason.Name(call.reason)
        if trace_id:
            entry["traceId"] = trace_id
        logs.write_stamped(entry)

    def close(self) -> None:
        self.flush()
        if self._traces:
            self._traces.close()
