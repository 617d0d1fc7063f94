"""OpenTelemetry traces: one span for each call. Needs the `traces` extra."""

from collections.abc import Mapping

from opentelemetry import propagate
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import SERVICE_NAME, OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode

_PATH = "/v1/traces"
_CONTEXT = {"traceparent", "tracestate"}


class Traces:
    """Sends spans to an OTLP/HTTP collector, in batches."""

    def __init__(self, endpoint: str) -> None:
        url = endpoint.rstrip("/").removesuffix(_PATH) + _PATH
        resource = Resource.create({SERVICE_NAME: "numdeck"}).merge(OTELResourceDetector().detect())
        self._provider = provider = TracerProvider(resource=resource)
        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(url, timeout=3)))
        self._tracer = provider.get_tracer("numdeck")

    def record(
        self,
        headers: Mapping[str, str],
        attributes: Mapping[str, str],
        end: float,
        seconds: float,
        failed: bool,
    ) -> str:
        """Record a call that has ended, under its caller's trace. Returns the trace's ID."""
        span = self._tracer.start_span(
            attributes["rpc.method"],
            context=propagate.extract({name: headers[name] for name in _CONTEXT & headers.keys()}),
            kind=SpanKind.SERVER,
            attributes=attributes,
            start_time=int((end - seconds) * 1e9),
        )
        if failed:
            span.set_status(StatusCode.ERROR)
        span.end(int(end * 1e9))
        return f"{span.get_span_context().trace_id:032x}"

    def close(self) -> None:
        self._provider.shutdown()
