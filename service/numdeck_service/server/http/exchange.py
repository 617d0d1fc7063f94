"""One HTTP request and its response, as ASGI carries them."""

import asyncio
from dataclasses import dataclass

from starlette.types import Message, Receive, Scope, Send

from numdeck_service.api.errors import Reason
from numdeck_service.server.admission import Admission
from numdeck_service.server.admission.memory import Reservation
from numdeck_service.server.http.replies import Reply
from numdeck_service.server.telemetry.record import REQUEST_ID, CallRecord

_REQUEST_ID = REQUEST_ID.encode()
_OVERLOADED = Reason.ERROR_REASON_OVERLOADED


@dataclass(slots=True)
class Exchange:
    scope: Scope
    receive: Receive
    send: Send
    call: CallRecord
    admission: Admission
    reserved: Reservation
    """Holds the request's body, and then the response's."""

    async def reply(self, reply: Reply) -> None:
        body, status, media_type, more_headers = reply
        headers = [
            (b"content-type", media_type),
            (b"content-length", b"%d" % len(body)),
            (b"x-content-type-options", b"nosniff"),
            *more_headers,
        ]
        await self.send_head({"type": "http.response.start", "status": status, "headers": headers})
        await self.send_body({"type": "http.response.body", "body": body})

    async def send_head(self, event: Message) -> None:
        self.call.verb, self.call.http_status = self.scope["method"], event["status"]
        event["headers"] = [*event["headers"], (_REQUEST_ID, self.call.request_id.encode())]
        await self.send(event)
        # The head is not written until the body is, and the connection may now make way.
        if self.call.reason == _OVERLOADED and (delay := self.admission.refusals.delay()):
            await asyncio.sleep(delay)

    async def send_body(self, event: Message) -> None:
        """If memory is reserved for the body, return only once the client has taken it."""
        if self.reserved.size and not event.get("more_body"):
            # TLS tells of a full buffer only at the write after the one that fills it.
            for part in slice(-1), slice(-1, None):
                await self.send({**event, "body": event["body"][part], "more_body": True})
            event = {"type": "http.response.body"}
        await self.send(event)
