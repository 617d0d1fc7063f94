"""The pages, as one application."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from numdeck_service.classroom.errors import PageError, as_page_error
from numdeck_service.classroom.play.moves import error_reply
from numdeck_service.classroom.play.open import OpenPlay
from numdeck_service.classroom.printing import Printing
from numdeck_service.classroom.settings import ClassroomSettings
from numdeck_service.classroom.site import FOLDER, Runner, Site
from numdeck_service.errors import GameError
from numdeck_service.variants import Catalogue

_FAULT = PageError(500, "error.fault.title", "error.fault")


def build_app(
    settings: ClassroomSettings, games: Catalogue, run: Runner, has_api_keys: bool
) -> ASGIApp:
    site = Site(games, run)
    routes = [*OpenPlay(site).routes, *Printing(site).routes]
    if has_api_keys or not settings.play:
        routes = _turned_off(routes, has_api_keys)
    mounted: list[BaseRoute] = [*routes]
    if settings.lti_enabled:
        # Imported here, so that a server without the tool never loads its cryptography.
        from numdeck_service.classroom.lti import endpoints

        lti_files = _Files(directory=FOLDER / "lti" / "static", check_dir=False)
        mounted += [*endpoints.routes(site, settings), Mount("/static/lti", lti_files)]
    mounted.append(Mount("/static", _Files(directory=FOLDER / "static")))

    async def show_error(request: Request, error: Exception) -> Response:
        if isinstance(error, PageError | GameError):
            return site.error_page(request, as_page_error(error))
        if not isinstance(error, HTTPException):
            return site.error_page(request, _FAULT)  # Starlette raises it again, for the log
        page = site.error_page(request, _from_routing(error))
        page.headers.update(error.headers or {})
        return page

    handlers = dict.fromkeys([PageError, GameError, HTTPException, Exception], show_error)
    return Starlette(routes=mounted, exception_handlers=handlers)


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Browsers ask each time, so that an upgrade never pairs new pages with old scripts.
        response.headers.update({"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"})
        return response


def _turned_off(routes: list[Route], has_api_keys: bool) -> list[Route]:
    """The same routes, each saying why it is off."""

    async def explain(request: Request) -> Response:
        why = "error.off.api_keys" if has_api_keys else "error.off.by_setting"
        error = PageError(403, "error.off.title", why, "error.off.use_course")
        if request.method == "POST":
            return error_reply(error)
        raise error

    return [Route(route.path, explain, methods=route.methods) for route in routes]


def _from_routing(error: HTTPException) -> PageError:
    if error.status_code == 404:
        return PageError(404, "error.not_found.title", "error.not_found")
    return PageError(error.status_code, "error.http.title", "error.http", detail=error.detail)
