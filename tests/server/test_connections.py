"""The limits on connections, which follow from the limit on open files."""

import socket
import time
from contextlib import ExitStack, contextmanager, suppress
from select import select

import httpx
import pytest

from numdeck import Client, v1
from tests.flood import Rest
from tests.server.test_overload import ENDLESS_CALLS
from tests.servers import NUMDECK, connect, metric, start_server, wait_until

HAND = {"number": "142"}
HEALTH = b"GET /healthz HTTP/1.1\r\n\r\n"


def with_files(limit, *flags):
    command = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", NUMDECK]
    return start_server(*flags, command=command)


@pytest.fixture(scope="module")
def few_files():
    with with_files("-n 256") as server:
        yield server
        assert {entry["level"] for entry in server.entries()} == {"info"}


@contextmanager
def silent(address, count):
    host, port = address.removeprefix("http://").split(":")
    with ExitStack() as stack:
        yield [stack.enter_context(socket.create_connection((host, port))) for _ in range(count)]


def score(server):
    return httpx.post(server.http + "/v1/score-hand", json=HAND)


def test_a_low_soft_limit_is_raised():
    with with_files("-S -n 256") as server, silent(server.http, 300), silent(server.grpc, 300):
        assert score(server).is_success
        with Client(server.grpc, retries=0) as client:
            assert client.score_hand(**HAND).hand.points == 31


def is_dropped(connection):
    connection.setblocking(False)
    try:
        return connection.recv(1000) == b""
    except OSError as error:
        return not isinstance(error, BlockingIOError)


def test_past_the_limit_the_slowest_clients_make_way(few_files):
    with silent(few_files.http, 143) as first:
        assert score(few_files).is_success
        assert not any(map(is_dropped, first))
        with silent(few_files.http, 300) as later, Client(few_files.grpc, retries=0) as client:
            assert score(few_files).is_success
            assert client.score_hand(**HAND).hand.points == 31
            assert all(map(is_dropped, first))
            assert not is_dropped(later[-1])


def test_a_call_that_is_being_worked_on_does_not_make_way(few_files):
    with connect(few_files) as calling:
        calling.sendall(Rest.encode(v1.BatchRequest(calls=ENDLESS_CALLS)))
        wait_until(lambda: metric(few_files, "numdeck_heavy_calls") == 1)
        with silent(few_files.http, 300):
            assert score(few_files).is_success
            assert not is_dropped(calling)


def is_one_told_to_close(server):
    """Of too many clients who call without a pause. If one does pause, it is dropped instead."""
    with silent(server.http, 150) as busy:
        for connection in busy:
            connection.sendall(HEALTH)
        give_up = time.monotonic() + 0.5
        while time.monotonic() < give_up:
            for connection in select(busy, [], [], 1)[0]:
                with suppress(ConnectionError):
                    if b"connection: close" in connection.recv(1000):
                        return True
                    connection.sendall(HEALTH)
    return False


def test_clients_that_are_never_idle_make_way_after_a_response(few_files):
    wait_until(lambda: is_one_told_to_close(few_files))


def test_they_do_so_without_waiting_for_a_long_call_to_end(few_files):
    wait_until(lambda: metric(few_files, "numdeck_heavy_calls") == 0)
    with connect(few_files) as calling:
        calling.sendall(Rest.encode(v1.BatchRequest(calls=ENDLESS_CALLS)))
        wait_until(lambda: metric(few_files, "numdeck_heavy_calls") == 1)
        wait_until(lambda: is_one_told_to_close(few_files))
        assert not select([calling], [], [], 0)[0]


def test_silent_grpc_connections_spare_http_and_are_dropped(few_files):
    with silent(few_files.grpc, 300) as connections:
        assert score(few_files).is_success
        connections[0].settimeout(15)
        while connections[0].recv(1000):
            pass
        with Client(few_files.grpc) as client:
            assert client.score_hand(**HAND).hand.points == 31


def test_pipelining_has_a_limit(server):
    with connect(server) as connection, connection.makefile("rb") as replies:
        connection.sendall(HEALTH * 128 + HEALTH.replace(b"1.1", b"1.0"))
        assert replies.read().count(b"200 OK") == 129
    with connect(server) as connection:
        connection.sendall(HEALTH * 1000)
        assert b"At most 128 requests may be pipelined" in connection.recv(1000)


MANY_HEADERS = HEALTH[:-2] + b"a:\r\n" * 1900
CHUNKED = b"POST /v1/deal HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n"


@pytest.mark.parametrize(
    ("count", "first", "then"),
    [
        pytest.param(100, MANY_HEADERS, b"", id="unfinished"),
        pytest.param(100, MANY_HEADERS + b"\r\n", b"GET /", id="answered"),
        pytest.param(400, HEALTH + HEALTH[:-2] + b"a: " + b"x" * 60_000, b"", id="pipelined"),
        pytest.param(400, CHUNKED + b"a: " + b"x" * 60_000, b"", id="in a trailer"),
    ],
)
def test_long_headers_on_many_connections_have_a_limit(server, count, first, then):
    with silent(server.http, count) as connections:
        for connection in connections:
            with suppress(ConnectionError):
                connection.sendall(first)
                if then:
                    connection.recv(1000)
                    connection.sendall(then)
        wait_until(lambda: any(map(is_dropped, connections)))
        assert score(server).is_success
