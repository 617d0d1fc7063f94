"""The launch endpoint, which leads to the card table, a pupil's work or the teacher's choices."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from numdeck_service import messages
from numdeck_service.budget import Budget
from numdeck_service.classroom import limits
from numdeck_service.classroom.errors import BusyError, PageError
from numdeck_service.classroom.lti import column_points, deep_linking, id_token, login, review
from numdeck_service.classroom.lti.claims import Launch
from numdeck_service.classroom.lti.fields import Fields, run_with_fields
from numdeck_service.classroom.lti.placement import Placement
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.lti.tool import Tool
from numdeck_service.classroom.play.sealed import SealedPlay
from numdeck_service.errors import echo


async def receive(tool: Tool, play: SealedPlay, request: Request) -> Response:
    read = partial(_read, tool, request)
    fields, state, platform, kid = await run_with_fields(tool.site, request, read)
    keys = await id_token.keys_named(kid, tool.platform_keys[platform])
    run = partial(tool.site.run, is_heavy=limits.is_long(*fields.values()))
    launch = await run(partial(id_token.verify, fields["id_token"], platform, keys, state.nonce))

    async def go_on() -> Response:
        match launch.message_type:
            case "LtiSubmissionReviewRequest" if launch.for_user:
                placement = await run(lambda _: Placement.of(tool, platform, launch))
                return await review.show(tool, request, launch, placement)
            # The activity's name in Moodle's gradebook launches a review of nobody.
            case "LtiResourceLinkRequest" | "LtiSubmissionReviewRequest":
                return await run(lambda _: _start_play(tool, play, request, platform, launch))
            case "LtiDeepLinkingRequest":
                points = await column_points.present(tool, platform, launch)
                offer = partial(deep_linking.offer_choices, tool, request, platform, launch, points)
                return await run(lambda _: offer())
        kind = echo(launch.message_type)
        raise id_token.unsupported("lti.unsupported.message_type", message_type=kind)

    with messages.in_language(launch.language or messages.language().tag):
        try:
            if asking := await run(lambda _: login.ask_for_secret(tool, request, fields, state)):
                return asking
            response = await go_on()
        except BusyError:
            raise
        except PageError as error:  # shown here, so that it is in the launch's language
            show = partial(tool.site.error_page, request, error)
            return await tool.site.run(lambda _: show(), own_budget=True)
    login.forget_secret(response, state)
    return response


def _read(
    tool: Tool, request: Request, fields: Fields, budget: Budget
) -> tuple[Fields, login.LoginState, Platform, object]:
    """A launch's fields, the login that it answers, its platform, and the ID of its key."""
    if "error" in fields:
        detail = echo(fields["error"])
        raise PageError(403, "lti.refused.title", "lti.refused", "lti.open_again", detail=detail)
    if request.method != "POST" or not (fields.get("id_token") and fields.get("state")):
        raise PageError(400, "lti.not_from_course.title", "lti.not_from_course")
    state = login.read_state(tool, fields)
    platform = tool.platform(state.issuer, state.client_id)
    return fields, state, platform, id_token.key_id(fields["id_token"])


def _start_play(
    tool: Tool, play: SealedPlay, request: Request, platform: Platform, launch: Launch
) -> Response:
    placement = Placement.of(tool, platform, launch)
    assignment, cell = placement.assignment, placement.cell
    is_graded = cell and launch.is_pupil
    played = assignment.activity if launch.is_pupil else assignment.observed
    return play.start(
        request,
        assignment.preview if launch.is_teacher else played,
        seed=placement.seed(tool.keys, launch.sub),
        player_id=tool.keys.seed("player", *placement.link, launch.sub),
        name=launch.given_name or launch.name or "",
        context=cell.as_context() if cell and is_graded else {},
        counts=assignment.counted if is_graded else None,
        return_url=placement.return_url,
        report=placement.for_ticket() if cell and launch.is_teacher else None,
        language=launch.language,
    )
