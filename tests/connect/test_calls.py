"""What holds for a call over either protocol: its answer, its key and its errors."""

import pytest

from tests.connect.calls import EXAMPLES, HAND, WRONG_HAND
from tests.connect.wire import CONNECT, on_each_wire
from tests.transports import RefusedError, through

pytestmark = on_each_wire


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_rpc_answers_as_over_grpc(server, client, wire, name):
    assert wire.call(server, EXAMPLES[name]) == client.call(EXAMPLES[name])


def test_an_error_is_that_of_grpc(server, client, wire):
    with pytest.raises(RefusedError) as over_grpc:
        through(client)("ScoreHand", {"number": "142", "round": 4})
    assert wire.error(wire.send(server, WRONG_HAND)) == over_grpc.value


@pytest.mark.parametrize("method", ["Shuffle", "scorehand", "ScoreHand/", ""])
def test_an_unknown_method_is_unimplemented(server, wire, method):
    error = wire.error(wire.post(server, method, wire.body(b"")))
    assert (error.status, error.reason) == ("UNIMPLEMENTED", "ERROR_REASON_NO_SUCH_ROUTE")
    assert "ScoreHand" in error.message


def test_bytes_that_are_no_request_are_refused(server, wire):
    error = wire.error(wire.post(server, "ScoreHand", wire.body(b"\xff\xff")))
    assert (error.status, error.reason) == ("INVALID_ARGUMENT", "ERROR_REASON_INVALID_REQUEST")


def test_a_query_is_refused(server, wire):
    assert wire.error(wire.post(server, "Deal?seed=a", wire.body(b""))).field == "query"


def test_a_body_may_come_in_chunks(server, wire):
    body = wire.body(HAND.SerializeToString())
    response = wire.post(server, "ScoreHand", (bytes([byte]) for byte in body))
    assert wire.message(response) == wire.message(wire.send(server, HAND))


def test_a_key_lets_a_call_in(keyed, wire):
    assert wire.call(keyed, HAND, {"authorization": "Bearer sesame"}).hand.points == 31


@pytest.mark.parametrize("headers", [{}, {"authorization": "Bearer barley"}])
def test_every_rpc_needs_the_key(keyed, wire, headers):
    for request in EXAMPLES.values():
        response = wire.send(keyed, request, headers)
        error = wire.error(response)
        assert (error.status, error.reason) == ("UNAUTHENTICATED", "ERROR_REASON_BAD_API_KEY")
        assert response.status_code == (401 if wire is CONNECT else 200)
        assert response.headers["www-authenticate"] == "Bearer"
