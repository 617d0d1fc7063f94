"""Short calls are answered without ASGI, as the app would answer them."""

import gzip
import http.client
import sys

import httpx
import pytest

from tests.servers import PATIENT, connect, paused, start_server

BODY = b'{"number": "142"}'
HEAD = b"POST /v1/score-hand HTTP/1.1\r\nHost: a\r\nX-Request-ID: %s\r\nContent-Length: %d\r\n\r\n"
SERVICE = "/numdeck.v1.ScoringService/"
FRAME = b"\0\0\0\0\x11" + BODY
KEY = {"authorization": "Bearer key"}
GZIP = {"content-encoding": "gzip"}
WITHOUT_THE_APP = """
from numdeck_service.cli import main
from numdeck_service.server.http.protocol import RpcProtocol
RpcProtocol.answer = lambda *arguments: 1 / 0
main()
"""


@pytest.fixture(scope="module")
def locked():
    with start_server("--api-keys", "key") as server:
        yield server


def response_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response.status, response.read()


@pytest.mark.parametrize(
    ("path", "media_type", "body", "more"),
    [
        ("/v1/score-hand", "text/plain", BODY, {}),
        ("/v1/score-hand", "application/json", b"{", {}),
        ("/v1/score-hand", "application/json", BODY, {"x-request-timeout": "soon"}),
        ("/v1/score-hand", "application/json", BODY, {"x-request-timeout": "1e-9"}),
        ("/v1/score-hand", "application/json", BODY, {"authorization": "Bearer wrong"}),
        ("/v1/score-hand", "application/json", gzip.compress(BODY, mtime=0), GZIP),
        ("/v1/score-hand", "application/json", gzip.compress(BODY.rjust(5000), mtime=0), GZIP),
        ("/v1/score-hand", "application/json", gzip.compress(BODY, mtime=0)[:-1], GZIP),
        ("/v1/score-hand", "application/json", BODY, {"content-encoding": "br"}),
        ("/v1/batch", "application/json", b'{"calls": [{"scoreHand": %b}]}' % BODY, {}),
        ("/v1/solve-target", "application/json", b'{"numbers": [9], "targets": [9]}', {}),
        (SERVICE + "ScoreHand", "application/json", BODY, {}),
        (SERVICE + "ScoreHand", "application/proto", b"\xff", {}),
        (SERVICE + "ListVariants", "application/proto", b"", {}),
        (SERVICE + "ScoreHand", "application/grpc-web+json", FRAME, {}),
        (SERVICE + "ScoreHand", "application/grpc-web+json", FRAME[:-1], {}),
    ],
)
def test_a_reply_is_the_one_that_a_browser_gets_from_the_app(locked, path, media_type, body, more):
    headers = {"content-type": media_type, "x-request-id": "same"} | KEY | more
    direct = httpx.post(locked.http + path, content=body, headers=headers)
    from_app = httpx.post(
        locked.http + path, content=body, headers=headers | {"origin": "http://a"}
    )
    assert direct.headers.pop("date")
    assert from_app.headers.pop("date")
    assert (direct.status_code, direct.headers) == (from_app.status_code, from_app.headers)
    assert direct.content == from_app.content


def test_only_a_short_call_is_answered_without_the_app():
    with start_server(command=[sys.executable, "-c", WITHOUT_THE_APP]) as server:
        url = server.http + "/v1/score-hand"
        assert httpx.post(url, content=BODY).status_code == 200
        assert (
            httpx.post(url, content=gzip.compress(BODY, mtime=0), headers=GZIP).status_code == 200
        )
        assert httpx.post(url, content=BODY.rjust(5000)).status_code == 500


def test_calls_that_are_refused_at_once_count_against_the_limit_on_pipelining(locked):
    with connect(locked) as connection:
        with paused(locked.process.pid):
            connection.sendall(b"POST /v1/deal HTTP/1.1\r\n\r\n" * 1000)
        replies = b"".join(iter(lambda: connection.recv(65536), b""))
    assert replies.count(b"HTTP/1.1 401") == 1
    assert replies.endswith(b"At most 128 requests may be pipelined.")


@pytest.mark.parametrize("size", [100, 5000])
def test_a_trailer_is_no_header(locked, size):
    head = b"POST /v1/score-hand HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
    chunks = b"%x\r\n%b\r\n0\r\nAuthorization: Bearer key\r\n\r\n" % (size, BODY.rjust(size))
    with connect(locked) as connection:
        connection.sendall(head + chunks)
        assert response_on(connection)[0] == 401


@pytest.mark.parametrize("size", [100, 4096, 4097, 100_000])
def test_a_body_in_chunks_is_read_whole(rest, size):
    body = BODY.rjust(size)
    chunks = (body[at : at + 1000] for at in range(0, size, 1000))
    assert rest.post("/v1/score-hand", content=chunks).json()["hand"]["points"] == 31


def test_pipelined_calls_are_answered_in_order_whichever_way_each_takes(server):
    bodies = [b'{"number": "%d"}' % number for number in range(100, 110)]
    sent = [body.ljust(5000) if at % 4 == 2 else body for at, body in enumerate(bodies)]
    with connect(server) as connection:
        connection.sendall(b"".join(HEAD % (b"a", len(body)) + body for body in sent))
        connection.sendall(b"GET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n")
        replies = b"".join(iter(lambda: connection.recv(65536), b""))
    numbers = [part[:3] for part in replies.split(b'"number":"')[1:]]
    assert numbers == [body[-5:-2] for body in bodies]


def test_a_hang_up_within_a_short_body_is_logged(server):
    with connect(server) as connection:
        connection.sendall(HEAD % (b"half-sent", len(BODY)) + BODY[:5])
    assert server.wait_for_entry(requestId="half-sent")["status"] == "CANCELLED"


def test_a_call_whose_body_is_on_its_way_is_answered_although_the_server_stops():
    with start_server(*PATIENT) as server, connect(server) as late, connect(server) as idle:
        late.sendall(HEAD % (b"late", len(BODY)) + BODY[:5])
        idle.sendall(HEAD % (b"idle", len(BODY)) + BODY)
        assert response_on(idle)[0] == 200
        server.process.terminate()
        assert idle.recv(1) == b""
        late.sendall(BODY[5:])
        status, body = response_on(late)
        assert (status, b'"points":31' in body) == (200, True)
