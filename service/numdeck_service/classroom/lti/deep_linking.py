"""The teacher's screen: choose an activity, and hand it to the platform as a link."""

import secrets
from datetime import UTC, datetime
from typing import Any

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from numdeck_service.classroom import wording
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.lti.assignment import Assignment
from numdeck_service.classroom.lti.claims import DEEP_LINKING, LTI, VERSION, Launch
from numdeck_service.classroom.lti.fields import Fields
from numdeck_service.classroom.lti.id_token import unsupported
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.lti.tokens import issued_now
from numdeck_service.classroom.lti.tool import Tool, check_platform_url
from numdeck_service.classroom.site import PRIVATE_HEADERS

COLUMN_POINTS = 100
"""A grade column's maximum: the most that Moodle saves. Each score is posted with its own."""
_LONGEST_TITLE = 200


def offer_choices(tool: Tool, request: Request, platform: Platform, launch: Launch) -> Response:
    """The form on which a teacher chooses an activity."""
    if not launch.is_teacher:
        raise PageError(403, "lti.for_teachers.title", "lti.for_teachers")
    settings = launch.deep_linking
    if not settings:
        raise unsupported("lti.unsupported.no_claim", claim="deep_linking_settings")
    if "ltiResourceLink" not in settings.accept_types:
        raise unsupported("lti.unsupported.placement")
    check_platform_url(platform, settings.deep_link_return_url)
    asked = {
        "issuer": platform.issuer,
        "client_id": platform.client_id,
        "deployment_id": launch.deployment_id,
        "graded": settings.accept_lineitem is not False,
        "data": settings.data,
        "return_url": settings.deep_link_return_url,
    }
    return _form(tool, request, platform, tool.teachers.seal(asked), settings.deep_link_return_url)


def offer_again(tool: Tool, request: Request, fields: Fields) -> Response:
    """The same form, when the teacher switches language."""
    asked = tool.teachers.unseal(token := fields.get("token", ""))
    platform = tool.platform(asked["issuer"], asked["client_id"])
    return _form(tool, request, platform, token, asked["return_url"])


def _form(
    tool: Tool, request: Request, platform: Platform, token: str, return_url: str
) -> Response:
    return tool.site.page(
        request,
        "lti_choose.html",
        csp={"form-action": " ".join(["'self'", *sorted(platform.own_origins)])},
        token=token,
        return_url=return_url,
        longest_title=_LONGEST_TITLE,
    )


def sign_link(tool: Tool, request: Request, fields: Fields) -> Response:
    """Sign the teacher's choices as a deep link. A script asks, so a refusal keeps the form."""
    asked = tool.teachers.unseal(fields.get("token", ""))
    platform = tool.platform(asked["issuer"], asked["client_id"])
    assignment = Assignment.from_fields(fields, tool.site.games)
    if (closes_at := assignment.activity.closes_at) and closes_at <= datetime.now(UTC):
        raise PageError(400, "lti.past_closing_date.title", "lti.past_closing_date")
    title = " ".join(fields.get("title", "").split())[:_LONGEST_TITLE]
    link: dict[str, Any] = {
        "type": "ltiResourceLink",
        "title": title or wording.variant(assignment.activity.game),
        "url": tool.url("launch"),
        "custom": assignment.to_fields(),
    }
    if asked["graded"]:
        link["lineItem"] = {"label": link["title"], "scoreMaximum": COLUMN_POINTS}
    claims = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_hex(16),
        **issued_now(),
        f"{LTI}message_type": "LtiDeepLinkingResponse",
        f"{LTI}version": VERSION,
        f"{LTI}deployment_id": asked["deployment_id"],
        f"{DEEP_LINKING}content_items": [link],
    }
    if asked["data"] is not None:
        claims[f"{DEEP_LINKING}data"] = asked["data"]
    return PlainTextResponse(tool.keys.sign(claims), headers=PRIVATE_HEADERS)
