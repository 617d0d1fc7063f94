"""What an HTTP call is answered with."""

from http import HTTPStatus
from typing import NamedTuple

from grpc import StatusCode

Header = tuple[bytes, bytes]

HTTP_STATUS = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.NOT_FOUND: 404,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.CANCELLED: 499,
    StatusCode.INTERNAL: 500,
    StatusCode.UNIMPLEMENTED: 501,
    StatusCode.DEADLINE_EXCEEDED: 504,
}
_STATUS_LINES = {s.value: f"HTTP/1.1 {s.value} {s.phrase}".encode() for s in HTTPStatus}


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

    def as_http(self, more_headers: list[Header]) -> bytes:
        """The whole response, for a connection to write without ASGI."""
        status = _STATUS_LINES.get(self.status) or b"HTTP/1.1 %d " % self.status
        headers = map(b": ".join, self.all_headers() + more_headers)
        return b"\r\n".join([status, *headers, b"", self.body])
