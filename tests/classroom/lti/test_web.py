"""The platforms' web server, when a caller leaves in the middle of a call."""

import socket
import time

from tests.classroom.lti.web import Response, WebServer

HEAD = b"POST /token HTTP/1.1\r\nContent-Length: 5\r\n\r\n"


def test_only_whole_bodies_are_acted_on_and_none_after_settling():
    bodies = []

    def answer_slowly(request):
        time.sleep(0.1)
        bodies.append(request.body)
        return Response()

    with (
        WebServer(answer_slowly) as server,
        socket.create_connection(server.server_address) as idle,
    ):
        for body in b"", b"who", b"whole":
            with socket.create_connection(server.server_address) as caller:
                caller.sendall(HEAD + body)
        server.settle()
        assert bodies == [b"whole"]
        assert idle.recv(1) == b""
