"""The `connectrpc` client. The shared cases use it too, with protobuf and compression."""

import pytest
from connectrpc.client import ResponseMetadata
from connectrpc.compression.gzip import GzipCompression

from tests.connect.calls import EXAMPLES, HAND, HEAVY, LONG_ANSWER, WRONG_HAND, kept_busy
from tests.connect.python_client import CODECS, PROTOCOLS, PythonClient
from tests.transports import RefusedError

pytestmark = pytest.mark.parametrize("protocol", PROTOCOLS)
with_each_codec = pytest.mark.parametrize("codec", CODECS)


@with_each_codec
@pytest.mark.parametrize("options", [{}, {"send_compression": None}], ids=["gzip", "plain"])
def test_every_rpc_answers_as_over_grpc(server, client, protocol, codec, options):
    caller = PythonClient(server.http, protocol, codec, **options)
    for request in EXAMPLES.values():
        assert caller.call(request) == client.call(request)


@with_each_codec
def test_an_error_has_its_details_and_request_id(server, protocol, codec):
    with ResponseMetadata() as response, pytest.raises(RefusedError) as refused:
        PythonClient(server.http, protocol, codec).call(WRONG_HAND, headers={"x-request-id": "py"})
    assert refused.value == RefusedError(
        "INVALID_ARGUMENT", "round: must be 1 to 3; got 4", "ERROR_REASON_INVALID_REQUEST", "round"
    )
    assert response.headers["x-request-id"] == "py"


@with_each_codec
@pytest.mark.parametrize("accepted", [[GzipCompression()], []], ids=["gzip", "none"])
def test_a_long_response_is_compressed_if_asked(server, client, protocol, codec, accepted):
    caller = PythonClient(server.http, protocol, codec, accept_compression=accepted)
    with ResponseMetadata() as response:
        assert caller.call(LONG_ANSWER) == client.call(LONG_ANSWER)
    # The client's HTTP library drops the encoding and the length of a body that it inflates.
    was_compressed = "grpc-encoding" in response.headers or "content-length" not in response.headers
    assert was_compressed == bool(accepted)


def test_a_key_is_needed(keyed, protocol):
    caller = PythonClient(keyed.http, protocol)
    assert caller.call(HAND, headers={"authorization": "Bearer sesame"}).hand.points == 31
    with pytest.raises(RefusedError) as refused:
        caller.call(HAND)
    assert refused.value.status == "UNAUTHENTICATED"


def test_a_timeout_passes(narrow, protocol):
    with kept_busy(narrow), pytest.raises(RefusedError) as late:
        PythonClient(narrow.http, protocol).call(HEAVY, timeout_ms=200)
    assert late.value.status == "DEADLINE_EXCEEDED"


def test_overload_is_told_apart_by_its_reason(narrow, protocol):
    with kept_busy(narrow, count=2), pytest.raises(RefusedError) as shed:
        PythonClient(narrow.http, protocol).call(HEAVY)
    assert shed.value.reason == "ERROR_REASON_OVERLOADED"
