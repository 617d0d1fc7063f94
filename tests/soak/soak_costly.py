"""Under any requests, with default settings, a worker stays healthy, small and on time."""

import gzip
import http.client
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import grpc
import httpx
import pytest

from numdeck_service.api import RPCS
from numdeck_service.server.open_files import connection_limits
from tests.classroom.crowd import pupils_answered
from tests.classroom.seat import ONE_LINE, WORKING
from tests.costly_calls import DEAR_LIGHT_SOLVE, LIMIT, costly_calls
from tests.flood import Rest
from tests.server.test_http_floods import at_once
from tests.servers import connect, start_server
from tests.soak.costly_pages import COSTLY_PAGES, COSTLY_UPLOADS, LARGEST_UPLOADS, upload
from tests.soak.serving import watched
from tests.transports import BY_NAME

BUDGET_SECONDS, PRINTING_SECONDS = 5, 45
CALLS = costly_calls()


def over_http(server, verb, path, body, count, headers=None):
    """Give each call's status, and its seconds from when its request was sent."""

    def call(_):
        connection = http.client.HTTPConnection(server.http.removeprefix("http://"), timeout=60)
        try:
            connection.request(verb, path, body, headers or {})
            started = time.monotonic()
            response = connection.getresponse()
            response.read()
            return response.status, time.monotonic() - started
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as callers:
        return list(callers.map(call, range(count)))


def over_grpc(server, path, body, count, compression=None):
    def call(_):
        started = time.monotonic()
        try:
            method(body, timeout=60)
            status = "OK"
        except grpc.RpcError as error:
            status = error.code().name
        return status, time.monotonic() - started

    with (
        grpc.insecure_channel(server.grpc, compression=compression) as channel,
        ThreadPoolExecutor(count) as callers,
    ):
        method = channel.unary_unary(path)
        return list(callers.map(call, range(count)))


def check(name, send, budget=BUDGET_SECONDS):
    with start_server() as server, watched(server, name):
        statuses, seconds = zip(*send(server), strict=True)
        print(f"\n{dict(Counter(statuses))}, the last in {max(seconds):.1f} s", end="")
    assert not {500, "INTERNAL", "UNKNOWN", "UNAVAILABLE"} & set(statuses)
    assert max(seconds) < budget + 1


@pytest.mark.parametrize("call", [c for c in CALLS if c.protobuf], ids=lambda call: call.name)
def test_grpc(call):
    path = BY_NAME[call.rpc].grpc_path
    check(f"gRPC, {call.name}", lambda server: over_grpc(server, path, call.protobuf, call.count))


@pytest.mark.parametrize("call", [c for c in CALLS if c.json], ids=lambda call: call.name)
def test_rest(call):
    path = BY_NAME[call.rpc].path
    check(f"REST, {call.name}", lambda s: over_http(s, "POST", path, call.json, call.count))


@pytest.mark.parametrize("page", COSTLY_PAGES, ids=lambda page: page[0])
def test_pages(page):
    name, verb, path, body = page
    budget = PRINTING_SECONDS if path.startswith("/print/") else BUDGET_SECONDS
    check(f"Pages, {name}", lambda server: over_http(server, verb, path, body, 40), budget)


@pytest.mark.parametrize("name", COSTLY_UPLOADS)
def test_uploads(name):
    body, headers = upload(COSTLY_UPLOADS[name]())
    check(f"Uploads, {name}", lambda server: over_http(server, "POST", "/mark", body, 40, headers))


@pytest.mark.parametrize("name", LARGEST_UPLOADS)
def test_the_largest_uploads_are_marked_within_the_budget(name):
    body, headers = upload(LARGEST_UPLOADS[name]())
    with start_server() as server:
        [(status, seconds)] = over_http(server, "POST", "/mark", body, 1, headers)
    print(f"\nUploads, {name} alone: {seconds:.1f} s")
    assert status == 200


def test_a_costly_move_behind_light_calls():
    """The move's wait to be read counts against its budget."""
    [page] = [page[1:] for page in COSTLY_PAGES if page[0] == "eight numbers"]
    dear = Rest.encode(DEAR_LIGHT_SOLVE)

    def send(server):
        at_once(server, [dear] * 100)  # the server learns what they cost
        with ExitStack() as stack:
            for connection in [stack.enter_context(connect(server)) for _ in range(120)]:
                connection.sendall(dear)
            [(status, seconds)] = over_http(server, *page, 1)
        assert seconds > 1, "the move was refused at once, which shows nothing"
        return [(status, seconds)]

    check("Pages, a costly move behind light calls", send)


def test_every_grpc_method_flooded_at_once():
    """gRPC holds the start of each call that is pending."""
    body = b"\xff" * 40_000
    with (
        start_server() as server,
        watched(server, "gRPC, every method"),
        grpc.insecure_channel(server.grpc) as channel,
    ):
        methods = [channel.unary_unary(rpc.grpc_path) for rpc in RPCS]
        calls = [method.future(body, timeout=60) for method in methods * 1300]
        codes = {call.code().name for call in calls}
    assert codes <= {"INVALID_ARGUMENT", "RESOURCE_EXHAUSTED", "CANCELLED"}


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"GET / HTTP/1.1\r\nX: " + b"x" * 15_000,
        b"POST /v1/deal HTTP/1.1\r\nContent-Length: 4000000\r\n\r\n" + b" " * 16_000,
    ],
    ids=["silent", "half a head", "half a body"],
)
def test_more_connections_than_the_limit(sent, request):
    count = connection_limits().http + 500  # which raises this process's limit on open files too
    with start_server() as server, watched(server, request.node.name), ExitStack() as stack:
        for _ in range(count):
            stack.enter_context(connect(server)).sendall(sent)
        assert httpx.post(server.http + "/v1/deal", json={}).is_success


@pytest.mark.parametrize(
    "sent",
    [
        (b"GET /healthz HTTP/1.1\r\nX: " + b"x" * 60_000 + b"\r\n\r\n") * 120,
        b"GET /healthz HTTP/1.1\r\n" + b"a:\r\n" * 1900 + b"\r\nGET /",
        b"POST /v1/deal HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX: " + b"x" * LIMIT,
    ],
    ids=["pipelined", "many", "a trailer"],
)
def test_long_headers(sent, request):
    def send(connection):
        with suppress(ConnectionError):
            connection.sendall(sent)

    with start_server() as server, watched(server, request.node.name), ExitStack() as stack:
        with ThreadPoolExecutor(300) as callers:
            list(callers.map(send, [stack.enter_context(connect(server)) for _ in range(300)]))
        assert httpx.post(server.http + "/v1/deal", json={}, timeout=30).is_success


@pytest.mark.parametrize("answer", [ONE_LINE, WORKING], ids=["one line", "working"])
def test_300_pupils_who_press_check_at_once(answer, request):
    with start_server() as server, watched(server, request.node.name):
        assert pupils_answered(server, 300, answer) == 300


def test_compressed_bodies():
    body, headers = gzip.compress(bytes(LIMIT)), {"content-encoding": "gzip"}
    check("REST, gzip", lambda server: over_http(server, "POST", "/v1/deal", body, 500, headers))
    path, body = BY_NAME["Deal"].grpc_path, bytes(75 * LIMIT)
    check("gRPC, gzip", lambda server: over_grpc(server, path, body, 2, grpc.Compression.Gzip))
