import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import grpc
import httpx
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from numdeck import InvalidRequestError, v1
from numdeck.v1.service_pb2_grpc import ScoringServiceStub
from numdeck_service.server.telemetry.calls import CallRecord
from tests.servers import metric, start_server

ROUND = {
    "numbers": [1, 2],
    "targets": [3],
    "players": [{"name": "PRIVATE", "expressions": ["PRIVATE"]}],
}


def test_a_request_id_is_passed_through_logged_and_returned(server, client, rest):
    response = rest.get("/v1/variants", headers={"x-request-id": "over-rest"})
    assert response.headers["x-request-id"] == "over-rest"
    assert server.wait_for_entry(requestId="over-rest")["method"] == "ListVariants"
    with pytest.raises(InvalidRequestError) as refused:
        client.call(v1.ScoreHandRequest(), request_id="over-grpc")
    assert refused.value.request_id == "over-grpc"
    assert server.wait_for_entry(requestId="over-grpc")["status"] == "INVALID_ARGUMENT"


@pytest.mark.parametrize("sent", ['"}{', "x" * 200, ""])
def test_an_unfit_request_id_is_replaced(server, rest, sent):
    given = rest.get("/v1/variants", headers={"x-request-id": sent}).headers["x-request-id"]
    assert given.isalnum()
    assert server.wait_for_entry(requestId=given)


def test_calls_are_counted_and_no_pupils_words_are_kept(server, client, rest):
    before = metric(server, "numdeck_calls_total", method="ScoreRound")
    client.score_round(**ROUND)
    rest.post("/v1/score-round", json=ROUND | {"variant": "PRIVATE"})
    rest.get("/PRIVATE?PRIVATE")
    server.wait_for_entry(requestId=rest.get("/v1/PRIVATE").headers["x-request-id"])
    assert metric(server, "numdeck_calls_total", method="ScoreRound") == before + 2
    assert "PRIVATE" not in server.log + rest.get("/metrics").text
    assert all(json.loads(line)["time"] for line in server.log.split("\n")[:-1])


def test_a_fault_tells_the_caller_only_its_request_id():
    error = CallRecord("http", "Deal", {"x-request-id": "abc"}).fail(KeyError("PRIVATE"))
    assert (error.code.name, "abc" in error.message) == ("INTERNAL", True)
    assert "PRIVATE" not in error.message


def test_a_span_joins_its_callers_trace_on_either_port():
    exports = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            exports.append(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()

    trace, parent, state = "ab" * 16, "cd" * 8, "school=7b,other=1"
    context = {"traceparent": f"00-{trace}-{parent}-01", "tracestate": state}
    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.serve_forever, daemon=True).start()
        with (
            start_server("--otlp-endpoint", f"http://127.0.0.1:{collector.server_port}") as server,
            grpc.insecure_channel(server.grpc) as channel,
        ):
            httpx.post(server.http + "/v1/score-round", json=ROUND, headers=context)
            ScoringServiceStub(channel).ScoreRound(
                v1.ScoreRoundRequest(**ROUND), metadata=tuple(context.items())
            )
            server.wait_for_entry(traceId=trace, transport="http")
            server.wait_for_entry(traceId=trace, transport="grpc")
        collector.shutdown()
    exported = b"".join(exports)
    assert [
        (span.name, span.trace_id.hex(), span.parent_span_id.hex(), span.trace_state)
        for resource in ExportTraceServiceRequest.FromString(exported).resource_spans
        for span in resource.scope_spans[0].spans
    ] == [("ScoreRound", trace, parent, state)] * 2
    assert b"PRIVATE" not in exported
