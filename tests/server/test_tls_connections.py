"""TLS hides a full buffer from the server, and waits for a goodbye when it closes."""

import ssl
import time
from contextlib import ExitStack
from http.client import HTTPResponse
from select import select

import pytest
import trustme

from numdeck import v1
from tests.flood import Rest
from tests.server.test_connections import HEALTH, with_files
from tests.server.test_memory import LONG_ANSWER
from tests.server.test_overload import ENDLESS_CALLS
from tests.servers import PATIENT, connect, paused, start_server

AUTHORITY, CONTEXT = trustme.CA(), ssl.create_default_context()
AUTHORITY.configure_trust(CONTEXT)


@pytest.fixture
def flags(tmp_path):
    pem = tmp_path / "both.pem"
    AUTHORITY.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    return "--tls-cert", pem, "--tls-key", pem, *PATIENT


@pytest.fixture
def server(flags):
    with start_server(*flags) as started:
        yield started


def shake_hands(connection, **options):
    return CONTEXT.wrap_socket(connection, server_hostname="127.0.0.1", **options)


def begin_handshake(server, connection):
    """Send the client's first message, and leave the server's answer unread."""
    secured = shake_hands(connection, do_handshake_on_connect=False)
    secured.setblocking(False)
    with paused(server.process.pid), pytest.raises(ssl.SSLWantReadError):
        secured.do_handshake()
    assert select([secured], [], [], 10)[0]
    secured.settimeout(10)
    return secured


def begin_long_response(connection):
    connection.settimeout(60)
    connection.sendall(LONG_ANSWER)
    response = HTTPResponse(connection)
    response.begin()
    return response


def test_at_the_limit_silent_clients_make_way_before_a_handshake(flags):
    with with_files("-n 256", *flags) as server, ExitStack() as stack:
        secured = stack.enter_context(begin_handshake(server, connect(server)))
        silent = [stack.enter_context(connect(server)) for _ in range(200)]
        assert select(silent, [], [], 10)[0]
        secured.do_handshake()
        secured.sendall(HEALTH)
        assert secured.recv(1000).startswith(b"HTTP/1.1 200")


def test_with_no_client_to_drop_one_that_has_called_is_told_to_close(flags):
    def stall(count):
        for _ in range(count):
            stack.enter_context(connect(server)).sendall(b"\x16")  # a handshake's first byte

    with with_files("-n 256", *flags, "--work-seconds", 3) as server, ExitStack() as stack:
        calling = stack.enter_context(shake_hands(connect(server)))
        calling.sendall(Rest.encode(v1.BatchRequest(calls=ENDLESS_CALLS)))
        # The limit is 144. A busy server may drop a client whose byte it has not yet seen.
        stall(142)
        stack.enter_context(begin_handshake(server, connect(server)))  # so all have been seen
        with paused(server.process.pid):
            stall(20)
        with HTTPResponse(calling) as response:
            response.begin()
            assert response.getheader("connection") == "close"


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
        connect(server) as silent,
        connect(server) as late,
        shake_hands(connect(server)) as idle,
        shake_hands(connect(server)) as calling,
    ):
        secured = begin_handshake(server, late)
        calling.sendall(
            b"POST /v1/deal HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n"
        )
        assert calling.recv(1000).startswith(b"HTTP/1.1 100")
        server.process.terminate()
        assert idle.recv(1) == b""
        assert silent.recv(1) == b""
        with secured:
            secured.do_handshake()
            assert secured.recv(1) == b""
        calling.sendall(b"{}")
        assert calling.recv(1000).startswith(b"HTTP/1.1 200")
        assert server.process.wait(20) == 0  # Uvloop by itself waits 30 s for a goodbye
