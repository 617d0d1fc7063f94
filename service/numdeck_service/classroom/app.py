"""The pages, as one application."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from numdeck_service.api import CallError
from numdeck_service.classroom.play.open import OpenPlay
from numdeck_service.classroom.play.table import refusal
from numdeck_service.classroom.printing import Printing
from numdeck_service.classroom.settings import ClassroomSettings
from numdeck_service.classroom.site import FOLDER, Call, PageError, Site, for_people

_NEEDS_A_KEY = "This server asks for an API key, and the open pages would be a way round it."
_TURNED_OFF = "Whoever runs this server has turned them off."
_FAULT = PageError(500, "Something went wrong", "The fault is the server's. Try again in a while.")


def build_app(settings: ClassroomSettings, call: Call, has_api_keys: bool) -> ASGIApp:
    site = Site(settings, call)
    routes = [*OpenPlay(site).routes, *Printing(site).routes]
    if has_api_keys or not settings.play:
        routes = _turned_off(routes, _NEEDS_A_KEY if has_api_keys else _TURNED_OFF)
    mounted: list[BaseRoute] = [*routes]
    if settings.lti_enabled:
        from numdeck_service.classroom import lti

        lti_files = _Files(directory=FOLDER / "lti" / "static", check_dir=False)
        mounted += [*lti.routes(site), Mount("/static/lti", lti_files)]
    mounted.append(Mount("/static", _Files(directory=FOLDER / "static")))

    async def refuse(request: Request, error: Exception) -> Response:
        if isinstance(error, PageError | CallError):
            return site.error_page(request, for_people(error))
        if not isinstance(error, HTTPException):
            return site.error_page(request, _FAULT)  # Starlette raises it again, for the log
        page = site.error_page(request, _from_routing(error))
        page.headers.update(error.headers or {})
        return page

    handlers = dict.fromkeys([PageError, CallError, HTTPException, Exception], refuse)
    return Starlette(routes=mounted, exception_handlers=handlers)


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Browsers ask each time, so that an upgrade never pairs new pages with old scripts.
        response.headers.update({"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"})
        return response


def _turned_off(routes: list[Route], why: str) -> list[Route]:
    async def explain(request: Request) -> Response:
        message = f"{why} If your school has added numdeck to its courses, open it from there."
        error = PageError(403, "The open play and print pages are off", message)
        if request.method == "POST":
            return refusal(error)
        raise error

    return [Route(route.path, explain, methods=route.methods) for route in routes]


def _from_routing(error: HTTPException) -> PageError:
    if error.status_code == 404:
        return PageError(404, "There is no page here", "Check that the link is complete.")
    return PageError(error.status_code, "That request cannot be answered", f"{error.detail}.")
