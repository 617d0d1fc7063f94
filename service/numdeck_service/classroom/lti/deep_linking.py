"""The teacher's screen: choose an activity, and hand it to the platform as a link."""

import json
import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from numdeck_service import messages
from numdeck_service.budget import Budget
from numdeck_service.classroom import wording
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.lti import groups
from numdeck_service.classroom.lti.assignment import Assignment
from numdeck_service.classroom.lti.claims import DEEP_LINKING, LTI, VERSION, Launch
from numdeck_service.classroom.lti.fields import Fields
from numdeck_service.classroom.lti.id_token import unsupported
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.lti.tokens import issued_now
from numdeck_service.classroom.lti.tool import Tool, check_platform_url
from numdeck_service.classroom.site import PRIVATE_HEADERS

COLUMN_POINTS = 100
"""A new column's maximum: the most that Moodle saves. Each score is posted with its own."""
_LONGEST_TITLE = 255
_LONGEST_TEXT = 40_000
"""Characters of a description, as JSON, that a token has room for."""
_TOOLS_NAME = "numdeck"
"""What Moodle gives as the title of an activity that has none yet."""
_ICON_SIZE = 32
_SAFE_CHOICES = {"counts": "first", "retry_after_solutions": "no"}
"""A new activity's defaults, where those of stored activities would let solutions be copied."""
_CANVAS_KEEPS_NAME = "https://canvas.instructure.com/lti/preserveExistingAssignmentName"


def offer_choices(
    tool: Tool, request: Request, platform: Platform, launch: Launch, points: float | None
) -> Response:
    """The form on which a teacher chooses an activity. `points` is its maximum grade so far."""
    if not launch.is_teacher:
        raise PageError(403, "lti.for_teachers.title", "lti.for_teachers")
    settings = launch.deep_linking
    if not settings:
        raise unsupported("lti.unsupported.no_claim", claim="deep_linking_settings")
    if "ltiResourceLink" not in settings.accept_types:
        raise unsupported("lti.unsupported.placement")
    check_platform_url(platform, settings.deep_link_return_url)
    title, text = (
        each if isinstance(each, str) else "" for each in (settings.title, settings.text)
    )
    # A name may be another activity's, so the teacher is told whose maximum it is.
    points_of = "" if launch.grades and launch.grades.lineitem else _as_title(title)
    title = "" if title.strip() == _TOOLS_NAME else _as_title(title)
    old = _old_settings(tool, launch)
    asked = {
        "issuer": platform.issuer,
        "client_id": platform.client_id,
        "deployment_id": launch.deployment_id,
        "graded": settings.accept_lineitem is not False,
        "data": settings.data,
        "return_url": settings.deep_link_return_url,
        "title": title,
        "text": text if len(json.dumps(text)) <= _LONGEST_TEXT else None,
        "points": points,
        "points_of": points_of,
        "groups": groups.parameter_for(launch.product),
        "knows_settings": bool(old),
        "lang": messages.first_known(old.get("lang", "")),
    }
    return _form(tool, request, asked, tool.teachers.seal(asked), {**old, "title": title})


def offer_again(tool: Tool, request: Request, fields: Fields, budget: Budget) -> Response:
    """The same form as it was filled in, when the teacher switches language."""
    token = fields.get("token", "")
    chosen = {name: text for name, text in fields.items() if name != "token"}
    return _form(tool, request, tool.teachers.unseal(token), token, chosen)


def sign_link(tool: Tool, request: Request, fields: Fields, budget: Budget) -> Response:
    """Sign the teacher's choices as a deep link. A script asks, so a refusal keeps the form."""
    asked = tool.teachers.unseal(fields.get("token", ""))
    chosen = _SAFE_CHOICES | {name: text for name, text in fields.items() if text.strip()}
    assignment = Assignment.from_fields(chosen, tool.site.games)
    if assignment.counted != assignment.counts:
        raise PageError(400, "lti.copying.title", "lti.copying")
    activity = assignment.activity
    if activity.closes_at and activity.closes_at <= datetime.now(UTC):
        raise PageError(400, "lti.past_closing_date.title", "lti.past_closing_date")
    activity.check_playable(budget)
    title = _as_title(fields.get("title", "")) or asked["title"]
    return _signed(tool, asked, _link(tool, asked, assignment, title))


def _old_settings(tool: Tool, launch: Launch) -> dict[str, str]:
    """The activity's choices so far, if the platform sends them. Moodle does not."""
    custom = launch.custom or {}
    try:
        old = Assignment.from_fields(custom, tool.site.games).to_fields()
    except PageError:
        return {}
    return {**old, "lang": str(custom.get("lang", ""))}


def _as_title(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_TITLE]


def _form(
    tool: Tool, request: Request, asked: Mapping[str, Any], token: str, chosen: Fields
) -> Response:
    platform = tool.platform(asked["issuer"], asked["client_id"])
    return tool.site.page(
        request,
        "lti_choose.html",
        csp={"form-action": " ".join(["'self'", *sorted(platform.own_origins)])},
        token=token,
        asked=asked,
        chosen=chosen,
        longest_title=_LONGEST_TITLE,
        usual_points=COLUMN_POINTS,
    )


def _link(
    tool: Tool, asked: Mapping[str, Any], assignment: Assignment, title: str | None
) -> dict[str, Any]:
    """The content item. It replaces the whole activity, so it gives back what is to stay."""
    launch = tool.url("launch")
    link: dict[str, Any] = {
        "type": "ltiResourceLink",
        "title": title or wording.variant(assignment.activity.game),
        # Canvas does not send an assignment's name, but keeps it if it is asked to.
        _CANVAS_KEEPS_NAME: not title,
        "url": launch,
        "icon": {"url": tool.icon_url, "width": _ICON_SIZE, "height": _ICON_SIZE},
        "custom": assignment.to_fields() | asked["groups"],
    }
    if asked["text"]:
        link["text"] = asked["text"]
    if asked["lang"]:
        link["custom"]["lang"] = asked["lang"]
    if asked["graded"]:
        review = {"url": launch}
        link["lineItem"] = {
            "label": link["title"],
            "scoreMaximum": asked["points"] or COLUMN_POINTS,
            "submissionReview": review,
        }
    return link


def _signed(tool: Tool, asked: Mapping[str, Any], link: Mapping[str, Any]) -> Response:
    platform = tool.platform(asked["issuer"], asked["client_id"])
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
