"""The launch endpoint, which leads to the card table or to the teacher's choices."""

from dataclasses import asdict

from starlette.requests import Request
from starlette.responses import Response

from numdeck_service import messages
from numdeck_service.budget import Budget
from numdeck_service.classroom.activity import ShowSolutions
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import CountedAttempt
from numdeck_service.classroom.lti import deep_linking, id_token, login
from numdeck_service.classroom.lti.assignment import Assignment, DealSharing
from numdeck_service.classroom.lti.claims import RESULT_SCOPE, SCORE_SCOPE, Launch
from numdeck_service.classroom.lti.fields import Fields, fields_of, step_cost
from numdeck_service.classroom.lti.grades import GradebookCell
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.lti.tool import Tool, check_platform_url, not_set_up
from numdeck_service.classroom.play.sealed import SealedPlay
from numdeck_service.errors import echo


async def receive(tool: Tool, play: SealedPlay, request: Request) -> Response:
    fields = await fields_of(tool.site, request)
    cost = step_cost(fields)
    state, platform, kid = await tool.site.run(lambda _: _sender(tool, request, fields), cost=cost)
    keys = await id_token.keys_named(kid, tool.platform_keys[platform])

    def respond(budget: Budget) -> Response:
        launch = id_token.verify(fields["id_token"], platform, keys, state.nonce)
        with messages.in_language(launch.language or messages.language().tag):
            try:
                return go_on(launch)
            except PageError as error:  # shown here, so that it is in the launch's language
                return tool.site.error_page(request, error)

    def go_on(launch: Launch) -> Response:
        if asking := login.ask_for_secret(tool, request, fields, state):
            return asking
        match launch.message_type:
            case "LtiResourceLinkRequest":
                response = _start_play(tool, play, request, platform, launch)
            case "LtiDeepLinkingRequest":
                response = deep_linking.offer_choices(tool, request, platform, launch)
            case other:
                raise id_token.unsupported("lti.unsupported.message_type", message_type=echo(other))
        login.forget_secret(response, state)
        return response

    return await tool.site.run(respond, cost=cost * max(1, len(keys)))


def _sender(
    tool: Tool, request: Request, fields: Fields
) -> tuple[login.LoginState, Platform, object]:
    """The login that a launch answers, its platform, and the ID of the key that it names."""
    if "error" in fields:
        detail = echo(fields["error"])
        raise PageError(403, "lti.refused.title", "lti.refused", "lti.open_again", detail=detail)
    if request.method != "POST" or not (fields.get("id_token") and fields.get("state")):
        raise PageError(400, "lti.not_from_course.title", "lti.not_from_course")
    state = login.read_state(tool, fields)
    return state, tool.platform(state.issuer, state.client_id), id_token.key_id(fields["id_token"])


def _start_play(
    tool: Tool, play: SealedPlay, request: Request, platform: Platform, launch: Launch
) -> Response:
    if not launch.resource_link:
        raise id_token.unsupported("lti.unsupported.no_claim", claim="resource_link")
    if not (launch.custom and launch.custom.get("variant")):
        raise PageError(400, "lti.no_content.title", "lti.no_content")
    assignment = Assignment.from_fields(launch.custom, tool.site.games)
    # Found for teachers too, so that their preview meets any fault before the class does.
    cell = _cell(platform, launch, assignment.counts)
    activity = assignment.activity
    if launch.is_teacher:
        preview = {"closes_at": None, "solutions": ShowSolutions.AFTER_HAND_IN}
        activity = activity.model_copy(update=preview)
    link = (platform.issuer, platform.client_id, launch.deployment_id, launch.resource_link.id)
    dealt_to = (launch.sub,) if assignment.deals is DealSharing.ONE_EACH else ()
    return play.start(
        request,
        activity,
        seed=tool.keys.seed("deal", *link, *dealt_to),
        player_id=tool.keys.seed("player", *link, launch.sub),
        name=launch.given_name or launch.name or "",
        context=asdict(cell) if cell and launch.is_pupil else {},
        language=launch.language,
    )


def _cell(platform: Platform, launch: Launch, counts: CountedAttempt) -> GradebookCell | None:
    """This user's place in the gradebook, if the activity has a column."""
    if not (launch.grades and launch.grades.lineitem):
        return None
    check_platform_url(platform, launch.grades.lineitem)
    if SCORE_SCOPE not in launch.grades.scope:
        raise not_set_up("lti.no_grades.title", "lti.no_grades.scores")
    if counts is not CountedAttempt.LAST and RESULT_SCOPE not in launch.grades.scope:
        why = "lti.no_grades.best" if counts is CountedAttempt.BEST else "lti.no_grades.first"
        raise not_set_up("lti.no_grades.title", why)
    return GradebookCell(
        platform.issuer, platform.client_id, launch.grades.lineitem, launch.sub, counts
    )
