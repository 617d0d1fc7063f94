"""Everything on the HTTP port. Plain ASGI, since a framework would cost more than a call does."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.resources import files

import orjson
from starlette.types import ASGIApp, Receive, Scope, Send

from numdeck_service.api import RPCS, Rpc
from numdeck_service.api.errors import CallError, Reason
from numdeck_service.api.rpcs import SERVICE
from numdeck_service.errors import echo, one_of
from numdeck_service.server.access import ApiKeys
from numdeck_service.server.admission import Admission
from numdeck_service.server.admission.memory import UNCOUNTED_BYTES
from numdeck_service.server.http import openapi, pages, try_it
from numdeck_service.server.http.connect import CONNECT_JSON, CONNECT_PROTOBUF
from numdeck_service.server.http.exchange import Exchange, HeaderError
from numdeck_service.server.http.grpc_web import GRPC_WEB
from numdeck_service.server.http.protocol import RpcProtocol
from numdeck_service.server.http.replies import Reply
from numdeck_service.server.http.rest import REST
from numdeck_service.server.telemetry.calls import Telemetry
from numdeck_service.server.telemetry.record import CallRecord
from numdeck_service.variants import json_schema

_READING = ("GET", "HEAD")
_HTML = b"text/html; charset=utf-8"
_OWN_FILES_ONLY = (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'")
_SERVICE_PATH = f"/{SERVICE.full_name}/"
_BY_MEDIA_TYPE = {each.media_type: each for each in (CONNECT_PROTOBUF, CONNECT_JSON, *GRPC_WEB)}


@dataclass(frozen=True, slots=True)
class Route:
    name: str
    answer: Callable[[Exchange], Awaitable[Reply]]
    verbs: tuple[str, ...] = _READING
    """Empty for any."""
    needs_key: bool = False
    is_recorded: bool = True
    protocol: RpcProtocol = REST
    """That of its errors."""


class HttpApp:
    def __init__(
        self, admission: Admission, keys: ApiKeys, telemetry: Telemetry, classroom: ASGIApp
    ) -> None:
        self.is_serving = True
        self._admission = admission
        self._keys, self._has_keys = keys, bool(keys)
        self._telemetry = telemetry
        self._pages = Route("page", partial(pages.serve, classroom), ())
        self._routes = {
            **{rpc.path: _rpc_route(rpc, REST, rpc.verb) for rpc in RPCS},
            "/healthz": Route("health", self._report_health, is_recorded=False),
            "/metrics": Route("metrics", self._metrics, needs_key=True, is_recorded=False),
            "/openapi.json": _document(lambda: Reply(orjson.dumps(openapi.document(bool(keys))))),
            "/v1/variant-schema.json": _document(lambda: Reply(orjson.dumps(json_schema()))),
            "/docs": _document(
                lambda: Reply(
                    try_it.page(openapi.document(bool(keys))), 200, _HTML, (_OWN_FILES_ONLY,)
                )
            ),
            "/docs/": _document(lambda: Reply(b"", 308, headers=((b"location", b"../docs"),))),
            "/docs/try-it.js": _try_it("try-it.js", b"text/javascript; charset=utf-8"),
            "/docs/try-it.css": _try_it("try-it.css", b"text/css; charset=utf-8"),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        path, content_type = scope["path"], headers.get(b"content-type", b"")
        route = (
            self._routes.get(path)
            or _SERVICE_ROUTES.get((path, content_type))
            or self._other_route(path, content_type)
        )
        call, admission = CallRecord(route.protocol.transport, route.name, headers), self._admission
        memory = admission.memory if route.needs_key else admission.keyless_memory
        exchange = Exchange(scope, receive, send, call, admission, memory)
        try:
            if route.verbs and scope["method"] not in route.verbs:
                route = replace(route, answer=partial(_name_the_verbs, route))
            elif route.needs_key and self._has_keys:
                exchange.caller = call.caller = self._keys.caller(headers)
            reply = await route.answer(exchange)
            if exchange.held or len(reply.body) > UNCOUNTED_BYTES:
                exchange.hold(len(reply.body))
        except Exception as error:
            exchange.release()
            reply = route.protocol.fail(call, error)
        try:
            await exchange.reply(reply)
        finally:
            if exchange.held:
                exchange.release()
        if route.is_recorded:
            self._telemetry.finish(call)

    def _other_route(self, path: str, content_type: bytes) -> Route:
        if not path.startswith(_SERVICE_PATH):
            return _no_such_path(REST) if path.startswith("/v1/") else self._pages
        media_type = content_type.partition(b";")[0].rstrip().lower()
        if route := _SERVICE_ROUTES.get((path, media_type)):
            return route
        if protocol := _BY_MEDIA_TYPE.get(media_type):
            return _no_such_path(protocol)
        return Route("other", _name_the_media_types, ("POST",), protocol=CONNECT_JSON)

    async def _report_health(self, exchange: Exchange) -> Reply:
        if self.is_serving:
            return Reply(b'{"status":"SERVING"}')
        return Reply(b'{"status":"NOT_SERVING"}', 503)

    async def _metrics(self, exchange: Exchange) -> Reply:
        accept = exchange.call.headers.get(b"accept", b"").decode("latin-1")
        body, media_type = await self._telemetry.metrics(accept)
        return Reply(body, 200, media_type.encode())


def _rpc_route(rpc: Rpc, protocol: RpcProtocol, verb: str = "POST") -> Route:
    verbs = _READING if verb == "GET" else (verb,)
    return Route(rpc.name, partial(protocol.answer, rpc), verbs, needs_key=True, protocol=protocol)


_SERVICE_ROUTES = {
    (rpc.grpc_path, media_type): _rpc_route(rpc, protocol)
    for rpc in RPCS
    for media_type, protocol in _BY_MEDIA_TYPE.items()
}


def _no_such_path(protocol: RpcProtocol) -> Route:
    return Route("other", partial(_name_the_paths, protocol), (), protocol=protocol)


async def _name_the_verbs(route: Route, exchange: Exchange) -> Reply:
    verbs = ", ".join(route.verbs)
    error = CallError(Reason.ERROR_REASON_NO_SUCH_ROUTE, f"this path takes only {verbs}")
    return route.protocol.fail(exchange.call, error, 405, ((b"allow", verbs.encode()),))


async def _name_the_paths(protocol: RpcProtocol, exchange: Exchange) -> Reply:
    path = exchange.scope["path"]
    if protocol is REST:
        known = one_of((rpc.path for rpc in RPCS), path)
    else:
        known = one_of((rpc.name for rpc in RPCS), path.removeprefix(_SERVICE_PATH))
    message = f"nothing is served at {echo(path)}; use {known}"
    return protocol.fail(exchange.call, CallError(Reason.ERROR_REASON_NO_SUCH_ROUTE, message), 404)


async def _name_the_media_types(exchange: Exchange) -> Reply:
    known = b", ".join(_BY_MEDIA_TYPE)
    sent = exchange.call.headers.get(b"content-type")
    error = HeaderError("Content-Type", f"must be one of {known.decode()}", sent)
    return CONNECT_JSON.fail(exchange.call, error, 415, ((b"accept-post", known),))


def _document(make: Callable[[], Reply]) -> Route:
    made = cache(make)

    async def answer(exchange: Exchange) -> Reply:
        return made()

    return Route("docs", answer)


def _try_it(name: str, media_type: bytes) -> Route:
    file = files(__package__) / "try_it" / name
    return _document(lambda: Reply(file.read_bytes(), 200, media_type, (_OWN_FILES_ONLY,)))
