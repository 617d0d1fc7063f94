"""How a class did, from the gradebook's results. A teacher's preview fetches it."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import fmean, median
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from numdeck_service.budget import Budget
from numdeck_service.classroom.lti import class_list
from numdeck_service.classroom.lti.gradebook_client import Result
from numdeck_service.classroom.lti.placement import Placement, posted_by_teacher
from numdeck_service.classroom.lti.tool import Tool
from numdeck_service.classroom.play import comments
from numdeck_service.classroom.play.attempt import Attempt, Ticket
from numdeck_service.classroom.play.controller import controller_for
from numdeck_service.classroom.play.report import Report
from numdeck_service.errors import InvalidError, OutOfTimeError

_BAND = 20


class Spread(NamedTuple):
    """A class's grades, as percentages."""

    mean: float
    median: float
    bands: Sequence[tuple[int, int, int]]
    """The lowest and the highest grade of each band, and its count of pupils."""


async def show(tool: Tool, request: Request) -> Response:
    fields, placement = await posted_by_teacher(tool, request)
    everyone = bool(fields.get("everyone"))
    listed = await class_list.read(tool, placement, everyone)
    results = [pupil.result for pupil in listed.own.graded if pupil.result]
    try:
        work = await tool.site.run(partial(_work, tool, placement, results), own_budget=True)
    except (InvalidError, OutOfTimeError):
        work = None  # too much to mark, but the grades can be shown

    def draw(budget: Budget) -> Response:
        return tool.site.page(
            request,
            "lti_class_report.html",
            budget=budget,
            game=placement.assignment.activity.game,
            listed=listed,
            is_narrowed=listed.has_groups and not everyone,
            offers_roster=bool(placement.roster),
            spread=results and _spread(results),
            work=work,
        )

    return await tool.site.run(draw, own_budget=True)


def _spread(results: Sequence[Result]) -> Spread:
    grades = [round(100 * min(max(result.share, 0), 1), 2) for result in results]
    top = 100 - _BAND
    counts = Counter(min(math.floor(grade / _BAND) * _BAND, top) for grade in grades)
    bands = [(low, low + _BAND - (low < top), counts[low]) for low in range(top, -1, -_BAND)]
    return Spread(fmean(grades), median(grades), bands)


def _work(
    tool: Tool, placement: Placement, results: Sequence[Result], budget: Budget
) -> tuple[int, object]:
    """The count of sheets that the comments hold, and what they show."""
    activity = placement.assignment.activity
    controllers = []
    for result in results:
        budget.check()
        ticket = Ticket(activity, placement.seed(tool.keys, result.user_id), key="")
        if sheet := comments.read(result.comment, ticket):
            attempt = Attempt(ticket, sheet, now=0)
            controllers.append(controller_for(tool.site, attempt, {}, budget))
    return len(controllers), Report.of(activity.game).summarise(controllers, budget)
