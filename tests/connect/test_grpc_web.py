"""What gRPC-Web asks of a server, checked with raw HTTP."""

import gzip
import json
from base64 import b64encode

import pytest

from numdeck import v1
from tests.connect.calls import HAND, HEAVY, LONG_ANSWER, kept_busy
from tests.connect.wire import (
    COMPRESSED,
    GRPC_WEB,
    GRPC_WEB_TEXT,
    SERVICE,
    TRAILERS,
    GrpcWeb,
    GrpcWebText,
    frame,
)

MESSAGE = HAND.SerializeToString()
TEXT = b64encode(frame(MESSAGE))


@pytest.mark.parametrize(
    "wire",
    [GrpcWeb("application/grpc-web"), GrpcWebText("application/grpc-web-text+proto")],
    ids=lambda wire: wire.content_type,
)
def test_protobuf_may_be_named_or_not(server, wire):
    assert wire.call(server, HAND).hand.points == 31


def test_a_frame_may_hold_json(server):
    wire = GrpcWeb("application/grpc-web+json")
    response = wire.post(server, "ScoreHand", frame(b'{"number": "142"}'))
    assert json.loads(wire.message(response))["hand"]["points"] == 31
    assert wire.error(wire.post(server, "ScoreHand", frame(b'{"round": "x"}'))).field == "round"


BAD_FRAMES = {
    "half a prefix": frame(MESSAGE)[:3],
    "cut short": frame(MESSAGE)[:-1],
    "a byte over": frame(MESSAGE) + b"\0",
    "no prefix": MESSAGE,
    "the longest length": b"\0\xff\xff\xff\xff" + MESSAGE,
    "an unknown flag": frame(MESSAGE, 2),
    "trailers": frame(b"grpc-status: 0\r\n", TRAILERS),
}


@pytest.mark.parametrize("body", BAD_FRAMES.values(), ids=BAD_FRAMES)
def test_a_body_is_one_whole_frame(server, body):
    for wire, sent in (GRPC_WEB, body), (GRPC_WEB_TEXT, b64encode(body)):
        error = wire.error(wire.post(server, "ScoreHand", sent))
        assert (error.status, error.field) == ("INVALID_ARGUMENT", "body")


@pytest.mark.parametrize("wire", [GRPC_WEB, GRPC_WEB_TEXT], ids=["binary", "text"])
@pytest.mark.parametrize(
    "body",
    [b"", frame(b"") * 2, frame(MESSAGE) * 2, frame(MESSAGE) * 3],
    ids=["none", "two empty", "two", "three"],
)
def test_any_other_number_of_messages_is_unimplemented(server, wire, body):
    sent = b64encode(body) if wire is GRPC_WEB_TEXT else body
    error = wire.error(wire.post(server, "ScoreHand", sent))
    assert (error.status, error.field) == ("UNIMPLEMENTED", "body")


def test_an_empty_message_is_a_message(server, client):
    assert GRPC_WEB.call(server, v1.ListVariantsRequest()) == client.list_variants()


BAD_TEXTS = {
    "cut short": TEXT[:5],
    "binary": frame(MESSAGE),
    "not ASCII": "é".encode(),
    "other signs within": TEXT[:4] + b"<!?>" + TEXT[4:],
    "more after the padding": TEXT + TEXT,
}


@pytest.mark.parametrize("text", BAD_TEXTS.values(), ids=BAD_TEXTS)
def test_a_text_is_base64_throughout(server, text):
    error = GRPC_WEB_TEXT.error(GRPC_WEB_TEXT.post(server, "ScoreHand", text))
    assert (error.status, error.field) == ("INVALID_ARGUMENT", "body")


@pytest.mark.parametrize("headers", [{}, {"grpc-encoding": "identity"}])
def test_a_compressed_frame_needs_its_encoding(server, headers):
    body = frame(gzip.compress(MESSAGE), COMPRESSED)
    error = GRPC_WEB.error(GRPC_WEB.post(server, "ScoreHand", body, headers))
    assert (error.status, error.field) == ("INTERNAL", "grpc-encoding")


def test_a_callers_framing_is_not_logged_as_a_fault_in_the_server(server):
    GRPC_WEB.post(server, "ScoreHand", frame(MESSAGE, COMPRESSED), {"x-request-id": "framing"})
    assert server.wait_for_entry(requestId="framing")["status"] == "INVALID_ARGUMENT"


def test_a_frame_may_be_plain_although_an_encoding_is_named(server):
    assert GRPC_WEB.call(server, HAND, {"grpc-encoding": "gzip"}).hand.points == 31


@pytest.mark.parametrize("wire", [GRPC_WEB, GRPC_WEB_TEXT], ids=["binary", "text"])
def test_whole_bodies_may_be_compressed_as_in_a_browser(server, client, wire):
    body = gzip.compress(wire.body(LONG_ANSWER.SerializeToString()))
    headers = {"content-encoding": "gzip", "accept-encoding": "gzip, deflate, br, zstd"}
    response = wire.post(server, "SolveTarget", body, headers)
    assert response.headers["content-encoding"] == "gzip"
    assert "grpc-encoding" not in response.headers
    assert v1.SolveTargetResponse.FromString(wire.message(response)) == client.call(LONG_ANSWER)


def test_a_response_is_not_compressed_twice(server):
    both = {"accept-encoding": "gzip", "grpc-accept-encoding": "gzip"}
    headers = GRPC_WEB.send(server, LONG_ANSWER, both).headers
    assert (headers["grpc-encoding"], headers.get("content-encoding")) == ("gzip", None)


@pytest.mark.parametrize("sent", ["1H", "1M", "60S", "60000m", "60000000u", "99999999H"])
def test_a_long_timeout_is_met(server, sent):
    assert GRPC_WEB.call(server, HAND, {"grpc-timeout": sent}).hand.points == 31


@pytest.mark.parametrize("sent", ["1S", "100m", "100000u", "99999999n"])
def test_a_short_timeout_passes(narrow, sent):
    """Each would outlast the client if it were read in the next larger unit."""
    with kept_busy(narrow):
        response = GRPC_WEB.send(narrow, HEAVY, {"grpc-timeout": sent})
    assert GRPC_WEB.error(response).status == "DEADLINE_EXCEEDED"


@pytest.mark.parametrize("sent", ["", "5", "S", "5s", "5ms", "-5S", "1.5S", "5 S", "1" * 11 + "n"])
def test_any_other_timeout_is_refused(server, sent):
    error = GRPC_WEB.error(GRPC_WEB.send(server, HAND, {"grpc-timeout": sent}))
    assert (error.status, error.field) == ("INVALID_ARGUMENT", "grpc-timeout")


def test_only_post_is_taken(rest):
    response = rest.get(f"{SERVICE}/ListVariants", headers=GRPC_WEB.headers())
    assert (GRPC_WEB.error(response).status, response.headers["allow"]) == ("UNIMPLEMENTED", "POST")


def test_a_method_or_service_that_is_not_there_is_unimplemented(server, rest):
    assert GRPC_WEB.error(GRPC_WEB.post(server, "Shuffle", frame(b""))).status == "UNIMPLEMENTED"
    no_service = rest.post("/numdeck.v2.Dealer/Deal", headers=GRPC_WEB.headers())
    assert no_service.status_code == 404  # which clients read as UNIMPLEMENTED


def test_a_callers_text_cannot_add_a_trailer(server):
    request = v1.DealRequest(variant="é%41\r\ngrpc-status: 0")
    error = GRPC_WEB.error(GRPC_WEB.send(server, request))
    assert (error.status, "é%41" in error.message) == ("INVALID_ARGUMENT", True)
