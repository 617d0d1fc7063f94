"""Everything on the HTTP port. Plain ASGI, since a framework would cost more than a call does."""

from collections.abc import Awaitable, Callable
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

import orjson
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from numdeck_service.api import RPCS
from numdeck_service.api.errors import CallError, Reason
from numdeck_service.errors import echo, one_of
from numdeck_service.server.access import ApiKeys
from numdeck_service.server.admission import Admission
from numdeck_service.server.http import openapi, rest
from numdeck_service.server.http.bodies import Body, Room
from numdeck_service.server.http.replies import Reply, error_reply
from numdeck_service.server.telemetry import metrics
from numdeck_service.server.telemetry.calls import REQUEST_ID, CallRecord, Telemetry
from numdeck_service.variants import json_schema

_REQUEST_ID = REQUEST_ID.encode()
_OWN_FILES_ONLY = (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'")


class Route(NamedTuple):
    name: str
    answer: Callable[[CallRecord, Scope, Receive], Awaitable[Reply]]
    verbs: tuple[str, ...] = ("GET", "HEAD")
    needs_key: bool = False
    is_recorded: bool = True


class HttpApp:
    def __init__(
        self, admission: Admission, keys: ApiKeys, telemetry: Telemetry, classroom: ASGIApp
    ) -> None:
        self.is_serving = True
        self._keys = keys
        self._telemetry = telemetry
        self._classroom = classroom
        # Pages need no key, so they may not take the room of the RPCs.
        self._room_for_pages, room = Room(), Room()
        self._routes = {
            rpc.path: Route(rpc.name, partial(rest.answer, rpc, admission, room), (rpc.verb,), True)
            for rpc in RPCS
        } | {
            "/healthz": Route("health", self._health, is_recorded=False),
            "/metrics": Route("metrics", self._metrics, needs_key=True, is_recorded=False),
            "/openapi.json": _document(lambda: Reply(orjson.dumps(openapi.document(bool(keys))))),
            "/v1/variant-schema.json": _document(lambda: Reply(orjson.dumps(json_schema()))),
            "/docs": _try_it("index.html", b"text/html; charset=utf-8"),
            "/docs/": _document(lambda: Reply(b"", 308, headers=((b"location", b"../docs"),))),
            "/docs/try-it.js": _try_it("try-it.js", b"text/javascript; charset=utf-8"),
            "/docs/try-it.css": _try_it("try-it.css", b"text/css; charset=utf-8"),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {key.decode("latin-1"): text.decode("latin-1") for key, text in scope["headers"]}
        route = self._routes.get(scope["path"])
        if route is None and not scope["path"].startswith("/v1/"):
            await self._page(CallRecord("http", "page", headers), scope, receive, send)
            return

        call = CallRecord("http", route.name if route else "other", headers)
        try:
            reply = await self._answer(route, call, scope, receive)
        except Exception as error:
            reply = error_reply(call.fail(error))
        await _send(reply, call, send)
        if route is None or route.is_recorded:
            self._telemetry.finish(call)

    async def _answer(
        self, route: Route | None, call: CallRecord, scope: Scope, receive: Receive
    ) -> Reply:
        if route is None:
            paths = one_of((rpc.path for rpc in RPCS), scope["path"])
            message = f"nothing is served at {echo(scope['path'])}; use {paths}"
            raise CallError(Reason.ERROR_REASON_NO_SUCH_ROUTE, message)
        if scope["method"] not in route.verbs:
            verbs = ", ".join(route.verbs)
            error = CallError(Reason.ERROR_REASON_NO_SUCH_ROUTE, f"this path takes only {verbs}")
            return error_reply(call.fail(error), 405, ((b"allow", verbs.encode()),))
        if route.needs_key:
            self._keys.check(call.headers.get("authorization", ""))
        return await route.answer(call, scope, receive)

    async def _health(self, call: CallRecord, scope: Scope, receive: Receive) -> Reply:
        if self.is_serving:
            return Reply(b'{"status":"SERVING"}')
        return Reply(b'{"status":"NOT_SERVING"}', 503)

    async def _metrics(self, call: CallRecord, scope: Scope, receive: Receive) -> Reply:
        return Reply(await self._telemetry.metrics(), 200, metrics.MEDIA_TYPE.encode())

    async def _page(self, call: CallRecord, scope: Scope, receive: Receive, send: Send) -> None:
        """Hand a request to the classroom, under the same size limit, ID and log as any other."""
        has_begun = False

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_with_id(event: Message) -> None:
            nonlocal has_begun
            if event["type"] == "http.response.start":
                has_begun, call.status = True, str(event["status"])
                event["headers"] = [*event["headers"], (_REQUEST_ID, call.request_id.encode())]
            await send(event)

        try:
            with Body(self._room_for_pages) as body:
                unread = [{"type": "http.request", "body": await body.read(call.headers, receive)}]
                await self._classroom(scope, replay, send_with_id)
        except Exception as error:
            reply = error_reply(call.fail(error))
            if not has_begun:
                await _send(reply, call, send)
        self._telemetry.finish(call)


async def _send(reply: Reply, call: CallRecord, send: Send) -> None:
    headers = [
        (b"content-type", reply.media_type),
        (b"content-length", b"%d" % len(reply.body)),
        (b"x-content-type-options", b"nosniff"),
        (_REQUEST_ID, call.request_id.encode()),
        *reply.headers,
    ]
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})
    await send({"type": "http.response.body", "body": reply.body})


def _document(make: Callable[[], Reply]) -> Route:
    made = cache(make)

    async def answer(call: CallRecord, scope: Scope, receive: Receive) -> Reply:
        return made()

    return Route("docs", answer)


def _try_it(name: str, media_type: bytes) -> Route:
    file = files(__package__) / "try_it" / name
    return _document(lambda: Reply(file.read_bytes(), 200, media_type, (_OWN_FILES_ONLY,)))
