"""A teacher's pupils: the results, joined to the roster and narrowed to the teacher's groups."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from numdeck_service import messages
from numdeck_service.classroom.lti import groups
from numdeck_service.classroom.lti.gradebook_client import GradebookCell, Result
from numdeck_service.classroom.lti.placement import Placement
from numdeck_service.classroom.lti.roster import MAX_MEMBERS, Member, Roster
from numdeck_service.classroom.lti.tool import Tool
from numdeck_service.classroom.play.stamps import Stamp

MAX_RESULTS = 500

_MOST_LOOK_UPS = 50
_SECONDS_FOR_A_PUPIL = 50e-6


class GradedPupil(NamedTuple):
    result: Result
    member: Member | None
    stamp: Stamp | None
    """Of the sheet in the comment. A grade that a teacher typed has none."""

    @property
    def groups(self) -> groups.Groups:
        """As the roster has them now, or else as they were when the sheet was played."""
        listed = self.member.groups if self.member else None
        return groups.split(self.stamp.groups) if listed is None and self.stamp else listed


@dataclass(frozen=True)
class ClassList:
    """The pupils that a report is about, in the order of their names."""

    graded: Sequence[GradedPupil]
    is_cut: bool
    """Whether there are more grades. Nobody is then listed as having none."""
    roster: Roster | None
    roster_failed: bool
    ungraded: Sequence[Member]
    has_groups: bool
    """Whether the teacher belongs to any."""
    is_narrowed: bool
    """Whether the list is of the teacher's groups alone."""
    unplaced_grades: int
    """How many grades are left out because their pupils' groups are not known."""
    unplaced: Sequence[Member]
    """The pupils with no grade who may or may not be in the teacher's groups."""
    has_strays: bool
    """Whether some grade belongs to nobody on the roster."""


async def read(tool: Tool, placement: Placement, everyone: bool) -> ClassList:
    """Raises PageError if the gradebook cannot be read. The roster is done without."""
    cell, service = placement.cell, placement.roster
    assert cell
    # In a large course, the teacher's own pupils may come last.
    may_narrow = not everyone and (cell.groups or (service and service.has_groups))
    most = MAX_MEMBERS if may_narrow else MAX_RESULTS
    results = {each.user_id: each for each in await tool.grades.read_column(cell, most + 1)}
    roster = await roster_of(tool, placement, results)
    if roster and service and service.merges_accounts:
        results = await _under_roster_ids(tool, cell, results, roster)
    cost = _SECONDS_FOR_A_PUPIL * (len(results) + (len(roster.members) if roster else 0))
    return await tool.site.run(
        lambda _: _joined(placement, results, len(results) > most, roster, everyone), cost=cost
    )


async def roster_of(tool: Tool, placement: Placement, wanted: Collection[str]) -> Roster | None:
    if not placement.roster:
        return None
    issuer, client_id, *_ = placement.link
    return await placement.roster.read(tool.services.of(issuer, client_id), wanted)


def teachers_groups(cell: GradebookCell, roster: Roster | None) -> groups.Groups:
    listed = roster.members.get(cell.user_id) if roster else None
    return groups.split(cell.groups) or (listed.groups if listed else None)


def _joined(
    placement: Placement,
    results: Mapping[str, Result],
    is_cut: bool,
    roster: Roster | None,
    everyone: bool,
) -> ClassList:
    assert placement.cell
    members, teachers = roster.members if roster else {}, teachers_groups(placement.cell, roster)
    shown = None if everyone else teachers
    graded = [
        GradedPupil(result, members.get(user_id), Stamp.find(result.comment))
        for user_id, result in results.items()
    ]
    own = [pupil for pupil in graded if groups.teaches(shown, pupil.groups)]
    is_cut = is_cut or len(own) > MAX_RESULTS
    # Moodle lists a non-editing teacher as a learner.
    passed_over = {*results, placement.cell.user_id}
    expected = sorted(roster.expected, key=_by_name) if roster and not is_cut else []
    ungraded = [member for member in expected if member.user_id not in passed_over]
    return ClassList(
        graded=sorted(own[:MAX_RESULTS], key=lambda pupil: _by_name(pupil.member)),
        is_cut=is_cut,
        roster=roster,
        roster_failed=bool(placement.roster) and not roster,
        ungraded=[member for member in ungraded if groups.teaches(shown, member.groups)],
        has_groups=bool(teachers),
        is_narrowed=bool(shown),
        unplaced_grades=sum(groups.teaches(shown, pupil.groups) is None for pupil in graded),
        unplaced=[member for member in ungraded if groups.teaches(shown, member.groups) is None],
        has_strays=not all(pupil.member for pupil in graded),
    )


async def _under_roster_ids(
    tool: Tool, cell: GradebookCell, results: dict[str, Result], roster: Roster
) -> dict[str, Result]:
    """Canvas lists a merged account's grade under another ID, but finds it by the roster's."""
    strays = results.keys() - roster.members.keys()
    ungraded = [each.user_id for each in roster.expected if each.user_id not in results]
    if not strays or len(ungraded) > _MOST_LOOK_UPS:
        return results
    look_ups = (tool.grades.read(replace(cell, user_id=user_id)) for user_id in ungraded)
    found = await asyncio.gather(*look_ups, return_exceptions=True)
    results = dict(results)
    for user_id, result in zip(ungraded, found, strict=True):
        if isinstance(result, Result):
            results.pop(result.user_id, None)
            results[user_id] = result.model_copy(update={"user_id": user_id})
    return results


def _by_name(member: Member | None) -> tuple[bool, str]:
    name = f"{member.family_name} {member.full_name}".strip() if member else ""
    return not name, messages.fold(name)
