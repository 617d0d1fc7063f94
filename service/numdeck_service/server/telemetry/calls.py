"""Records each call as a count, a log line and a span, without its request or response."""

import asyncio
import logging
import random
import re
import time
from collections import deque
from collections.abc import Mapping

from numdeck_service.api.errors import CallError, Reason
from numdeck_service.errors import InvalidError
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry import logs, metrics

REQUEST_ID = "x-request-id"
FLUSH_SECONDS = 0.1
_BATCH = 32
_is_valid_request_id = re.compile(r"[\w.:;/=+@-]{1,128}", re.ASCII).fullmatch

log = logging.getLogger(__name__)


class CallRecord:
    """One call, from its arrival until `Telemetry.finish`."""

    status = "OK"
    caller = ""
    reason: "Reason.ValueType | None" = None

    def __init__(self, transport: str, method: str, headers: Mapping[str, str]) -> None:
        self.started = time.perf_counter()
        self.transport = transport
        self.method = method
        self.headers = headers
        sent = headers.get(REQUEST_ID)
        self.request_id = (
            sent if sent and _is_valid_request_id(sent) else f"{random.getrandbits(64):016x}"
        )

    def fail(self, error: Exception) -> CallError:
        """Note why the call failed, and give what its caller should be told."""
        if isinstance(error, InvalidError):
            error = CallError.invalid(error)
        elif not isinstance(error, CallError):
            log.error("a call failed", exc_info=error, extra={"request_id": self.request_id})
            message = f"a fault in the server, logged under request ID {self.request_id}"
            error = CallError(Reason.ERROR_REASON_INTERNAL, message)
        self.status, self.reason = error.code.name, error.reason
        return error.detached()


class Telemetry:
    """Records calls in batches, since code that runs in a loop costs far less than cold code."""

    def __init__(self, settings: Settings) -> None:
        self._finished: deque[tuple[CallRecord, float]] = deque()
        self._scrape_delay = 2 * FLUSH_SECONDS if settings.workers > 1 else 0
        self._logs_calls = settings.log_level == "info"
        self._traces = None
        if settings.otlp_endpoint:
            from numdeck_service.server.telemetry.traces import Traces  # an optional extra

            self._traces = Traces(settings.otlp_endpoint)

    def finish(self, call: CallRecord) -> None:
        """Note that the call has ended. The next flush records it."""
        self._finished.append((call, time.perf_counter()))
        if len(self._finished) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        """Record every finished call. The worker does this each FLUSH_SECONDS."""
        while True:
            try:
                call, ended = self._finished.popleft()
            except IndexError:
                return
            self._record(call, ended)

    async def metrics(self) -> bytes:
        """The metrics of all workers, with every call that has finished so far."""
        await asyncio.sleep(self._scrape_delay)  # until the other workers have flushed
        self.flush()
        try:
            return await asyncio.to_thread(metrics.exposition)
        except TimeoutError:
            # A partial sum would look to Prometheus like a restart.
            message = "the supervisor, which sums the workers' metrics, is not answering"
            raise CallError(Reason.ERROR_REASON_OVERLOADED, message) from None

    def _record(self, call: CallRecord, ended: float) -> None:
        seconds = ended - call.started
        metrics.count(call.transport, call.method, call.status, seconds)
        entry = {
            "level": "info",
            "message": "call",
            "requestId": call.request_id,
            "transport": call.transport,
            "method": call.method,
            "status": call.status,
            "microseconds": int(seconds * 1e6),
        }
        if call.reason:
            entry["reason"] = Reason.Name(call.reason)
            if call.reason == Reason.ERROR_REASON_OVERLOADED:
                metrics.SHED_CALLS.inc()
        end = time.time() - (time.perf_counter() - ended)
        if self._traces:
            attributes = {
                "rpc.system": call.transport,
                "rpc.method": call.method,
                "numdeck.status": call.status,
                "numdeck.request_id": call.request_id,
            }
            failed = call.status in ("INTERNAL", "DEADLINE_EXCEEDED")
            entry["traceId"] = self._traces.record(call.headers, attributes, end, seconds, failed)
        if self._logs_calls:
            logs.write(entry, end)

    def close(self) -> None:
        self.flush()
        if self._traces:
            self._traces.close()
