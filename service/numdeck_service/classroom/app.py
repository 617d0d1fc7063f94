"""The pages, as one application."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from numdeck_service.classroom import limits, page_language, static_files
from numdeck_service.classroom.adapters import FOLDERS
from numdeck_service.classroom.board.page import Board
from numdeck_service.classroom.errors import BusyError, PageError, as_page_error
from numdeck_service.classroom.marking.page import MarkingPage
from numdeck_service.classroom.play.moves import error_reply
from numdeck_service.classroom.play.open import OpenPlay
from numdeck_service.classroom.printing.pages import Printing
from numdeck_service.classroom.settings import ClassroomSettings
from numdeck_service.classroom.site import FOLDER, Runner, Site
from numdeck_service.errors import GameError
from numdeck_service.variants import Catalogue

if TYPE_CHECKING:
    from numdeck_service.classroom.lti.courier import Courier

_FAULT = PageError(500, "error.fault.title", "error.fault")


class Classroom(Starlette):
    courier: "Courier | None" = None
    """The LTI tool's, which the server must run."""


def build_app(
    settings: ClassroomSettings, games: Catalogue, run: Runner, has_api_keys: bool
) -> Classroom:
    site, courier = Site(games, run), None
    open_pages = OpenPlay(site), Board(site), Printing(site), MarkingPage(site)
    routes = [route for pages in open_pages for route in pages.routes]
    if has_api_keys or not settings.play:
        routes = _turned_off(routes, has_api_keys)
    routes += static_files.routes(site, "/static", FOLDER / "static")
    for kind, folder in FOLDERS.items():
        routes += static_files.routes(site, f"/static/{kind}", folder / "static")
    if settings.lti_enabled:
        # Imported here, so that a server without the tool never loads its cryptography.
        from numdeck_service.classroom.lti import endpoints
        from numdeck_service.classroom.lti.tool import Tool

        tool = Tool(site, settings)
        routes, courier = routes + endpoints.routes(tool), tool.courier
        routes += static_files.routes(site, "/static/lti", FOLDER / "lti" / "static")
    errors = [PageError, GameError, HTTPException, Exception]
    app = Classroom(
        routes=routes,
        middleware=[Middleware(_in_page_language), Middleware(_limit_addresses, site)],
        exception_handlers=dict.fromkeys(errors, partial(_show_error, site)),
    )
    app.courier = courier
    return app


def _in_page_language(app: ASGIApp, /) -> ASGIApp:
    async def translated(scope: Scope, receive: Receive, send: Send) -> None:
        with page_language.of(Request(scope)):
            await app(scope, receive, send)

    return translated


def _limit_addresses(app: ASGIApp, /, site: Site) -> ASGIApp:
    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        try:
            limits.check_address(scope.get("raw_path", b"") + scope.get("query_string", b""))
        except PageError as error:
            answer = await _show_error(site, Request(scope), error)
        await answer(scope, receive, send)

    return limited


async def _show_error(site: Site, request: Request, error: Exception) -> Response:
    """An error's page, which waits its turn as any other does. Only the busy page cannot."""
    if isinstance(error, HTTPException):
        shown = _from_routing(error)
        shown.headers.update(error.headers or {})
    elif isinstance(error, PageError | GameError):
        shown = as_page_error(error)
    else:
        shown = _FAULT  # Starlette raises the error again, for the log
    with page_language.of(request):  # a fault is shown from outside the middleware
        if not isinstance(shown, BusyError):
            with suppress(BusyError, GameError):
                return await site.run(lambda _: site.error_page(request, shown), own_budget=True)
        return site.error_page(request, BusyError())


def _turned_off(routes: list[Route], has_api_keys: bool) -> list[Route]:
    """The same routes, each saying why it is off."""

    async def explain(request: Request) -> Response:
        why = "error.off.api_keys" if has_api_keys else "error.off.by_setting"
        error = PageError(403, "error.off.title", why, "error.off.use_course")
        if request.method == "POST" and "text/html" not in request.headers.get("accept", ""):
            return error_reply(error)
        raise error

    return [Route(route.path, explain, methods=route.methods) for route in routes]


def _from_routing(error: HTTPException) -> PageError:
    if error.status_code == 404:
        return PageError(404, "error.not_found.title", "error.not_found")
    return PageError(error.status_code, "error.http.title", "error.http", detail=error.detail)
