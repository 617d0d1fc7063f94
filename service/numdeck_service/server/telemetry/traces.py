"""OpenTelemetry traces: one span for each call. Needs the `traces` extra.

Spans follow version 1.45 of the semantic conventions, but hold no path and no address.
"""

from http import HTTPMethod
from importlib.metadata import version
from typing import Any

from opentelemetry import propagate
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode

from numdeck_service.api import RPCS
from numdeck_service.api.errors import Reason
from numdeck_service.server.telemetry.record import CallRecord

_PATH = "/v1/traces"
_CONTEXT = {b"traceparent", b"tracestate"}
_METHODS = {rpc.name: rpc.grpc_path.removeprefix("/") for rpc in RPCS}
_SYSTEMS = {"grpc": "grpc", "grpc-web": "grpc", "connect": "connectrpc", "http": "rest"}
_ERRORS = {"UNKNOWN", "DEADLINE_EXCEEDED", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS"}


class Traces:
    """Sends spans to an OTLP/HTTP collector, in batches."""

    def __init__(self, endpoint: str, scheme: str) -> None:
        self._scheme = scheme
        url = endpoint.rstrip("/").removesuffix(_PATH) + _PATH
        ours = Resource.create({"service.name": "numdeck", "service.version": version("numdeck")})
        self._provider = TracerProvider(resource=ours.merge(OTELResourceDetector().detect()))
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(url, timeout=3)))
        self._tracer = self._provider.get_tracer("numdeck")

    def record(self, call: CallRecord, end: float, seconds: float) -> str:
        """Record a call that has ended, under its caller's trace. Returns the trace's ID."""
        is_rpc = call.transport != "http" or call.method in _METHODS
        name, attributes = _as_rpc(call) if is_rpc else _as_http(call, self._scheme)
        attributes |= {
            "numdeck.transport": call.transport,
            "numdeck.method": call.method,
            "numdeck.request_id": call.request_id,
            "numdeck.caller": call.caller,
            "numdeck.reason": call.reason and Reason.Name(call.reason),
        }
        sent = _CONTEXT & call.headers.keys()
        parent = {name.decode(): call.headers[name].decode("latin-1") for name in sent}
        span = self._tracer.start_span(
            name,
            context=propagate.extract(parent),
            kind=SpanKind.SERVER,
            attributes={key: value for key, value in attributes.items() if value},
            start_time=int((end - seconds) * 1e9),
        )
        if attributes["error.type"]:
            span.set_status(StatusCode.ERROR)
        span.end(int(end * 1e9))
        return f"{span.get_span_context().trace_id:032x}"

    def close(self) -> None:
        self._provider.shutdown()


def _as_rpc(call: CallRecord) -> tuple[str, dict[str, Any]]:
    system, method, code = _SYSTEMS[call.transport], _METHODS.get(call.method), call.status
    if call.transport == "connect":  # which has its own spelling, and no code for success
        code = {"OK": "", "CANCELLED": "canceled"}.get(code, code.lower())
    return method or system, {
        "rpc.system.name": system,
        "rpc.method": method or "_OTHER",
        "rpc.status_code": code,
        "error.type": call.status in _ERRORS and code,
    }


def _as_http(call: CallRecord, scheme: str) -> tuple[str, dict[str, Any]]:
    verb = call.verb if call.verb in HTTPMethod.__members__ else None
    fault = call.status == "INTERNAL" and call.status  # which may come after the response's head
    return verb or "HTTP", {
        "http.request.method": verb or "_OTHER",
        "http.response.status_code": call.http_status,
        "url.scheme": scheme,
        "error.type": str(call.http_status) if call.http_status >= 500 else fault,
    }
