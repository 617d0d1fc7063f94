"""Many HTTP connections at once."""

import json
import time
from contextlib import ExitStack, suppress

from numdeck import v1
from numdeck_service.server.open_files import connection_limits
from tests.costly_calls import DEAR_LIGHT_SOLVE
from tests.flood import Rest
from tests.servers import ORIGIN, PATIENT, connect, paused, start_server, wait_until

MANY = 900
HEALTH = b"GET /healthz HTTP/1.1\r\n\r\n"
HAND = json.dumps({"numbers": [100, 75, 50, 25, 9, 8], "targets": [*range(9001, 9041)]})
LIGHT_SOLVE = (
    f"POST /v1/solve-target HTTP/1.1\r\nContent-Length: {len(HAND)}\r\n\r\n{HAND}".encode()
)
OK = b"HTTP/1.1 200"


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
    from_a_page = dear.replace(b"\r\n", b"\r\nOrigin: %b\r\n" % ORIGIN.encode(), 1)
    with start_server("--work-seconds", 0.5, "--cors-origins", ORIGIN) as server:
        at_once(server, [dear] * 40)  # the server learns what they cost
        replies = at_once(server, [from_a_page] * MANY)
        statuses = wait_until(lambda: statuses_once(server, 40 + MANY))
    refusals = [reply for reply in replies if not reply.startswith(OK)]
    assert MANY / 2 < len(refusals) < MANY
    for header in (b"retry-after: 1", b"x-request-id", b"access-control-allow-origin"):
        assert all(header in refusal for refusal in refusals)
    assert "OK" in statuses[MANY // 2 :]


def test_moves_that_were_let_in_are_answered_although_a_flood_begins():
    """A move is read in one turn and made in another."""
    look = json.dumps({"ticket": "v=1&seed=a&variant=countdown"})
    move = f"POST /play/move HTTP/1.1\r\nContent-Length: {len(look)}\r\n\r\n{look}".encode()
    connection_limits()  # which raises this process's limit on open files too
    with start_server("--work-seconds", 60) as server:
        replies = at_once(server, [move] * 2000)
    assert 1280 <= sum(reply.startswith(OK) for reply in replies) < 2000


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


def test_a_new_connection_does_not_wait_behind_a_crowd(server):
    named = b"GET /v1/variants HTTP/1.1\r\nX-Request-Id: %s\r\n\r\n"
    with ExitStack() as stack:
        with paused(server.process.pid):
            for name in [b"first-of-crowd", *[b"crowd"] * 200, b"after-crowd"]:
                stack.enter_context(connect(server)).sendall(named % name)
        server.wait_for_entry(30, requestId="first-of-crowd")
    assert "after-crowd" in server.log.partition("first-of-crowd")[0]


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
