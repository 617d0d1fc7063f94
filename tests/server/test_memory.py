"""What callers can make a worker hold."""

import gzip
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import grpc
import httpx
import pytest
from google.protobuf.json_format import ParseDict

from numdeck import v1
from tests.costly_calls import ABSENT, LIMIT, costly_calls
from tests.flood import Rest
from tests.servers import connect, peak_megabytes, start_server, wait_until
from tests.transports import BY_NAME

BODY = b'{"number": "142"}'
CALLS = {call.name: call for call in costly_calls()}
LONG_ANSWER = Rest.encode(ParseDict({"calls": [{"scoreGame": ABSENT}] * 2}, v1.BatchRequest()))
"""A request whose response has 5.8 MB, which is more than the system's buffers take."""


@pytest.fixture(scope="module")
def hurried():
    with start_server("--work-seconds", 1) as server:
        yield server


@pytest.mark.parametrize("name", ["absent hands", "empty calls", "empty hands", "big deals"])
def test_costly_grpc_calls_leave_a_worker_small(hurried, name):
    call = CALLS[name]
    with grpc.insecure_channel(hurried.grpc) as channel:
        method = channel.unary_unary(BY_NAME[call.rpc].grpc_path)
        codes = {sent.code().name for sent in [method.future(call.protobuf) for _ in range(8)]}
    assert codes <= {"OK", "INVALID_ARGUMENT", "RESOURCE_EXHAUSTED"}
    assert peak_megabytes(hurried) < 512


@pytest.mark.parametrize("name", ["short hands", "nested lists", "big deals"])
def test_costly_rest_calls_leave_a_worker_small(hurried, name):
    def post(_):
        return httpx.post(hurried.http + BY_NAME[call.rpc].path, content=call.json, timeout=30)

    call = CALLS[name]
    with ThreadPoolExecutor(8) as callers:
        assert {reply.status_code for reply in callers.map(post, range(8))} <= {200, 400, 429}
    assert peak_megabytes(hurried) < 512


@pytest.mark.parametrize("compression", [None, grpc.Compression.Gzip])
def test_grpc_refuses_a_huge_request_without_holding_it(hurried, compression):
    with grpc.insecure_channel(hurried.grpc, compression=compression) as channel:
        refused = channel.unary_unary(BY_NAME["Deal"].grpc_path).future(bytes(64 * LIMIT))
        assert refused.code() is grpc.StatusCode.RESOURCE_EXHAUSTED
    assert peak_megabytes(hurried) < 512


@contextmanager
def unfinished_uploads(server, path, count):
    head = f"POST {path} HTTP/1.1\r\nHost: a\r\nContent-Length: {LIMIT}\r\n\r\n".encode()
    with ExitStack() as uploads:
        for _ in range(count):
            uploads.enter_context(connect(server)).sendall(head + b" " * (LIMIT - 1))
        yield


@pytest.mark.parametrize(("path", "fit"), [("/v1/score-hand", 10), ("/play", 6)])
def test_unfinished_uploads_are_shed_once_they_fill_their_memory(server, rest, path, fit):
    def status(body, path=path, **headers):
        return rest.post(path, content=body, headers=headers).status_code

    long, usual = BODY.ljust(100_000), status(BODY)
    cut_short = gzip.compress(b" " * 17_000)[:-4]  # refused at once, so it displaces no upload
    with unfinished_uploads(server, path, fit):
        wait_until(lambda: status(cut_short, **{"content-encoding": "gzip"}) == 429)
        assert status(long) == 429
        assert status(BODY) == usual
        assert status(long, "/play" if path.startswith("/v1") else "/v1/score-hand") != 429
    wait_until(lambda: status(long) == usual)


@contextmanager
def unread_over_rest(server):
    with connect(server) as connection:
        connection.sendall(LONG_ANSWER)
        connection.settimeout(60)
        connection.recv(1, socket.MSG_PEEK)
        yield


@contextmanager
def unread_over_grpc(server):
    """Two responses of 3.6 MB."""
    named = v1.BatchRequest(calls=[{"score_game": {"players": [{"name": "🂡" * 200}] * 500}}] * 9)
    with grpc.insecure_channel(server.grpc, [("grpc.http2.bdp_probe", 0)]) as channel:
        method = channel.unary_stream(BY_NAME["Batch"].grpc_path)
        calls = [method(named.SerializeToString(), timeout=60) for _ in range(2)]
        for call in calls:
            call.initial_metadata()
        yield calls


@pytest.mark.parametrize("unread", [unread_over_rest, unread_over_grpc])
def test_a_response_is_counted_until_it_is_read(server, rest, unread):
    def status():
        return rest.post("/v1/score-hand", content=BODY.ljust(LIMIT)).status_code

    with unfinished_uploads(server, "/v1/score-hand", 8):
        with unread(server):
            wait_until(lambda: status() == 429)
        wait_until(lambda: status() == 200)


def test_a_response_that_is_not_read_is_dropped_at_the_time_out():
    with start_server("--http-timeout", 1) as server:
        with unread_over_rest(server):
            server.wait_for_entry(method="Batch")
        with unread_over_grpc(server) as calls:
            time.sleep(2)  # a client hears nothing of its call until it reads
            with pytest.raises(grpc.RpcError) as dropped:
                next(calls[0])
            assert dropped.value.code() is grpc.StatusCode.CANCELLED
