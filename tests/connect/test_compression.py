import gzip
import zlib

import pytest

from numdeck import v1
from tests.connect.calls import HAND, LONG_ANSWER
from tests.connect.wire import on_each_wire

pytestmark = on_each_wire

MESSAGE = HAND.SerializeToString()
GZIPPED = gzip.compress(MESSAGE, mtime=0)


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [("gzip", gzip.compress), ("GZIP", gzip.compress), ("deflate", zlib.compress)],
)
def test_a_request_may_be_compressed(server, wire, encoding, compress):
    response = wire.send_compressed(server, "ScoreHand", compress(MESSAGE), encoding)
    assert v1.ScoreHandResponse.FromString(wire.message(response)).hand.points == 31


def test_identity_is_no_compression(server, wire):
    assert wire.call(server, HAND, {wire.encoding_header: "identity"}).hand.points == 31


@pytest.mark.parametrize("encoding", ["br", "zstd", "gzip, gzip"])
def test_an_unknown_encoding_is_unimplemented_and_the_known_are_listed(server, wire, encoding):
    response = wire.send_compressed(server, "ScoreHand", GZIPPED, encoding)
    error = wire.error(response)
    assert (error.status, "gzip or deflate" in error.message) == ("UNIMPLEMENTED", True)
    assert response.headers[wire.accept_header] == "gzip, deflate"


@pytest.mark.parametrize(
    "sent", [MESSAGE, GZIPPED[:-1], GZIPPED + b"x"], ids=["plain", "cut short", "a byte over"]
)
def test_a_broken_stream_is_refused(server, wire, sent):
    error = wire.error(wire.send_compressed(server, "ScoreHand", sent))
    assert (error.status, error.field) == ("INVALID_ARGUMENT", "body")


@pytest.mark.parametrize("accepted", ["gzip", "zstd,gzip", "br, gzip, identity"])
def test_a_long_response_is_compressed(server, client, wire, accepted):
    response = wire.send(server, LONG_ANSWER, {wire.accept_header: accepted})
    message = wire.message(response)
    assert response.headers[wire.encoding_header] == "gzip"
    assert response.num_bytes_downloaded < len(message) / 2
    assert v1.SolveTargetResponse.FromString(message) == client.call(LONG_ANSWER)


@pytest.mark.parametrize("accepted", [None, "identity", "br", "gzip;q=0", "x-gzip2"])
def test_but_only_for_a_caller_that_accepts_gzip(server, wire, accepted):
    response = wire.send(server, LONG_ANSWER, accepted and {wire.accept_header: accepted})
    assert response.num_bytes_downloaded >= len(wire.message(response))
    assert not {"content-encoding", "grpc-encoding"} & set(response.headers)


def test_a_short_response_is_not(server, wire):
    response = wire.send(server, HAND, {wire.accept_header: "gzip"})
    assert wire.message(response)
    assert wire.encoding_header not in response.headers
