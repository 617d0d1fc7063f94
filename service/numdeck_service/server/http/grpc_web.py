"""The RPCs over gRPC-Web: gRPC's frames in an HTTP body, with the trailers as the last frame."""

import binascii
import math
import re
import struct
from base64 import b64decode, b64encode
from urllib.parse import quote

from grpc import StatusCode

from numdeck_service.api.codecs import JSON, PROTOBUF
from numdeck_service.api.errors import CallError
from numdeck_service.errors import InvalidError
from numdeck_service.server.http.bodies import check_encoding
from numdeck_service.server.http.exchange import HeaderError
from numdeck_service.server.http.protocol import RpcProtocol, gzip, lists_gzip
from numdeck_service.server.http.replies import Header, Reply
from numdeck_service.server.telemetry.record import Headers

HEADERS = ("grpc-accept-encoding", "grpc-encoding", "grpc-timeout", "x-grpc-web", "x-user-agent")
_PREFIX = struct.Struct(">BI")
"""Before each frame: its kind and its length."""
_PLAIN, _COMPRESSED, _TRAILERS = 0, 1, 0x80
_SECONDS = {b"H": 3600, b"M": 60, b"S": 1, b"m": 1e-3, b"u": 1e-6, b"n": 1e-9}
_TIMEOUT = re.compile(rb"([0-9]{1,10})([%b])" % b"".join(_SECONDS))


class _ProtocolError(InvalidError):
    """A caller's fault for which gRPC has another code. Telemetry counts it as INVALID_ARGUMENT."""

    def __init__(self, code: StatusCode, field: str, allowed: str) -> None:
        super().__init__(field, allowed)
        self.code = code


def _frame(kind: int, payload: bytes) -> bytes:
    return _PREFIX.pack(kind, len(payload)) + payload


_OK = _frame(_TRAILERS, b"grpc-status: 0\r\n")


class GrpcWeb(RpcProtocol):
    transport = "grpc-web"
    encodings_header = b"grpc-accept-encoding"

    def time_left(self, headers: Headers) -> float:
        if (header := headers.get(b"grpc-timeout")) is None:
            return math.inf
        if not (timeout := _TIMEOUT.fullmatch(header)):
            raise HeaderError("grpc-timeout", "must be digits and a unit, such as 500m", header)
        return int(timeout[1]) * _SECONDS[timeout[2]]

    def unwrap(self, body: bytes, headers: Headers) -> tuple[bytes, str]:
        prefix, sent = body[: _PREFIX.size], body[_PREFIX.size :]
        if prefix == _PREFIX.pack(_PLAIN, len(sent)):
            return sent, ""
        if not body or int.from_bytes(prefix[1:]) + _PREFIX.size <= len(sent):
            raise _ProtocolError(StatusCode.UNIMPLEMENTED, "body", "must hold exactly one message")
        if prefix != _PREFIX.pack(_COMPRESSED, len(sent)):
            raise InvalidError("body", "must be one whole message in a gRPC frame")
        if not (encoding := check_encoding("grpc-encoding", headers.get(b"grpc-encoding", b""))):
            raise _ProtocolError(StatusCode.INTERNAL, "grpc-encoding", "must name the compression")
        return sent, encoding

    def reply(self, response: bytes) -> Reply:
        return self._reply_of(_frame(_PLAIN, response) + _OK)

    def may_compress(self, headers: Headers) -> bool:
        return lists_gzip(
            headers.get(b"grpc-accept-encoding", headers.get(b"accept-encoding", b""))
        )

    def compressed_reply(self, response: bytes, headers: Headers) -> Reply:
        if b"grpc-accept-encoding" not in headers:  # a browser, which inflates whole bodies
            return super().compressed_reply(response, headers)
        frames = _frame(_COMPRESSED, gzip(response)) + _OK
        return self._reply_of(frames, ((b"grpc-encoding", b"gzip"),))

    def error_reply(self, error: CallError, status: int, headers: tuple[Header, ...]) -> Reply:
        """The HTTP status is always 200, or a client would not read the trailers."""
        if isinstance(error.fault, _ProtocolError):
            error.code = error.fault.code
        trailers = b"grpc-status: %d\r\ngrpc-message: %b\r\ngrpc-status-details-bin: %b\r\n" % (
            error.code.value[0],
            quote(error.message).encode(),
            b64encode(error.as_status().SerializeToString()).rstrip(b"="),
        )
        return self._reply_of(_frame(_TRAILERS, trailers), headers)

    def _reply_of(self, frames: bytes, headers: tuple[Header, ...] = ()) -> Reply:
        return Reply(frames, 200, self.media_type, headers)


class GrpcWebText(GrpcWeb):
    """Both bodies in base64, which is the default of Google's client."""

    def unwrap(self, body: bytes, headers: Headers) -> tuple[bytes, str]:
        try:
            return super().unwrap(b64decode(body, validate=True), headers)
        except binascii.Error:
            raise InvalidError("body", "must be base64") from None

    def _reply_of(self, frames: bytes, headers: tuple[Header, ...] = ()) -> Reply:
        return super()._reply_of(b64encode(frames), headers)


GRPC_WEB = (
    GrpcWeb(PROTOBUF, b"application/grpc-web"),
    GrpcWeb(PROTOBUF, b"application/grpc-web+proto"),
    GrpcWeb(JSON, b"application/grpc-web+json"),
    GrpcWebText(PROTOBUF, b"application/grpc-web-text"),
    GrpcWebText(PROTOBUF, b"application/grpc-web-text+proto"),
)
