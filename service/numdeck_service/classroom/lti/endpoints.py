"""The tool's routes. Platforms store them, so they never change."""

from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from numdeck_service.classroom.lti import deep_linking, launch, login
from numdeck_service.classroom.lti.grades import Grades
from numdeck_service.classroom.lti.registration import Registrar
from numdeck_service.classroom.lti.settings import LtiSettings
from numdeck_service.classroom.lti.tool import Tool
from numdeck_service.classroom.play.sealed import SealedPlay
from numdeck_service.classroom.site import Site

_GET_OR_POST = ["GET", "POST"]


def routes(site: Site, settings: LtiSettings) -> list[BaseRoute]:
    tool = Tool(site, settings)
    play = SealedPlay(site, tool.tickets, Grades(tool.keys, tool.registrations))

    async def key_set(request: Request) -> Response:
        return JSONResponse(tool.keys.public(), headers={"Cache-Control": "max-age=300"})

    return [
        Route("/lti/jwks", key_set),
        Route("/lti/login", partial(login.log_in, tool), methods=_GET_OR_POST),
        Route("/lti/cookie", partial(login.check_cookie, tool), methods=["GET"]),
        Route("/lti/launch", partial(launch.receive, tool, play), methods=_GET_OR_POST),
        Route("/lti/deep-link", partial(deep_linking.sign_link, tool), methods=_GET_OR_POST),
        Route("/lti/register", Registrar(tool).register, methods=_GET_OR_POST),
        *play.routes,
    ]
