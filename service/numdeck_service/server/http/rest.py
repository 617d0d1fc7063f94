"""The RPCs over REST: JSON at routes of their own, with errors in the form of Google's AIP-193."""

import math

import orjson
from grpc import StatusCode

from numdeck_service.api.codecs import JSON
from numdeck_service.api.errors import CallError, Reason
from numdeck_service.api.json_out import to_dict
from numdeck_service.server.http.bodies import UnknownEncodingError
from numdeck_service.server.http.exchange import HeaderError
from numdeck_service.server.http.protocol import RpcProtocol
from numdeck_service.server.http.replies import HTTP_STATUS, Header, Reply
from numdeck_service.server.telemetry.record import Headers

TIMEOUT_HEADER = "X-Request-Timeout"


class Rest(RpcProtocol):
    transport = "http"

    def time_left(self, headers: Headers) -> float:
        if (header := headers.get(b"x-request-timeout")) is None:
            return math.inf
        try:
            if (seconds := float(header)) > 0:
                return seconds
        except ValueError:
            pass
        raise HeaderError(TIMEOUT_HEADER, "must be a positive number of seconds", header)

    def code_of(self, error: CallError) -> StatusCode:
        return error.code

    def error_reply(self, error: CallError, status: int, headers: tuple[Header, ...]) -> Reply:
        if error.reason == Reason.ERROR_REASON_TOO_LARGE:
            status = 413
        elif isinstance(error.fault, UnknownEncodingError):
            status = 415
        body = {
            "code": (status := status or HTTP_STATUS[error.code]),
            "status": error.code.name,
            "message": error.message,
            "details": [{"@type": url, **to_dict(part)} for url, part in error.details().items()],
        }
        return Reply(orjson.dumps({"error": body}), status, headers=headers)


REST = Rest(JSON, b"application/json")
