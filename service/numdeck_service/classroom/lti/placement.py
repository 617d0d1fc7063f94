"""An activity in its place in a course: its deals, its column of the gradebook and its class."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from starlette.requests import Request

from numdeck_service.budget import Budget
from numdeck_service.classroom.activity import ShowSolutions
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import CountedAttempt
from numdeck_service.classroom.lti import groups
from numdeck_service.classroom.lti.assignment import Assignment, DealSharing
from numdeck_service.classroom.lti.claims import RESULT_SCOPE, SCORE_SCOPE, Launch
from numdeck_service.classroom.lti.fields import Fields, run_with_fields
from numdeck_service.classroom.lti.gradebook_client import GradebookCell
from numdeck_service.classroom.lti.id_token import unsupported
from numdeck_service.classroom.lti.keys import ToolKeys
from numdeck_service.classroom.lti.outbound import PlatformError, check_allowed
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.lti.roster import RosterService
from numdeck_service.classroom.lti.tool import Tool, check_platform_url, not_set_up

_LONGEST_RETURN_URL = 600


@dataclass(frozen=True)
class Placement:
    """What a launch says of its resource link."""

    assignment: Assignment
    link: tuple[str, ...]
    """The issuer, and the IDs of the client, the deployment and the resource link."""
    cell: GradebookCell | None
    """The launching user's place in the gradebook, if the activity has a column."""
    return_url: str = ""
    roster: RosterService | None = None

    @classmethod
    def of(cls, tool: Tool, platform: Platform, launch: Launch) -> Self:
        if not launch.resource_link:
            raise unsupported("lti.unsupported.no_claim", claim="resource_link")
        if not (launch.custom and launch.custom.get("variant")):
            raise PageError(400, "lti.no_content.title", "lti.no_content")
        assignment = Assignment.from_fields(launch.custom, tool.site.games)
        link = (platform.issuer, platform.client_id, launch.deployment_id, launch.resource_link.id)
        # Found for teachers too, so that their preview meets any fault before the class does.
        cell = _cell(platform, launch, assignment)
        return cls(assignment, link, cell, _return_url(platform, launch), RosterService.of(launch))

    @classmethod
    def from_ticket(cls, tool: Tool, token: str) -> Self:
        """The placement behind a teacher's preview. Raises PageError for any other ticket."""
        ticket = tool.tickets.unseal(token)
        if not (sealed := ticket.get("placement")):
            raise PageError(403, "lti.for_teachers.title", "lti.for_teachers")
        chosen = {**ticket["activity"], "deals": sealed["deals"], "solutions": ShowSolutions.NEVER}
        assignment = Assignment.from_fields(chosen, tool.site.games)
        roster = RosterService(**sealed["roster"]) if sealed["roster"] else None
        return cls(assignment, tuple(sealed["link"]), GradebookCell(**sealed["cell"]), "", roster)

    def for_ticket(self) -> dict[str, Any]:
        """What a teacher's ticket holds beside the activity, so that it may read the class."""
        assert self.cell
        return {
            "cell": self.cell.as_context(),
            "link": self.link,
            "deals": self.assignment.deals,
            "roster": self.roster and asdict(self.roster),
        }

    def seed(self, keys: ToolKeys, user_id: str) -> str:
        dealt_to = (user_id,) if self.assignment.deals is DealSharing.ONE_EACH else ()
        return keys.seed("deal", *self.link, *dealt_to)


async def posted_by_teacher(tool: Tool, request: Request) -> tuple[Fields, Placement]:
    """The fields that a teacher's preview has posted, and the placement in their ticket."""

    def unseal(fields: Fields, budget: Budget) -> tuple[Fields, Placement]:
        return fields, Placement.from_ticket(tool, fields.get("ticket", ""))

    return await run_with_fields(tool.site, request, unseal)


def _cell(platform: Platform, launch: Launch, assignment: Assignment) -> GradebookCell | None:
    if not (launch.grades and launch.grades.lineitem):
        return None
    check_platform_url(platform, launch.grades.lineitem)
    if SCORE_SCOPE not in launch.grades.scope:
        raise not_set_up("lti.no_grades.title", "lti.no_grades.scores")
    is_readable, counts = RESULT_SCOPE in launch.grades.scope, assignment.counted
    if counts is not CountedAttempt.LAST and not is_readable:
        why = "lti.no_grades.best" if counts is CountedAttempt.BEST else "lti.no_grades.first"
        raise not_set_up("lti.no_grades.title", why)
    return GradebookCell(
        platform.issuer,
        platform.client_id,
        launch.grades.lineitem,
        launch.sub,
        counts,
        is_readable and not launch.is_test_user,  # Canvas lists no result for its test student
        launch.title,
        groups.in_custom(launch.custom),
        assignment.takes_aided,
    )


def _return_url(platform: Platform, launch: Launch) -> str:
    """The way back to the course. One that is not the platform's own is left out."""
    url = launch.presented("return_url")
    try:
        check_allowed(url, platform.own_origins)
    except PlatformError:
        return ""
    return url if len(url) <= _LONGEST_RETURN_URL else ""
