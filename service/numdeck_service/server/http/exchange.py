"""One HTTP request and its response, as ASGI carries them."""

import asyncio
from dataclasses import dataclass

from starlette.types import Receive, Scope, Send

from numdeck_service.api.errors import Reason
from numdeck_service.server.admission import Admission
from numdeck_service.server.admission.memory import Memory, Reservation
from numdeck_service.server.http.replies import Reply
from numdeck_service.server.telemetry.record import REQUEST_ID, CallRecord

_REQUEST_ID = REQUEST_ID.encode()
_NO_SNIFFING = b"x-content-type-options", b"nosniff"
_OVERLOADED = Reason.ERROR_REASON_OVERLOADED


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
        headers = [(_REQUEST_ID, call.request_id.encode()), *reply.headers]
        if media_type := reply.media_type:
            size = b"%d" % len(body)
            headers += (b"content-type", media_type), (b"content-length", size), _NO_SNIFFING
        await send({"type": "http.response.start", "status": status, "headers": headers})
        # The head is not written until the body is, and the connection may now make way.
        if call.reason == _OVERLOADED and (delay := self.admission.refusals.delay()):
            await asyncio.sleep(delay)
        await send({"type": "http.response.body", "body": body})
