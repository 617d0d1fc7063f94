import json
import threading
from contextlib import contextmanager, suppress
from importlib.metadata import version
from wsgiref.simple_server import make_server

import grpc
import httpx
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span
from prometheus_client import REGISTRY

from numdeck import InvalidRequestError, v1
from numdeck.v1.service_pb2_grpc import ScoringServiceStub
from numdeck_service.api import CallError
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry import logs, metrics
from numdeck_service.server.telemetry.calls import Telemetry
from numdeck_service.server.telemetry.record import CallRecord
from tests.connect.wire import CONNECT, GRPC_WEB
from tests.servers import metric, start_server

ROUND = {
    "numbers": [1, 2],
    "targets": [3],
    "players": [{"name": "PRIVATE", "expressions": ["PRIVATE"]}],
}
TRACE, PARENT, STATE = "ab" * 16, "cd" * 8, "school=7b,other=1"
SCORE_ROUND = "numdeck.v1.ScoringService/ScoreRound"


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
    error = CallRecord("http", "Deal", {b"x-request-id": b"abc"}).fail(KeyError("PRIVATE"))
    assert (error.code.name, "abc" in error.message) == ("INTERNAL", True)
    assert "PRIVATE" not in error.message


def test_a_callers_name_is_logged_and_counted(monkeypatch):
    monkeypatch.setattr(logs, "write_stamped", (lines := []).append)
    telemetry = Telemetry(Settings(log_level="info"))
    for caller in "north.7b", "":
        call = CallRecord("grpc", "Deal", {})
        call.caller = caller
        call.fail(CallError.overloaded())
        telemetry.finish(call)
    telemetry.flush()
    metrics.count_heavy("north.7b", 1.5)
    assert [line.get("caller", "left out") for line in lines] == ["north.7b", "left out"]
    assert {
        sample.name: sample.value
        for family in REGISTRY.collect()
        for sample in family.samples
        if sample.labels.get("caller") == "north.7b"
    } == {
        "numdeck_calls_total": 1,
        "numdeck_shed_calls_total": 1,
        "numdeck_heavy_seconds_total": 1.5,
    }


@contextmanager
def collector():
    """An OTLP endpoint, and an export that grows by all that it is sent."""
    export = ExportTraceServiceRequest()

    def collect(environ, start_response):
        export.MergeFromString(environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])))
        start_response("200 OK", [])
        return []

    with make_server("127.0.0.1", 0, collect) as listening:
        threading.Thread(target=listening.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}", export
        listening.shutdown()


def attributes_of(owner):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in owner.attributes}


def spans_in(export):
    """By request ID."""
    spans = [span for resource in export.resource_spans for span in resource.scope_spans[0].spans]
    return {attributes_of(span)["numdeck.request_id"]: span for span in spans}


def standard_attributes(span):
    """Those of the conventions. A span has failed exactly if it has an `error.type`."""
    found = {key: value for key, value in attributes_of(span).items() if "numdeck." not in key}
    assert (span.status.code == span.status.STATUS_CODE_ERROR) == ("error.type" in found)
    return found


@pytest.fixture(scope="module")
def export():
    """What a server exports of calls of each kind, whose request IDs name them."""

    def named(name):
        return {"traceparent": f"00-{TRACE}-{PARENT}-01", "tracestate": STATE, "x-request-id": name}

    right, wrong = v1.ScoreRoundRequest(**ROUND), v1.ScoreRoundRequest(variant="PRIVATE")
    with (
        collector() as (endpoint, export),
        start_server("--otlp-endpoint", endpoint) as server,
        grpc.insecure_channel(server.grpc) as channel,
        httpx.Client(base_url=server.http) as http,
    ):
        for name, request in ("grpc", right), ("grpc/wrong", wrong):
            with suppress(grpc.RpcError):
                ScoringServiceStub(channel).ScoreRound(request, metadata=[*named(name).items()])
        for wire in CONNECT, GRPC_WEB:
            wire.send(server, right, named(wire.transport))
            wire.send(server, wrong, named(f"{wire.transport}/wrong"))
            wire.post(server, "PRIVATE", b"", named(f"{wire.transport}/unknown"))
        http.post("/v1/score-round", json=ROUND, headers=named("rest"))
        http.get("/PRIVATE?PRIVATE", headers=named("page"))
        server.wait_for_entry(traceId=TRACE, requestId="page")
    return export


def test_a_span_joins_its_callers_trace_and_holds_no_path_or_body(export):
    assert [
        (span.trace_id.hex(), span.parent_span_id.hex(), span.trace_state, span.kind)
        for span in spans_in(export).values()
    ] == [(TRACE, PARENT, STATE, Span.SPAN_KIND_SERVER)] * 10
    assert b"PRIVATE" not in export.SerializeToString()
    resource = attributes_of(export.resource_spans[0].resource)
    assert resource["service.name"] == "numdeck"
    assert resource["service.version"] == version("numdeck")


@pytest.mark.parametrize(
    ("call", "system", "code"),
    [
        ("grpc", "grpc", "OK"),
        ("grpc/wrong", "grpc", "INVALID_ARGUMENT"),
        ("grpc-web", "grpc", "OK"),
        ("grpc-web/wrong", "grpc", "INVALID_ARGUMENT"),
        ("connect", "connectrpc", None),
        ("connect/wrong", "connectrpc", "invalid_argument"),
        ("rest", "rest", "OK"),
    ],
)
def test_an_rpcs_span_follows_the_rpc_conventions(export, call, system, code):
    span = spans_in(export)[call]
    found = standard_attributes(span)
    assert (span.name, found.pop("rpc.status_code", None)) == (SCORE_ROUND, code)
    assert found == {"rpc.system.name": system, "rpc.method": SCORE_ROUND}


@pytest.mark.parametrize(
    ("transport", "system", "code"),
    [("grpc-web", "grpc", "UNIMPLEMENTED"), ("connect", "connectrpc", "unimplemented")],
)
def test_an_unknown_rpcs_span_is_named_after_its_system(export, transport, system, code):
    span = spans_in(export)[f"{transport}/unknown"]
    assert span.name == system
    assert standard_attributes(span) == {
        "rpc.system.name": system,
        "rpc.method": "_OTHER",
        "rpc.status_code": code,
        "error.type": code,
    }


def test_a_pages_span_follows_the_http_conventions(export):
    span = spans_in(export)["page"]
    assert span.name == "GET"
    assert standard_attributes(span) == {
        "http.request.method": "GET",
        "http.response.status_code": 404,
        "url.scheme": "http",
    }


def span_of(transport, method, **fields):
    call = CallRecord(transport, method, {})
    vars(call).update(fields)
    with collector() as (endpoint, export):
        telemetry = Telemetry(Settings(otlp_endpoint=endpoint, log_level="error"))
        telemetry.finish(call)
        telemetry.close()
    return spans_in(export)[call.request_id]


@pytest.mark.parametrize(
    ("transport", "method", "fields", "name", "error"),
    [
        ("grpc", "ScoreRound", {"status": "INTERNAL"}, SCORE_ROUND, "INTERNAL"),
        ("http", "ScoreRound", {"status": "DEADLINE_EXCEEDED"}, SCORE_ROUND, "DEADLINE_EXCEEDED"),
        ("grpc", "ScoreRound", {"status": "RESOURCE_EXHAUSTED"}, SCORE_ROUND, None),
        ("http", "page", {"verb": "POST", "http_status": 503}, "POST", "503"),
        (
            "http",
            "page",
            {"verb": "GET", "http_status": 200, "status": "INTERNAL"},
            "GET",
            "INTERNAL",
        ),
        ("http", "other", {"verb": "PURGE", "http_status": 404}, "HTTP", None),
    ],
)
def test_a_span_fails_where_the_conventions_say(transport, method, fields, name, error):
    span = span_of(transport, method, **fields)
    assert (span.name, standard_attributes(span).get("error.type")) == (name, error)


def test_a_span_names_the_caller_and_the_reason():
    reason = v1.ErrorReason.ERROR_REASON_CANCELLED
    found = attributes_of(
        span_of("connect", "Deal", caller="7b", status="CANCELLED", reason=reason)
    )
    assert (found["numdeck.caller"], found["rpc.status_code"]) == ("7b", "canceled")
    assert found["numdeck.reason"] == "ERROR_REASON_CANCELLED"
