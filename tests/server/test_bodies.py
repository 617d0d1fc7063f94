"""Bodies that come in pieces, one behind another, or not at all."""

import http.client

import pytest

from tests.servers import PATIENT, connect, start_server

BODY = b'{"number": "142"}'
HEAD = b"POST /v1/score-hand HTTP/1.1\r\nHost: a\r\nX-Request-ID: %s\r\nContent-Length: %d\r\n\r\n"


def response_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response.status, response.read()


@pytest.mark.parametrize("size", [100, 5000])
def test_a_trailer_is_no_header(keyed, size):
    head = b"POST /v1/score-hand HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
    chunks = b"%x\r\n%b\r\n0\r\nAuthorization: Bearer sesame\r\n\r\n" % (size, BODY.rjust(size))
    with connect(keyed) as connection:
        connection.sendall(head + chunks)
        assert response_on(connection)[0] == 401


@pytest.mark.parametrize("size", [100, 4096, 4097, 100_000])
def test_a_body_in_chunks_is_read_whole(rest, size):
    body = BODY.rjust(size)
    chunks = (body[at : at + 1000] for at in range(0, size, 1000))
    assert rest.post("/v1/score-hand", content=chunks).json()["hand"]["points"] == 31


def test_pipelined_calls_are_answered_in_order(server):
    bodies = [b'{"number": "%d"}' % number for number in range(100, 110)]
    sent = [body.ljust(20_000) if at % 4 == 2 else body for at, body in enumerate(bodies)]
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
