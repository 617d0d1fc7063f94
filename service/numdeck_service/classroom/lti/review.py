"""One pupil's deal and marked sheet, for a submission review launch from the gradebook."""

from dataclasses import replace
from time import time

from starlette.requests import Request
from starlette.responses import Response

from numdeck_service.budget import Budget
from numdeck_service.classroom import page_costs
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.lti.claims import Launch
from numdeck_service.classroom.lti.id_token import unsupported
from numdeck_service.classroom.lti.placement import Placement
from numdeck_service.classroom.lti.tool import Tool
from numdeck_service.classroom.play import comments
from numdeck_service.classroom.play.attempt import Attempt, Progress, Ticket
from numdeck_service.classroom.play.moves import controller_for


async def show(tool: Tool, request: Request, launch: Launch, placement: Placement) -> Response:
    if not (pupil := launch.for_user):
        raise unsupported("lti.unsupported.no_claim", claim="for_user")
    if not launch.is_teacher and pupil.user_id != launch.sub:
        raise PageError(403, "lti.review.not_yours.title", "lti.review.not_yours")
    cell = placement.cell and replace(placement.cell, user_id=pupil.user_id)
    result = await tool.grades.read(cell) if cell else None
    assignment = placement.assignment
    activity = assignment.preview if launch.is_teacher else assignment.activity
    ticket = Ticket(activity, placement.seed(tool.keys, pupil.user_id), key="", context={})

    def draw(budget: Budget) -> Response:
        sheet = comments.read(result.comment, ticket) if result else None
        progress = (sheet or Progress()).model_copy(update={"outcome": Outcome.SAVED})
        attempt = Attempt(ticket, progress, time())
        controller = controller_for(tool.site, attempt, {}, budget)
        # Without a sheet, a pupil might be looking at a deal that they have still to play.
        marked = controller.result().values if sheet or launch.is_teacher else {}
        return tool.site.page(
            request,
            "lti_review.html",
            budget=budget,
            name=pupil.name or "",
            is_teacher=launch.is_teacher,
            result=result,
            return_url=placement.return_url,
            game=activity.game,
            attempt=attempt,
            progress=progress,
            grade=sheet and marked["marks"],
            has_deal=bool(marked),
            **marked,
        )

    return await tool.site.run_uncertain(draw, cost=page_costs.PAGE, own_budget=True)
