import threading
from wsgiref.simple_server import make_server

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.connect.calls import HAND, WRONG_HAND
from tests.connect.wire import CONNECT, GRPC_WEB, on_each_wire
from tests.servers import metric, start_server


@on_each_wire
@pytest.mark.parametrize(("request_", "status"), [(HAND, "OK"), (WRONG_HAND, "INVALID_ARGUMENT")])
def test_a_call_is_counted_timed_and_logged_under_its_transport(server, wire, request_, status):
    labels = {"transport": wire.transport, "method": "ScoreHand"}

    def counts():
        return (
            metric(server, "numdeck_calls_total", **labels, status=status),
            metric(server, "numdeck_call_seconds_count", **labels),
        )

    (counted, timed), request_id = counts(), f"{status}/{wire.content_type}"
    response = wire.send(server, request_, {"x-request-id": request_id})
    assert response.headers["x-request-id"] == request_id
    assert counts() == (counted + 1, timed + 1)
    assert server.wait_for_entry(requestId=request_id, **labels)["status"] == status


@on_each_wire
def test_a_callers_path_and_content_type_are_not_kept(server, rest, wire):
    unknown = wire.post(server, "UNLISTED", b"")
    entry = server.wait_for_entry(requestId=unknown.headers["x-request-id"])
    assert (entry["transport"], entry["method"]) == (wire.transport, "other")
    assert entry["status"] == "UNIMPLEMENTED"
    untyped = wire.send(server, HAND, {"content-type": "text/UNLISTED"})
    server.wait_for_entry(requestId=untyped.headers["x-request-id"])
    assert "UNLISTED" not in server.log + rest.get("/metrics").text


@pytest.fixture
def collector():
    """An OTLP endpoint, and the spans that it has been sent."""
    spans = []

    def collect(environ, start_response):
        export = environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))
        for resource in ExportTraceServiceRequest.FromString(export).resource_spans:
            spans.extend(resource.scope_spans[0].spans)
        start_response("200 OK", [])
        return []

    with make_server("127.0.0.1", 0, collect) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}", spans
        listening.shutdown()


def test_a_span_joins_its_callers_trace(collector):
    (endpoint, spans), trace, parent = collector, "12" * 16, "34" * 8
    with start_server("--otlp-endpoint", endpoint) as server:
        for wire in (CONNECT, GRPC_WEB):
            wire.call(server, HAND, {"traceparent": f"00-{trace}-{parent}-01"})
            server.wait_for_entry(traceId=trace, transport=wire.transport)
    joined = {(span.name, span.trace_id.hex(), span.parent_span_id.hex()) for span in spans}
    assert joined == {("ScoreHand", trace, parent)}
    systems = [a.value.string_value for s in spans for a in s.attributes if a.key == "rpc.system"]
    assert systems == ["connect", "grpc-web"]
