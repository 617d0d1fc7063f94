"""One HTTP request and its response, as ASGI carries them."""

import asyncio
from dataclasses import dataclass

from starlette.types import Receive, Scope, Send

from numdeck_service.api.errors import Reason
from numdeck_service.errors import InvalidError
from numdeck_service.server.admission import Admission
from numdeck_service.server.admission.memory import Memory, Reservation
from numdeck_service.server.http.replies import Reply
from numdeck_service.server.telemetry.record import REQUEST_ID_HEADER, CallRecord

_NO_SNIFFING = b"x-content-type-options", b"nosniff"
_OVERLOADED = Reason.ERROR_REASON_OVERLOADED


class HeaderError(InvalidError):
    """A request's header is wrong or missing."""

    def __init__(self, name: str, allowed: str, sent: bytes | None) -> None:
        super().__init__(name, allowed, None if sent is None else sent.decode("latin-1"))


@dataclass
class Exchange(Reservation):
    """It holds memory for the request's body, and then for the response's."""

    scope: Scope
    receive: Receive
    send: Send
    call: CallRecord
    admission: Admission
    memory: Memory

    async def reply(self, reply: Reply) -> None:
        call, send, status, body = self.call, self.send, reply.status, reply.body
        call.verb, call.http_status = self.scope["method"], status
        headers = [(REQUEST_ID_HEADER, call.request_id.encode()), *reply.headers]
        if media_type := reply.media_type:
            size = b"%d" % len(body)
            headers += (b"content-type", media_type), (b"content-length", size), _NO_SNIFFING
        await send({"type": "http.response.start", "status": status, "headers": headers})
        # The head is not written until the body is, and the connection may now make way.
        if call.reason == _OVERLOADED and (delay := self.admission.refusals.delay()):
            await asyncio.sleep(delay)
        await send({"type": "http.response.body", "body": body})
