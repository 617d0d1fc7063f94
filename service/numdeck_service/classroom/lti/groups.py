"""Who is in which of a course's groups: Moodle's groups, or Canvas's sections.

A custom parameter gives the groups of whoever launches. Canvas repeats it for each member of its
roster. Moodle's roster has no groups, so a pupil's go from the launch into the grade's comment.
"""

import re
from collections.abc import Mapping

MAX_GROUPS = 50

_PARAMETER = "numdeck_groups"
_VARIABLES = {"moodle": "$Moodle.Person.userGroupIds", "canvas": "$Canvas.course.sectionIds"}
_IDS = re.compile(rf"(\d{{1,20}}(,\d{{1,20}}){{,{MAX_GROUPS - 1}}})?", re.ASCII)

Groups = frozenset[str] | None
"""The IDs of someone's groups, or None if they are not known."""


def parameter_for(product: str) -> dict[str, str]:
    """The custom parameter that asks this kind of platform for groups, if it has one."""
    return {_PARAMETER: _VARIABLES[product]} if product in _VARIABLES else {}


def in_custom(custom: object) -> str | None:
    """The IDs in some custom parameters, such as "4,17". A variable left as it was gives None."""
    ids = custom.get(_PARAMETER) if isinstance(custom, Mapping) else None
    return str(ids) if _IDS.fullmatch(str(ids)) else None


def split(ids: str | None) -> Groups:
    return None if ids is None else frozenset(filter(None, ids.split(",")))


def teaches(teachers: Groups, pupils: Groups) -> bool | None:
    """Whether a pupil is one of a teacher's, if that is known. One with no group teaches all.

    A pupil with no group may have played before the groups were made, so is not ruled out.
    """
    if not teachers:
        return True
    return not teachers.isdisjoint(pupils) if pupils else None
