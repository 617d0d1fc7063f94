"""The limit on a request's size, as it is sent and once it is inflated."""

import gzip

import httpx

from numdeck import v1
from tests.connect.calls import HAND
from tests.connect.wire import CONNECT, GRPC_WEB, GRPC_WEB_TEXT, on_each_wire
from tests.costly_calls import LIMIT

pytestmark = on_each_wire

LARGEST_MESSAGE = {CONNECT: LIMIT, GRPC_WEB: LIMIT - 5, GRPC_WEB_TEXT: LIMIT * 3 // 4 - 5}
"""The limit is on the body, with its frame's prefix and its base64."""


def hand_of_size(size):
    """A request that a field of a later release fills out."""
    start = HAND.SerializeToString() + b"\xfa\x7f"  # field 2047, with a length
    length = size - len(start) - 4
    varint = bytes(length >> shift & 0x7F | (0x80 if shift < 21 else 0) for shift in (0, 7, 14, 21))
    return start + varint + bytes(length)


def points(wire, response):
    return v1.ScoreHandResponse.FromString(wire.message(response)).hand.points


def assert_too_large(wire, response):
    error = wire.error(response)
    assert (error.status, error.reason) == ("RESOURCE_EXHAUSTED", "ERROR_REASON_TOO_LARGE")
    assert response.status_code == (429 if wire is CONNECT else 200)
    assert "retry-after" not in response.headers


def test_a_body_may_reach_the_limit(server, wire):
    body = wire.body(hand_of_size(LARGEST_MESSAGE[wire]))
    assert len(body) == LIMIT
    assert points(wire, wire.post(server, "ScoreHand", body)) == 31


def test_a_longer_one_is_refused_before_it_is_sent(server, wire):
    with wire.begin(server, "ScoreHand", b"", {"content-length": LIMIT + 1}) as connection:
        reply = connection.getresponse()
        response = httpx.Response(reply.status, headers=reply.getheaders(), content=reply.read())
    assert_too_large(wire, response)


def test_a_longer_one_is_refused_in_chunks_too(server, wire):
    body = wire.body(hand_of_size(LARGEST_MESSAGE[wire] + 1))
    assert_too_large(wire, wire.post(server, "ScoreHand", iter([body])))


def test_a_message_may_inflate_to_the_limit_and_no_further(server, wire):
    def send(size):
        return wire.send_compressed(server, "ScoreHand", gzip.compress(hand_of_size(size), 1))

    assert points(wire, send(LIMIT)) == 31
    assert_too_large(wire, send(LIMIT + 1))
