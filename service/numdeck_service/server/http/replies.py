"""What an HTTP call is answered with."""

from dataclasses import dataclass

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


@dataclass(slots=True)
class Reply:
    body: bytes
    status: int = 200
    media_type: bytes = b"application/json"
    """Empty for a page, whose `headers` are complete."""
    headers: tuple[Header, ...] = ()
