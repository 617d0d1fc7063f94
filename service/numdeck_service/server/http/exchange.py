"""One HTTP request and its response, as ASGI carries them."""

from typing import NamedTuple

from starlette.types import Message, Receive, Scope, Send

from numdeck_service.server.admission.memory import Reservation
from numdeck_service.server.http.replies import Header, Reply
from numdeck_service.server.telemetry.calls import REQUEST_ID, CallRecord

_REQUEST_ID = REQUEST_ID.encode()
_END_OF_BODY = {"type": "http.response.body"}


def request_id_header(call: CallRecord) -> Header:
    return _REQUEST_ID, call.request_id.encode()


class Exchange(NamedTuple):
    scope: Scope
    receive: Receive
    send: Send
    call: CallRecord
    reserved: Reservation
    """Holds the request's body, and then the response's."""

    async def reply(self, reply: Reply) -> None:
        await self.send_head(
            {"type": "http.response.start", "status": reply.status, "headers": reply.all_headers()}
        )
        await self.send_body({"type": "http.response.body", "body": reply.body})

    async def send_head(self, event: Message) -> None:
        event["headers"] = [*event["headers"], request_id_header(self.call)]
        await self.send(event)

    async def send_body(self, event: Message) -> None:
        """If memory is reserved for the body, return only once the client has taken it."""
        if self.reserved.size and not event.get("more_body"):
            # TLS tells of a full buffer only at the write after the one that fills it.
            for part in slice(-1), slice(-1, None):
                await self.send({**event, "body": event["body"][part], "more_body": True})
            event = _END_OF_BODY
        await self.send(event)
