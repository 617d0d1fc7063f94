"""What the Connect protocol asks of a server, checked with raw HTTP."""

import gzip

import pytest
from google.protobuf import json_format
from google.rpc import error_details_pb2

from numdeck import v1
from tests.connect.calls import EXAMPLES, HAND, LONG_ANSWER, WRONG_HAND
from tests.connect.wire import CONNECT, SERVICE, unpadded
from tests.transports import BY_NAME

JSON = {"content-type": "application/json"}
NO_SUCH_DEAL = v1.DealRequest(variant="twenty-four", numbers=[1, 1, 1, 1])


@pytest.mark.parametrize("name", EXAMPLES)
def test_json_is_that_of_rest(rest, name):
    rpc, request = BY_NAME[name], json_format.MessageToDict(EXAMPLES[name])
    response = rest.post(f"{SERVICE}/{name}", json=request)
    assert (response.status_code, response.headers["content-type"]) == (200, "application/json")
    assert response.json() == rest.request(rpc.verb, rpc.path, json=request or None).json()


@pytest.mark.parametrize("sent", ["application/json; charset=utf-8", "Application/JSON"])
def test_a_content_type_is_read_as_http_reads_it(server, sent):
    response = CONNECT.post(server, "ScoreHand", b'{"number": "142"}', {"content-type": sent})
    assert response.json()["hand"]["points"] == 31


@pytest.mark.parametrize(
    "sent",
    [
        "",
        "text/plain",
        "image/jpeg",
        "application/foo",
        "application/x-www-form-urlencoded",
        "application/protobuf",
        "application/connect+proto",
        "application/grpc",
        "application/grpc-web+thrift",
    ],
)
def test_another_content_type_gets_415_and_a_list(server, sent):
    response = CONNECT.send(server, HAND, {"content-type": sent})
    error = CONNECT.error(response)
    assert (response.status_code, error.status, error.field) == (415, "UNKNOWN", "Content-Type")
    taken = response.headers["accept-post"].split(", ")
    assert {"application/proto", "application/json", "application/grpc-web"} < set(taken)


@pytest.mark.parametrize("headers", [{}, JSON])
@pytest.mark.parametrize("verb", ["GET", "PUT", "DELETE"])
def test_only_post_is_taken(rest, verb, headers):
    query = {"encoding": "json", "message": "{}", "connect": "v1"}
    response = rest.request(verb, f"{SERVICE}/ListVariants", params=query, headers=headers)
    assert (response.status_code, response.headers["allow"]) == (405, "POST")
    error = CONNECT.error(response)
    assert (error.status, error.reason) == ("UNKNOWN", "ERROR_REASON_NO_SUCH_ROUTE")


def test_a_method_or_service_that_is_not_there_gets_404(server, rest):
    no_method = CONNECT.post(server, "Shuffle", b"")
    assert (no_method.status_code, CONNECT.error(no_method).status) == (404, "UNIMPLEMENTED")
    # Clients read a 404 as `unimplemented` if its body is no Connect error.
    no_service = rest.post("/numdeck.v2.ScoringService/Deal", headers=CONNECT.headers())
    assert no_service.status_code == 404
    assert no_service.headers["content-type"].startswith("text/html")


def test_the_version_may_be_left_out_but_is_otherwise_1(server):
    header = "Connect-Protocol-Version"
    assert CONNECT.call(server, HAND, {header: "1"}) == CONNECT.call(server, HAND)
    response = CONNECT.send(server, HAND, {header: "2"})
    assert (response.status_code, CONNECT.error(response).field) == (400, header)


def test_a_timeout_may_have_ten_digits(server):
    assert CONNECT.call(server, HAND, CONNECT.timeout("9" * 10)).hand.points == 31


@pytest.mark.parametrize("sent", ["", "-1", "+5000", "1.5", "1e3", "5_000", "5s", "1" * 11])
def test_any_other_timeout_is_refused(server, sent):
    response = CONNECT.send(server, HAND, CONNECT.timeout(sent))
    assert (response.status_code, CONNECT.error(response).field) == (400, "Connect-Timeout-Ms")


def test_each_detail_is_googles_message_with_a_readable_copy(server):
    info, faults = details = CONNECT.send(server, WRONG_HAND).json()["details"]
    assert (info["type"], faults["type"]) == ("google.rpc.ErrorInfo", "google.rpc.BadRequest")
    for detail in details:
        kind = getattr(error_details_pb2, detail["type"].removeprefix("google.rpc."))
        sent = kind.FromString(unpadded(detail["value"]))
        assert json_format.MessageToDict(sent) == detail["debug"]
    assert faults["debug"]["fieldViolations"][0]["field"] == "round"


@pytest.mark.parametrize(
    ("request_", "headers", "code", "status"),
    [
        (WRONG_HAND, {}, "invalid_argument", 400),
        (NO_SUCH_DEAL, {}, "failed_precondition", 400),
        (HAND, {"content-encoding": "br"}, "unimplemented", 501),
        (LONG_ANSWER, CONNECT.timeout(0), "deadline_exceeded", 504),
    ],
)
def test_a_code_has_its_http_status(server, request_, headers, code, status):
    response = CONNECT.send(server, request_, headers)
    assert (response.json()["code"], response.status_code) == (code, status)


@pytest.mark.parametrize(("body", "field"), [(b"{", "body"), (b'{"numbre": "1"}', "numbre")])
def test_wrong_json_is_refused_by_field(server, body, field):
    error = CONNECT.error(CONNECT.post(server, "ScoreHand", body, JSON))
    assert (error.status, error.field) == ("INVALID_ARGUMENT", field)


def test_an_empty_body_is_not_inflated(server, client):
    response = CONNECT.send_compressed(server, "ListVariants", b"")
    assert v1.ListVariantsResponse.FromString(CONNECT.message(response)) == client.list_variants()


def test_with_no_accept_encoding_the_requests_own_is_accepted(server):
    compressed = gzip.compress(LONG_ANSWER.SerializeToString())
    response = CONNECT.send_compressed(server, "SolveTarget", compressed)
    assert response.headers["content-encoding"] == "gzip"
