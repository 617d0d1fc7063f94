"""Many HTTP connections at once."""

import json
import time
from contextlib import ExitStack, suppress
from unittest.mock import Mock

from uvicorn.protocols.http.flow_control import FlowControl

from numdeck import v1
from numdeck_service.api import RPCS
from numdeck_service.server.http.floods import PROMPT_AT_ONCE, Floods
from numdeck_service.server.http.rest import REST
from numdeck_service.server.open_files import connection_limits
from tests.costly_calls import DEAR_LIGHT_SOLVE
from tests.flood import Rest
from tests.servers import PATIENT, connect, metric, paused, start_server, wait_until

MANY = 900
HEALTH = b"GET /healthz HTTP/1.1\r\n\r\n"
HAND = json.dumps({"numbers": [100, 75, 50, 25, 9, 8], "targets": [*range(9001, 9041)]})
LIGHT_SOLVE = (
    f"POST /v1/solve-target HTTP/1.1\r\nContent-Length: {len(HAND)}\r\n\r\n{HAND}".encode()
)
OK, REFUSED = b"HTTP/1.1 200", b"HTTP/1.1 429"


def at_once(server, requests):
    """Send each request on a connection of its own, all at one moment, and give the replies."""
    with ExitStack() as stack:
        connections = [stack.enter_context(connect(server)) for _ in requests]
        for connection in connections:
            connection.sendall(HEALTH)
            assert connection.recv(65536).startswith(OK)
        with paused(server.process.pid):
            for connection, request in zip(connections, requests, strict=True):
                connection.sendall(request)
        return [connection.recv(65536) for connection in connections]


def test_a_burst_of_light_calls_is_answered(patient_server):
    hand = Rest.encode(v1.ScoreHandRequest(number="142"))
    assert all(reply.startswith(OK) for reply in at_once(patient_server, [hand] * MANY))


def test_a_flood_of_light_calls_is_refused_with_a_hint_ahead_of_the_answers():
    dear = Rest.encode(DEAR_LIGHT_SOLVE)
    with start_server() as server:
        at_once(server, [dear] * 40)  # the server learns what they cost
        replies = at_once(server, [dear] * MANY)
        statuses = wait_until(lambda: statuses_once(server, 40 + MANY))
    refusals = [reply for reply in replies if not reply.startswith(OK)]
    assert MANY / 2 < len(refusals) < MANY
    assert all(b"retry-after: 1" in refusal for refusal in refusals)
    assert "OK" in statuses[MANY // 2 :]


def test_calls_that_join_a_flood_are_refused_from_their_heads():
    dear, hand = Rest.encode(DEAR_LIGHT_SOLVE), Rest.encode(v1.ScoreHandRequest(number="142"))
    from_a_page = hand.replace(b"\r\n", b"\r\nOrigin: https://app.example\r\n", 1)
    with start_server("--cors-origins", "https://app.example") as server, ExitStack() as stack:
        at_once(server, [dear] * 40)  # the server learns what they cost
        *flooding, late = [stack.enter_context(connect(server)) for _ in range(MANY)]

        def ask(request):
            late.sendall(request)
            return late.recv(65536)

        assert ask(HEALTH).startswith(OK)
        with paused(server.process.pid):
            for connection in flooding:
                connection.sendall(dear)
        # Nothing slow may come between these lines: a second with no refusal ends a flood.
        assert flooding.pop().recv(65536).startswith(REFUSED)
        plain, for_a_page, health = ask(hand), ask(from_a_page), ask(HEALTH)
        for connection in flooding:
            connection.recv(1)
        assert ask(hand).startswith(OK)
        shed = {"method": "ScoreHand", "status": "RESOURCE_EXHAUSTED"}
        wait_until(lambda: metric(server, "numdeck_calls_total", **shed) == 2)
    assert plain.startswith(REFUSED)
    assert b"retry-after: 1" in plain
    assert b"x-request-id" not in plain
    assert for_a_page.endswith(plain.partition(b"\r\n\r\n")[2])
    assert b"access-control-allow-origin" in for_a_page
    assert health.startswith(OK)


def test_moves_that_were_let_in_are_answered_although_a_flood_begins():
    """A move is read in one turn and made in another."""
    look = json.dumps({"ticket": "v=1&seed=a&variant=countdown"})
    move = f"POST /play/move HTTP/1.1\r\nContent-Length: {len(look)}\r\n\r\n{look}".encode()
    connection_limits()  # which raises this process's limit on open files too
    with start_server("--work-seconds", 60) as server:
        replies = at_once(server, [move] * 2000)
    assert 1024 <= sum(reply.startswith(OK) for reply in replies) < 2000


def test_connections_that_are_refused_too_fast_are_paused_and_then_read_again():
    floods, transports = Floods(lambda: False), [Mock() for _ in range(3)]
    flows = [*map(FlowControl, transports)]
    for flow in [flows[0]] * PROMPT_AT_ONCE + flows[1:]:
        floods.refuse(RPCS[0], REST, flow)
    assert [flow.read_paused for flow in flows] == [False, True, True]
    wait_until(lambda: floods.sweep() or transports[2].resume_reading.called)
    assert not any(flow.read_paused for flow in flows)


def statuses_once(server, count):
    statuses = [entry["status"] for entry in server.entries() if entry["message"] == "call"]
    return statuses if len(statuses) == count else None


def test_new_connections_are_let_in_while_the_worker_is_busy(server):
    turns, named = 30, b"GET /v1/variants HTTP/1.1\r\nX-Request-Id: %s\r\n\r\n"
    with ExitStack() as stack:
        busy = [stack.enter_context(connect(server)) for _ in range(30)]
        for connection in busy:
            connection.sendall(HEALTH)
            assert connection.recv(65536).startswith(OK)
        with paused(server.process.pid):
            # A connection has one call answered in each turn of the loop, and Uvloop by itself
            # accepts one connection a turn.
            for connection in busy:
                connection.sendall(LIGHT_SOLVE * turns + named % b"last-turn")
            newcomers = [stack.enter_context(connect(server)) for _ in range(4 * turns)]
            newcomers[-1].sendall(named % b"last-newcomer")
        server.wait_for_entry(30, requestId="last-turn")
    assert "last-newcomer" in server.log.partition("last-turn")[0]


def test_connections_that_come_as_a_busy_worker_stops_do_not_hold_it_up():
    with start_server("--drain-seconds", 0.3, *PATIENT) as server, ExitStack() as stack:
        for connection in [stack.enter_context(connect(server)) for _ in range(30)]:
            connection.sendall(LIGHT_SOLVE * 30)
        server.process.terminate()
        with suppress(ConnectionError):
            for _ in range(MANY - 30):
                stack.enter_context(connect(server))
                time.sleep(0.005)
        assert server.process.wait(30) == 0
        assert {entry["level"] for entry in server.entries()} == {"info"}


def test_a_pipelining_caller_that_hangs_up_is_logged_like_any_other():
    eight = [120, 240, 360, 720, 840, 2520, 5040, 8640]
    hard = json.dumps({"numbers": eight, "targets": [425_216]}).encode()
    head = b"POST /v1/solve-target HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % len(hard)
    with start_server() as server:
        with connect(server) as connection:
            connection.sendall(head + hard + HEALTH)
        server.wait_for_entry(method="SolveTarget")
        assert {entry["level"] for entry in server.entries()} == {"info"}
