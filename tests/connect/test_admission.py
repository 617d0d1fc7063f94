"""Overload, deadlines and hang-ups, in each protocol's form."""

from contextlib import ExitStack

import httpx
from google.rpc.error_details_pb2 import RetryInfo

from tests.connect.calls import HAND, HEAVY, SLOW, kept_busy
from tests.connect.wire import CONNECT, SERVICE, WIRES, on_each_wire
from tests.costly_calls import DEAR_LIGHT_SOLVE
from tests.flood import Connect
from tests.servers import NUMDECK, ORIGIN, connect, metric, paused, start_server, wait_until


def assert_overloaded(wire, response, connects_status=429):
    error, (*_, details) = wire.error(response), wire.status(response)
    assert (error.status, error.reason) == ("RESOURCE_EXHAUSTED", "ERROR_REASON_OVERLOADED")
    assert RetryInfo.FromString(details["google.rpc.RetryInfo"]).retry_delay.seconds == 1
    assert response.headers["retry-after"] == "1"
    assert response.status_code == (connects_status if wire is CONNECT else 200)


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


def test_a_flood_is_refused_from_the_head_in_each_protocols_form():
    with start_server("--cors-origins", ORIGIN) as server, ExitStack() as stack:
        late = stack.enter_context(httpx.Client(base_url=server.http))
        flooding = [stack.enter_context(connect(server)) for _ in range(900)]

        def ask(wire, headers=None):
            body = wire.body(HAND.SerializeToString())
            return late.post(f"{SERVICE}/ScoreHand", content=body, headers=wire.headers(headers))

        for _ in range(40):  # the server learns what they cost
            CONNECT.call(server, DEAR_LIGHT_SOLVE)
        late.get("/healthz").raise_for_status()
        with paused(server.process.pid):
            for connection in flooding:
                connection.sendall(Connect.encode(DEAR_LIGHT_SOLVE))
        # Nothing slow may come between these lines: a second with no refusal ends a flood.
        assert flooding.pop().recv(65536).startswith(b"HTTP/1.1 429")
        refused = [(wire, ask(wire), ask(wire, {"origin": ORIGIN})) for wire in WIRES]
        for wire, plain, for_a_page in refused:
            assert_overloaded(wire, plain)
            assert "x-request-id" not in plain.headers
            assert_overloaded(wire, for_a_page)
            assert for_a_page.headers["access-control-allow-origin"] == ORIGIN

        def counted(transport):
            labels = {"transport": transport, "method": "ScoreHand", "status": "RESOURCE_EXHAUSTED"}
            return metric(server, "numdeck_calls_total", **labels)

        wait_until(lambda: (counted("connect"), counted("grpc-web")) == (2, 4))
        for connection in flooding:
            connection.recv(1)
        assert CONNECT.message(ask(CONNECT))


def test_a_spare_connection_is_refused_and_closed():
    few_files = ["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh", NUMDECK]
    with start_server(command=few_files) as server, ExitStack() as stack:
        for _ in range(120):
            stack.enter_context(connect(server))
        for wire in WIRES:
            response = wire.send(server, HAND)
            assert_overloaded(wire, response, connects_status=503)
            assert response.headers["connection"] == "close"
