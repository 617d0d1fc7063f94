"""TLS hides a full buffer from the server, and waits for a goodbye when it closes."""

import ssl
import time
from contextlib import ExitStack
from http.client import HTTPResponse

import pytest
import trustme

from tests.server.test_memory import LONG_ANSWER
from tests.servers import PATIENT, connect, start_server

AUTHORITY = trustme.CA()


@pytest.fixture
def server(tmp_path):
    pem = tmp_path / "both.pem"
    AUTHORITY.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    with start_server("--tls-cert", pem, "--tls-key", pem, *PATIENT) as started:
        yield started


def shake_hands(connection):
    context = ssl.create_default_context()
    AUTHORITY.configure_trust(context)
    return context.wrap_socket(connection, server_hostname="127.0.0.1")


def begin_long_response(connection):
    connection.settimeout(60)
    connection.sendall(LONG_ANSWER)
    response = HTTPResponse(connection)
    response.begin()
    return response


def test_responses_are_counted_until_they_are_read(server):
    with ExitStack() as stack:
        unread = [stack.enter_context(shake_hands(connect(server))) for _ in range(8)]
        statuses = [stack.enter_context(begin_long_response(each)).status for each in unread]
    assert statuses == [200] * 7 + [429]


def test_a_slow_reader_gets_its_whole_response_from_a_worker_that_is_stopping(server):
    with shake_hands(connect(server)) as slow, begin_long_response(slow) as response:
        server.process.terminate()
        server.wait_for_entry(message="draining")
        time.sleep(2)
        assert response.read().endswith(b"}")
        assert server.process.wait(20) == 0


def test_no_connection_holds_up_a_worker_that_is_stopping(server):
    with (
        connect(server) as late,
        shake_hands(connect(server)) as idle,
        shake_hands(connect(server)) as calling,
    ):
        calling.sendall(
            b"POST /v1/deal HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n"
        )
        assert calling.recv(1000).startswith(b"HTTP/1.1 100")
        server.process.terminate()
        assert idle.recv(1) == b""
        with shake_hands(late) as secured:
            assert secured.recv(1) == b""
        calling.sendall(b"{}")
        assert calling.recv(1000).startswith(b"HTTP/1.1 200")
        assert server.process.wait(20) == 0  # Uvloop by itself waits 30 s for a goodbye
