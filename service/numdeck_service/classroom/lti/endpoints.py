"""The tool's routes. Platforms store them, so they never change."""

from collections.abc import Callable
from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from numdeck_service.budget import Budget
from numdeck_service.classroom.lti import class_report, deep_linking, launch, login, review
from numdeck_service.classroom.lti.fields import Fields, run_with_fields
from numdeck_service.classroom.lti.registration import Registrar
from numdeck_service.classroom.lti.tool import Tool
from numdeck_service.classroom.play.sealed import SealedPlay

_GET_OR_POST = ["GET", "POST"]

_Step = Callable[[Tool, Request, Fields, Budget], Response]


def routes(tool: Tool) -> list[Route]:
    site = tool.site
    play = SealedPlay(site, tool.tickets, tool.progress, tool.grades)

    def key_set(request: Request, budget: Budget) -> Response:
        return JSONResponse(tool.keys.public(), headers={"Cache-Control": "max-age=300"})

    def with_fields(path: str, respond: _Step) -> Route:
        async def endpoint(request: Request) -> Response:
            return await run_with_fields(site, request, partial(respond, tool, request))

        return Route(path, endpoint, methods=_GET_OR_POST)

    return [
        site.route("/lti/jwks", key_set),
        with_fields("/lti/login", login.log_in),
        site.route("/lti/cookie", lambda request, _: login.check_cookie(tool, request)),
        Route("/lti/launch", partial(launch.receive, tool, play), methods=_GET_OR_POST),
        with_fields("/lti/choose", deep_linking.offer_again),
        with_fields("/lti/deep-link", deep_linking.sign_link),
        Route("/lti/class", partial(class_report.show, tool), methods=["POST"]),
        Route("/lti/sheet", partial(review.show_in_report, tool), methods=["POST"]),
        Route("/lti/register", Registrar(tool).register, methods=_GET_OR_POST),
        *play.routes,
    ]
