"""Connect and gRPC-Web as raw HTTP, written from their specifications."""

import gzip
import struct
from base64 import b64decode, b64encode
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import unquote

import httpx
import pytest
from google.rpc.code_pb2 import Code
from google.rpc.status_pb2 import Status

from numdeck_service.api import rpc_for
from tests.transports import refusal

SERVICE = "/numdeck.v1.ScoringService"
PLAIN, COMPRESSED, TRAILERS = 0, 1, 0x80
_HTTP = httpx.Client(timeout=30, limits=httpx.Limits(max_keepalive_connections=0))
del _HTTP.headers["accept-encoding"]


def frame(payload, flags=PLAIN):
    return struct.pack(">BI", flags, len(payload)) + payload


def unpadded(text):
    assert "=" not in text
    return b64decode(text + "=" * (-len(text) % 4), validate=True)


@dataclass(frozen=True)
class Wire:
    content_type: str

    def headers(self, more=None):
        return {"content-type": self.content_type} | (more or {})

    def post(self, server, method, body, headers=None):
        """Send any bytes as the whole body."""
        url = f"{server.http}{SERVICE}/{method}"
        return _HTTP.post(url, content=body, headers=self.headers(headers))

    @contextmanager
    def begin(self, server, method, body, headers=None):
        """Send what there is of a request, and hang up when the block ends."""
        with closing(HTTPConnection(server.http.removeprefix("http://"), timeout=30)) as connection:
            connection.request("POST", f"{SERVICE}/{method}", body, self.headers(headers))
            yield connection

    def send(self, server, request, headers=None):
        body = self.body(request.SerializeToString())
        return self.post(server, rpc_for(request).name, body, headers)

    def send_compressed(self, server, method, compressed, encoding="gzip"):
        body = self.body(compressed, COMPRESSED)
        return self.post(server, method, body, {self.encoding_header: encoding})

    def call(self, server, request, headers=None):
        message = self.message(self.send(server, request, headers))
        return rpc_for(request).response_type.FromString(message)

    def error(self, response):
        return refusal(*self.status(response))


class Connect(Wire):
    transport = "connect"
    encoding_header, accept_header = "content-encoding", "accept-encoding"

    def timeout(self, milliseconds):
        return {"connect-timeout-ms": str(milliseconds)}

    def body(self, message, flags=PLAIN):
        return message

    def message(self, response):
        assert response.status_code == 200, response.text
        assert response.headers["content-type"] == self.content_type
        return response.content

    def status(self, response):
        """The code's name, the message, and each detail's bytes by the name of its type."""
        assert response.status_code != 200
        assert response.headers["content-type"] == "application/json"
        error = response.json()
        assert error["code"].islower()
        details = {detail["type"]: unpadded(detail["value"]) for detail in error["details"]}
        return error["code"].upper(), error["message"], details


class GrpcWeb(Wire):
    transport = "grpc-web"
    encoding_header, accept_header = "grpc-encoding", "grpc-accept-encoding"

    def timeout(self, milliseconds):
        return {"grpc-timeout": f"{milliseconds}m"}

    def body(self, message, flags=PLAIN):
        return frame(message, flags)

    def frames(self, body):
        """The flags and payload of each."""
        while body:
            flags, size = struct.unpack_from(">BI", body)
            assert len(body) >= 5 + size
            yield flags, body[5 : 5 + size]
            body = body[5 + size :]

    def read(self, response):
        """The messages' frames, and the trailers."""
        assert response.status_code == 200, response.text
        assert response.headers["content-type"] == self.content_type
        *messages, (flags, trailers) = self.frames(response.content)
        assert flags == TRAILERS
        return messages, dict(line.split(": ") for line in trailers.decode("ascii").splitlines())

    def message(self, response):
        messages, trailers = self.read(response)
        assert trailers == {"grpc-status": "0"}
        [(flags, payload)] = messages
        assert flags == (COMPRESSED if "grpc-encoding" in response.headers else PLAIN)
        return gzip.decompress(payload) if flags else payload

    def status(self, response):
        messages, trailers = self.read(response)
        assert messages == []
        status = Status.FromString(unpadded(trailers["grpc-status-details-bin"]))
        assert status.code == int(trailers["grpc-status"])
        assert status.message == unquote(trailers["grpc-message"])
        details = {detail.TypeName(): detail.value for detail in status.details}
        return Code.Name(status.code), status.message, details


class GrpcWebText(GrpcWeb):
    def body(self, message, flags=PLAIN):
        return b64encode(super().body(message, flags))

    def frames(self, body):
        return super().frames(b64decode(body, validate=True))


CONNECT = Connect("application/proto")
GRPC_WEB = GrpcWeb("application/grpc-web+proto")
GRPC_WEB_TEXT = GrpcWebText("application/grpc-web-text")
WIRES = CONNECT, GRPC_WEB, GRPC_WEB_TEXT
on_each_wire = pytest.mark.parametrize("wire", WIRES, ids=lambda wire: type(wire).__name__)
