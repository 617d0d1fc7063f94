"""Overload, deadlines and hang-ups, in each protocol's form."""

from google.rpc.error_details_pb2 import RetryInfo

from tests.connect.calls import HAND, HEAVY, SLOW, kept_busy
from tests.connect.wire import CONNECT, on_each_wire
from tests.servers import metric


def assert_overloaded(wire, response):
    error, (*_, details) = wire.error(response), wire.status(response)
    assert (error.status, error.reason) == ("RESOURCE_EXHAUSTED", "ERROR_REASON_OVERLOADED")
    assert RetryInfo.FromString(details["google.rpc.RetryInfo"]).retry_delay.seconds == 1
    assert response.headers["retry-after"] == "1"
    assert response.status_code == (429 if wire is CONNECT else 200)


@on_each_wire
def test_a_full_heavy_queue_sheds_heavy_calls_and_answers_light_ones(narrow, wire):
    shed = metric(narrow, "numdeck_shed_calls_total")
    with kept_busy(narrow, wire, count=2):
        assert_overloaded(wire, wire.send(narrow, HEAVY))
        assert wire.call(narrow, HAND).hand.points == 31
    assert metric(narrow, "numdeck_shed_calls_total") == shed + 1


@on_each_wire
def test_hanging_up_stops_the_solver(narrow, wire):
    request_id = f"gone/{wire.content_type}"
    with kept_busy(narrow, wire, {"x-request-id": request_id}):
        pass
    entry = narrow.wait_for_entry(requestId=request_id)
    assert (entry["transport"], entry["status"]) == (wire.transport, "CANCELLED")


@on_each_wire
def test_hanging_up_within_the_body_is_no_fault(server, wire):
    request_id = f"half/{wire.content_type}"
    with wire.begin(server, "Deal", b"A", {"x-request-id": request_id, "content-length": 9}):
        pass
    assert server.wait_for_entry(requestId=request_id)["status"] == "CANCELLED"


@on_each_wire
def test_a_deadline_ends_a_wait(narrow, wire):
    with kept_busy(narrow):
        error = wire.error(wire.send(narrow, HEAVY, wire.timeout(100)))
    assert (error.status, error.reason) == ("DEADLINE_EXCEEDED", "ERROR_REASON_DEADLINE_PASSED")


@on_each_wire
def test_a_deadline_stops_the_solver(narrow, wire):
    assert wire.error(wire.send(narrow, SLOW, wire.timeout(100))).status == "DEADLINE_EXCEEDED"
