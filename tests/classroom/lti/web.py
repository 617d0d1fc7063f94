"""Small web servers on loopback, for the platforms and the balancer."""

import http.client
import itertools
import json
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.servers import wait_until


@dataclass
class Request:
    origin: str
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


@dataclass
class Response:
    status: int = 200
    body: object = b""
    """Bytes, or an iterator of them to trickle out."""
    headers: list = field(default_factory=list)


def as_json(value, status=200, headers=()):
    headers = [("Content-Type", "application/json"), *headers]
    return Response(status, json.dumps(value).encode(), headers)


def as_html(body):
    page = f'<!doctype html><html lang="en"><title>Course</title>{body}'
    return Response(200, page.encode(), [("Content-Type", "text/html; charset=utf-8")])


def sending_form(action, fields, method="post", target="_self"):
    inputs = "".join(
        f'<input type="hidden" name="{name}" value="{escape(value)}">'
        for name, value in fields.items()
    )
    return (
        f'<form action="{escape(action)}" method="{method}" target="{target}">{inputs}</form>'
        "<script>document.forms[0].submit()</script>"
    )


def frame(address="about:blank"):
    style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0"
    return f'<iframe name="tool" title="Tool" src="{escape(address)}" style="{style}"></iframe>'


class _Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        length = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:
            return  # its caller hung up, and a real server would not act on a part either
        request = Request(self.server.origin, self.command, self.path, self.headers, body)
        response = self.server.answer(request)
        with suppress(OSError):  # the caller may have given up
            self.send_response_only(response.status)
            for name, value in response.headers:
                self.send_header(name, value)
            self.end_headers()
            for chunk in [response.body] if isinstance(response.body, bytes) else response.body:
                self.wfile.write(chunk)

    do_GET = do_POST = handle_any  # noqa: N815 (http.server's names)


class WebServer(ThreadingHTTPServer):
    """Answers each Request with a Response until its block ends."""

    request_queue_size = 256

    def __init__(self, answer, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answer = answer
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self._connections = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def process_request(self, request, client_address):
        self._connections.append(request)
        super().process_request(request, client_address)

    def settle(self):
        """Finish with every connection so far, so that none of them is acted on later."""
        # Connections are accepted in order, so once this one has ended all earlier ones are known.
        with socket.create_connection(self.server_address, timeout=60) as last:
            last.shutdown(socket.SHUT_WR)
            last.recv(1)
        earlier, self._connections = self._connections, []
        for connection in earlier:
            with suppress(OSError):  # most are closed already
                connection.shutdown(socket.SHUT_RD)  # a browser keeps idle ones open
        wait_until(lambda: all(connection.fileno() < 0 for connection in earlier), 60)


@contextmanager
def serving(answer, tls=None):
    """Run a WebServer until the block ends, and give its origin."""
    with WebServer(answer, tls) as server:
        yield server.origin


class Balancer:
    """Hands each step to the next replica, so that no two steps in a row share one."""

    PREFIX = "/maths"
    """The tool's place on this host, which the replicas never see."""

    def __init__(self):
        self.replicas = []
        self.partitions_cookies = True
        """Turned off, it makes any browser one that knows no partitioned cookies."""
        self._turns = itertools.count()

    def __call__(self, request):
        if not request.target.startswith(self.PREFIX):
            return Response(404)
        target = request.target.removeprefix(self.PREFIX)
        is_step = not target.startswith(("/static/", "/lti/jwks"))
        replica = self.replicas[next(self._turns) % len(self.replicas) if is_step else 0]
        connection = http.client.HTTPConnection(urlsplit(replica.http).netloc, timeout=60)
        connection.request(request.method, target, request.body, dict(request.headers))
        reply = connection.getresponse()
        headers = reply.getheaders()
        if not self.partitions_cookies:
            headers = [(name, value.replace("; Partitioned", "")) for name, value in headers]
        body = reply.read()
        connection.close()
        return Response(reply.status, body, headers)
