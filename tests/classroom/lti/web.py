"""Small web servers on loopback, for the platforms and the balancer."""

import http.client
import itertools
import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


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


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


@contextmanager
def serving(answer, tls=None):
    """Answer each Request with a Response until the block ends. Gives the server's origin."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            response = answer(Request(origin, self.command, self.path, self.headers, body))
            with suppress(OSError):  # the caller may have given up
                self.send_response_only(response.status)
                for name, value in response.headers:
                    self.send_header(name, value)
                self.end_headers()
                for chunk in [response.body] if isinstance(response.body, bytes) else response.body:
                    self.wfile.write(chunk)

        do_GET = do_POST = handle_any  # noqa: N815 (http.server's names)

    with _Server(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        origin = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield origin
        finally:
            server.shutdown()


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
