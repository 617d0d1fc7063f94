"""The RPCs over the Connect protocol: unary calls by POST, as protobuf or JSON."""

import math
import re
from base64 import b64encode

import orjson

from numdeck_service.api.codecs import JSON, PROTOBUF
from numdeck_service.api.errors import CallError
from numdeck_service.api.json_out import to_dict
from numdeck_service.server.http.exchange import HeaderError
from numdeck_service.server.http.protocol import RpcProtocol, lists_gzip
from numdeck_service.server.http.replies import HTTP_STATUS, Header, Reply
from numdeck_service.server.telemetry.record import Headers

HEADERS = ("connect-protocol-version", "connect-timeout-ms")
_is_milliseconds = re.compile(rb"[0-9]{1,10}").fullmatch
_CODES = {405: "unknown", 415: "unknown", 499: "canceled"}
"""The HTTP statuses for which Connect's code is not gRPC's in lower case."""


class Connect(RpcProtocol):
    transport = "connect"

    def time_left(self, headers: Headers) -> float:
        if (header := headers.get(b"connect-timeout-ms")) is None:
            return math.inf
        if not _is_milliseconds(header):
            raise HeaderError("Connect-Timeout-Ms", "must be 1 to 10 digits", header)
        return int(header) / 1000

    def unwrap(self, body: bytes, headers: Headers) -> tuple[bytes, str]:
        if (version := headers.get(b"connect-protocol-version", b"1")) != b"1":
            raise HeaderError("Connect-Protocol-Version", "must be 1", version)
        return body, ""

    def may_compress(self, headers: Headers) -> bool:
        return lists_gzip(headers.get(b"accept-encoding", headers.get(b"content-encoding", b"")))

    def error_reply(self, error: CallError, status: int, headers: tuple[Header, ...]) -> Reply:
        details = [
            {
                "type": url.partition("/")[2],
                "value": b64encode(detail.SerializeToString()).rstrip(b"=").decode(),
                "debug": to_dict(detail),
            }
            for url, detail in error.details().items()
        ]
        status = status or HTTP_STATUS[error.code]
        code = _CODES.get(status, error.code.name.lower())
        body = orjson.dumps({"code": code, "message": error.message, "details": details})
        return Reply(body, status, headers=headers)


CONNECT_PROTOBUF = Connect(PROTOBUF, b"application/proto")
CONNECT_JSON = Connect(JSON, b"application/json")
