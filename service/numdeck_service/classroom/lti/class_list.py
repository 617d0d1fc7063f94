"""A teacher's pupils: the results, joined to the roster and narrowed to the teacher's groups."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, Self

from numdeck_service import messages
from numdeck_service.budget import Budget
from numdeck_service.classroom.lti.gradebook_client import GradebookCell, Result
from numdeck_service.classroom.lti.groups import Groups, split, teaches
from numdeck_service.classroom.lti.placement import Placement
from numdeck_service.classroom.lti.roster import MAX_MEMBERS, Member, Roster
from numdeck_service.classroom.lti.tool import Tool
from numdeck_service.classroom.play.stamps import Stamp

MAX_RESULTS = 500

_MOST_LOOK_UPS = 50


class Pupil(NamedTuple):
    member: Member | None
    result: Result | None
    stamp: Stamp | None
    """Of the sheet in the comment. A grade that a teacher typed has none."""

    @classmethod
    def of(cls, member: Member | None, result: Result | None) -> Self:
        return cls(member, result, result.stamp if result else None)

    @property
    def groups(self) -> Groups:
        """As the roster has them now, or else as they were at the hand-in."""
        return (self.member.groups if self.member else None) or self.past_groups

    @property
    def past_groups(self) -> Groups:
        """Those in the comment, unless the roster has the present ones."""
        is_listed = self.member and self.member.groups
        return split(self.stamp.groups) if self.stamp and not is_listed else None


@dataclass(frozen=True)
class Pupils:
    """Part of a class, in the order of their names."""

    graded: list[Pupil] = field(default_factory=list)
    waiting: list[Pupil] = field(default_factory=list)
    """Those with a grade in the outbox, even if they have an earlier one."""
    ungraded: list[Pupil] = field(default_factory=list)
    """Those with neither, though a cell may have been cleared, and replicas' outboxes differ."""


class ClassList(NamedTuple):
    own: Pupils
    """Those whom the report is about."""
    unknown: Pupils
    """Those who may or may not be in the teacher's groups."""
    roster: Roster | None
    is_cut: bool
    """Whether there are more grades. Nobody is then listed as having none."""
    has_groups: bool
    """Whether the teacher belongs to any."""
    uses_past_groups: bool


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
    is_cut, waits = len(results) > most, partial(is_waiting, tool, cell)
    return await tool.site.run(partial(_joined, cell, results, is_cut, roster, waits, everyone))


async def roster_of(tool: Tool, placement: Placement, wanted: Collection[str]) -> Roster | None:
    if not placement.roster:
        return None
    issuer, client_id, *_ = placement.link
    return await placement.roster.read(tool.services.of(issuer, client_id), wanted)


def teachers_groups(cell: GradebookCell, roster: Roster | None) -> Groups:
    listed = roster.members.get(cell.user_id) if roster else None
    return split(cell.groups) or (listed.groups if listed else None)


def is_waiting(tool: Tool, cell: GradebookCell, user_id: str) -> bool:
    """Whether the outbox has a grade of this pupil's for the cell's column."""
    return tool.courier.has_grade_for(replace(cell, user_id=user_id))


def _joined(
    cell: GradebookCell,
    results: Mapping[str, Result],
    is_cut: bool,
    roster: Roster | None,
    waits: Callable[[str], bool],
    everyone: bool,
    budget: Budget,
) -> ClassList:
    def by_name(user_id: str) -> tuple[bool, str]:
        budget.check()
        member = members.get(user_id)
        name = f"{member.family_name} {member.full_name}".strip() if member else ""
        return not name, messages.fold(name)

    members, teachers = roster.members if roster else {}, teachers_groups(cell, roster)
    shown = None if everyone else teachers
    # Moodle lists a non-editing teacher as a learner.
    expected = {member.user_id for member in roster.expected} - {cell.user_id} if roster else set()
    own, other, unknown, uses_past_groups = Pupils(), Pupils(), Pupils(), False
    parts = {True: own, False: other, None: unknown}
    for user_id in sorted({**results, **members}, key=by_name):
        budget.check()
        pupil = Pupil.of(members.get(user_id), results.get(user_id))
        part = parts[teaches(shown, pupil.groups)]
        uses_past_groups |= bool(shown and pupil.past_groups)
        if pupil.result:
            part.graded.append(pupil)
        if waits(user_id):
            part.waiting.append(pupil)
        elif user_id in expected and not pupil.result:
            part.ungraded.append(pupil)
    if is_cut := is_cut or len(own.graded) > MAX_RESULTS:
        del own.graded[MAX_RESULTS:], own.ungraded[:], unknown.ungraded[:]
    return ClassList(own, unknown, roster, is_cut, bool(teachers), uses_past_groups)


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
