"""The limits on connections, which follow from the limit on open files."""

import socket
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest

from numdeck import Client
from tests.servers import NUMDECK, connect, start_server, wait_until

HAND = {"number": "142"}
HEALTH = b"GET /healthz HTTP/1.1\r\n\r\n"


def with_files(limit):
    return start_server(command=["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", NUMDECK])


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


def test_past_the_limit_calls_get_503_and_health_and_grpc_still_answer(few_files):
    with silent(few_files.http, 119):
        assert score(few_files).is_success
        with silent(few_files.http, 300), Client(few_files.grpc, retries=0) as client:
            refused = score(few_files)
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
            assert httpx.get(few_files.http + "/healthz").status_code == 200
            assert client.score_hand(**HAND).hand.points == 31
    wait_until(lambda: score(few_files).is_success)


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


def test_the_count_of_headers_has_a_limit(server):
    with connect(server) as connection:
        connection.sendall(HEALTH[:-2] + b"a:\r\n" * 2001 + b"\r\n")
        assert b"At most 2000 headers may be sent at once" in connection.recv(1000)


MANY_HEADERS = HEALTH[:-2] + b"a:\r\n" * 1900
CHUNKED = b"POST /v1/deal HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n"


@pytest.mark.parametrize(
    ("count", "first", "then"),
    [
        pytest.param(100, MANY_HEADERS, b"", id="unfinished"),
        pytest.param(100, MANY_HEADERS + b"\r\n", b"GET /", id="answered"),
        pytest.param(400, HEALTH + HEALTH[:-2] + b"a: " + b"x" * 60_000, b"", id="pipelined"),
        pytest.param(20, CHUNKED + b"a: " + b"x" * 1_000_000, b"", id="in a trailer"),
    ],
)
def test_long_headers_on_many_connections_have_a_limit(server, count, first, then):
    def is_dropped(connection):
        connection.setblocking(False)
        try:
            return connection.recv(1000) == b""
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    with silent(server.http, count) as connections:
        for connection in connections:
            with suppress(ConnectionError):
                connection.sendall(first)
                if then:
                    connection.recv(1000)
                    connection.sendall(then)
        wait_until(lambda: any(map(is_dropped, connections)))
        assert score(server).is_success
