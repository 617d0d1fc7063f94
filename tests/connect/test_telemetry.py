import pytest

from tests.connect.calls import HAND, WRONG_HAND
from tests.connect.wire import on_each_wire
from tests.servers import metric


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
