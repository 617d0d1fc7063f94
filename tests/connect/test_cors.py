"""The headers that the browser tests do not send or read."""

import httpx
import pytest

from tests.connect.calls import HAND
from tests.connect.wire import SERVICE, on_each_wire
from tests.servers import ORIGIN


def preflight(server, header):
    asked = {"access-control-request-method": "POST", "access-control-request-headers": header}
    return httpx.options(f"{server.http}{SERVICE}/Deal", headers={"origin": ORIGIN} | asked)


@pytest.mark.parametrize(
    "header", ["content-encoding", "grpc-encoding", "grpc-accept-encoding", "tracestate"]
)
def test_a_page_may_send(keyed, header):
    assert preflight(keyed, header).is_success


def test_a_page_may_send_no_header_of_its_own_and_no_cookies(keyed):
    refused = preflight(keyed, "x-class")
    assert refused.status_code == 400
    assert "access-control-allow-credentials" not in refused.headers


@on_each_wire
def test_a_page_may_read_the_hint_to_retry_and_the_encoding(keyed, wire):
    exposed = wire.send(keyed, HAND, {"origin": ORIGIN}).headers["access-control-expose-headers"]
    assert {"retry-after", "grpc-encoding"} <= set(exposed.split(", "))
