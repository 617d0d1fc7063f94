"""What an HTTP call is answered with."""

from functools import cache
from typing import NamedTuple

import orjson
from grpc import StatusCode

from numdeck_service.api.errors import RETRY_DELAY, CallError, Reason
from numdeck_service.api.json_out import to_dict

Header = tuple[bytes, bytes]

HTTP_STATUS = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.NOT_FOUND: 404,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.CANCELLED: 499,
    StatusCode.INTERNAL: 500,
    StatusCode.DEADLINE_EXCEEDED: 504,
}


class Reply(NamedTuple):
    body: bytes
    status: int = 200
    media_type: bytes = b"application/json"
    headers: tuple[Header, ...] = ()

    def all_headers(self) -> list[Header]:
        return [
            (b"content-type", self.media_type),
            (b"content-length", b"%d" % len(self.body)),
            (b"x-content-type-options", b"nosniff"),
            *self.headers,
        ]


def error_reply(error: CallError, status: int = 0, headers: tuple[Header, ...] = ()) -> Reply:
    """An error in the form of Google's AIP-193."""
    too_large = error.reason == Reason.ERROR_REASON_TOO_LARGE
    status = status or (413 if too_large else HTTP_STATUS[error.code])
    if error.is_overload:
        headers += ((b"retry-after", b"%d" % RETRY_DELAY.seconds),)
    if error.code is StatusCode.UNAUTHENTICATED:
        headers += ((b"www-authenticate", b"Bearer"),)
    body = {
        "code": status,
        "status": error.code.name,
        "message": error.message,
        "details": [{"@type": url, **to_dict(detail)} for url, detail in error.details().items()],
    }
    return Reply(orjson.dumps({"error": body}), status, headers=headers)


@cache
def overload_reply(message: str) -> Reply:
    """Made once, since in a flood each refusal is paid for with answers."""
    return error_reply(CallError(Reason.ERROR_REASON_OVERLOADED, message))
