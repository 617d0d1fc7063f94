"""One pupil's deal and marked sheet: from the gradebook's review launch, or the class report."""

from dataclasses import replace
from time import time
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from numdeck_service.budget import Budget
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.lti import class_list, groups
from numdeck_service.classroom.lti.claims import Launch
from numdeck_service.classroom.lti.gradebook_client import Result
from numdeck_service.classroom.lti.placement import Placement, posted_by_teacher
from numdeck_service.classroom.lti.tool import Tool
from numdeck_service.classroom.play import comments
from numdeck_service.classroom.play.attempt import Attempt, Ticket
from numdeck_service.classroom.play.comment_text import plain
from numdeck_service.classroom.play.controller import controller_for

_LONGEST_ID = 255


async def show(tool: Tool, request: Request, launch: Launch, placement: Placement) -> Response:
    """The page for a review launch that names a pupil."""
    assert launch.for_user
    user_id, is_teacher = launch.for_user.user_id, launch.is_teacher
    if not is_teacher and user_id != launch.sub:
        raise PageError(403, "lti.review.not_yours.title", "lti.review.not_yours")
    result = await _result(tool, placement, user_id)
    roster = await class_list.roster_of(tool, placement, [user_id]) if is_teacher else None
    member = roster.members.get(user_id) if roster else None
    name = launch.for_user.name or (member.full_name if member else "")

    def draw(budget: Budget) -> Response:
        pupil, cell = class_list.Pupil.of(member, result), placement.cell
        has_work = is_teacher and result
        teachers = class_list.teachers_groups(cell, roster) if cell and has_work else None
        return tool.site.page(
            request,
            "lti_review.html",
            budget=budget,
            name=name,
            is_own_pupil=groups.teaches(teachers, pupil.groups),
            uses_past_groups=bool(pupil.past_groups),
            return_url=placement.return_url,
            **_sheet(tool, placement, user_id, result, is_teacher, budget),
        )

    return await tool.site.run(draw, own_budget=True)


async def show_in_report(tool: Tool, request: Request) -> Response:
    """A sheet for the class report's script, which posts the teacher's ticket and a pupil's ID."""
    fields, placement = await posted_by_teacher(tool, request)
    user_id = fields.get("pupil", "")[:_LONGEST_ID]
    result = await _result(tool, placement, user_id) if user_id else None

    def draw(budget: Budget) -> Response:
        sheet = _sheet(tool, placement, user_id, result, True, budget)
        return tool.site.page(request, "lti_sheet.html", budget=budget, **sheet)

    return await tool.site.run(draw, own_budget=True)


async def _result(tool: Tool, placement: Placement, user_id: str) -> Result | None:
    cell = placement.cell
    return await tool.grades.read(replace(cell, user_id=user_id)) if cell else None


def _sheet(
    tool: Tool,
    placement: Placement,
    user_id: str,
    result: Result | None,
    is_teacher: bool,
    budget: Budget,
) -> dict[str, Any]:
    """The values of lti_sheet.html."""
    assignment = placement.assignment
    activity = assignment.preview if is_teacher else assignment.activity
    ticket = Ticket(activity, placement.seed(tool.keys, user_id), key="", context={})
    sheet = comments.read(result.comment, ticket) if result else None
    progress = (sheet or ticket.begin()).model_copy(update={"outcome": Outcome.SAVED})
    attempt = Attempt(ticket, progress, time())
    controller = controller_for(tool.site, attempt, {}, budget)
    # Without a sheet, a pupil might be looking at a deal that they have still to play.
    marked = controller.result().values if sheet or is_teacher else {}
    # A pupil gets here even if the column is hidden, so is not told what it holds, if anything.
    shown = result if is_teacher else None
    cell = placement.cell
    return {
        "is_teacher": is_teacher,
        "result": shown,
        "is_waiting": is_teacher and cell and class_list.is_waiting(tool, cell, user_id),
        "comment": plain(shown.comment) if shown else "",
        "game": activity.game,
        "attempt": attempt,
        "progress": progress,
        "grade": sheet and marked["marks"],
        "has_deal": bool(marked),
        **marked,
    }
