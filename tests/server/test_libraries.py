"""Each fault of a library that the server works around. If one is mended, drop the workaround."""

import asyncio
import socket
from unittest.mock import Mock

import pytest
import uvicorn
from grpc_health.v1 import health
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

GET = b"GET / HTTP/1.1\r\n\r\n"


def stock_connection(sent):
    """Uvicorn's own protocol after it has been sent these bytes, and the bodies that it read."""
    bodies = []

    async def app(scope, receive, send):
        bodies.append((await receive())["body"])
        await send({"type": "http.response.start", "status": 200, "headers": []})
        await send({"type": "http.response.body", "body": b"answer"})

    async def connect():
        config = uvicorn.Config(app, ws="none", log_config=None, proxy_headers=False)
        connection = HttpToolsProtocol(config, ServerState(), {})
        transport = Mock(**{"is_closing.return_value": False, "get_extra_info.return_value": None})
        connection.connection_made(transport)
        connection.data_received(sent)
        await asyncio.gather(*connection.tasks)
        return connection

    return asyncio.run(connect()), bodies


def test_uvicorn_loses_the_body_of_a_request_that_offers_an_upgrade():
    offer = b"POST / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 2\r\n\r\n{}"
    assert stock_connection(offer)[1] == [b""]


def test_uvicorn_waits_for_ever_for_headers_of_any_length():
    connection, _ = stock_connection(b"GET / HTTP/1.1\r\nX: " + b"x" * 1_000_000)
    assert not connection.transport.close.called
    assert connection.timeout_keep_alive_task is None


def test_uvicorn_keeps_any_number_of_pipelined_requests():
    assert len(stock_connection(GET * 5000)[0].pipeline) > 4000


def test_uvicorn_takes_a_trailer_for_a_header():
    chunked = b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nA: b\r\n\r\n"
    assert (b"a", b"b") in stock_connection(chunked)[0].scope["headers"]


def test_uvicorn_sends_a_head_apart_from_its_body():
    connection, _ = stock_connection(GET)
    assert connection.transport.write.call_args_list[0].args[0].endswith(b"\r\n\r\n")


def test_uvloop_accepts_one_connection_in_each_turn():
    uvloop, accepted = pytest.importorskip("uvloop"), []

    async def accept_for_five_turns():
        server = await asyncio.start_server(lambda _, writer: accepted.append(writer), "127.0.0.1")
        clients = [socket.create_connection(server.sockets[0].getsockname()) for _ in range(50)]
        for _ in range(5):
            await asyncio.sleep(0)
        server.close()
        for opened in [*clients, *accepted]:
            opened.close()
        return len(accepted)

    assert 0 < uvloop.run(accept_for_five_turns()) <= 5


def test_grpcs_own_health_servicer_watches_without_a_thread():
    assert health.HealthServicer().Watch.experimental_non_blocking is True
