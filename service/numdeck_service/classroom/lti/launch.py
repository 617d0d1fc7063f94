"""Where a launch arrives, and goes on to the card table or the teacher's choices."""

from dataclasses import asdict, replace

from starlette.requests import Request
from starlette.responses import Response

from numdeck_service.classroom.activity import Solutions
from numdeck_service.classroom.lti import deep_linking, id_token, login
from numdeck_service.classroom.lti.assignment import Assignment, Counts, Deals
from numdeck_service.classroom.lti.claims import RESULT_SCOPE, SCORE_SCOPE, Launch
from numdeck_service.classroom.lti.grades import Cell
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.lti.tokens import OPEN_AGAIN
from numdeck_service.classroom.lti.tool import Tool, check_own, fields_of, not_set_up
from numdeck_service.classroom.play.sealed import SealedPlay
from numdeck_service.classroom.site import PageError
from numdeck_service.errors import echo


async def receive(tool: Tool, play: SealedPlay, request: Request) -> Response:
    fields = await fields_of(request)
    if "error" in fields:
        message = f"It answered {echo(fields['error'])}. Sign in there. {OPEN_AGAIN}"
        raise PageError(403, "The platform did not let you in", message)
    if request.method != "POST" or not (fields.get("id_token") and fields.get("state")):
        raise PageError(400, "Start from your course", "Only a platform can open this page.")
    state = login.read_state(tool, fields)
    platform = tool.platform(state.issuer, state.client_id)
    keys = tool.platform_keys[platform]
    launch = await id_token.verify(fields["id_token"], platform, keys, state.nonce)
    if asking := login.ask_for_secret(tool, request, fields, state):
        return asking
    match launch.message_type:
        case "LtiResourceLinkRequest":
            response = await _start_play(tool, play, request, platform, launch)
        case "LtiDeepLinkingRequest":
            response = await deep_linking.offer_choices(tool, request, platform, launch)
        case other:
            raise id_token.unsupported(f"Its message type is {echo(other)}.")
    login.forget_secret(response, state)
    return response


async def _start_play(
    tool: Tool, play: SealedPlay, request: Request, platform: Platform, launch: Launch
) -> Response:
    if not launch.resource_link:
        raise id_token.unsupported("Its resource_link claim is missing.")
    if not (launch.custom and launch.custom.get("variant")):
        message = "A teacher needs to edit it, and select its content to choose a game."
        raise PageError(400, "This activity is not set up yet", message)
    assignment = Assignment.from_fields(launch.custom, await tool.site.variants())
    # Found for teachers too, so that their preview meets any fault before the class does.
    cell = _cell(platform, launch, assignment.counts)
    activity = assignment.activity
    if launch.is_teacher:
        activity = replace(activity, closes_at=None, solutions=Solutions.AFTER_HAND_IN)
    link = (platform.issuer, platform.client_id, launch.deployment_id, launch.resource_link.id)
    dealt_to = (launch.sub,) if assignment.deals is Deals.ONE_EACH else ()
    return play.start(
        request,
        activity,
        seed=tool.keys.seed("deal", *link, *dealt_to),
        player_id=tool.keys.seed("player", *link, launch.sub),
        name=launch.given_name or launch.name or "",
        context=asdict(cell) if cell and launch.is_pupil else {},
    )


def _cell(platform: Platform, launch: Launch, counts: Counts) -> Cell | None:
    """This user's place in the gradebook, if the activity has a column."""
    if not (launch.grades and launch.grades.lineitem):
        return None
    check_own(platform, launch.grades.lineitem)
    title = "Grades cannot be sent"
    if SCORE_SCOPE not in launch.grades.scope:
        raise not_set_up(title, "The platform does not let numdeck post scores.")
    if counts is not Counts.LAST and RESULT_SCOPE not in launch.grades.scope:
        problem = (
            f"The platform does not let numdeck read results, so the {counts} attempt cannot be "
            "kept. Allow that, or let the last attempt count."
        )
        raise not_set_up(title, problem)
    return Cell(platform.issuer, platform.client_id, launch.grades.lineitem, launch.sub, counts)
