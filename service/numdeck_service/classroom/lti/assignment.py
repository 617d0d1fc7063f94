"""A teacher's choices, as a deep link's custom parameters.

Courses keep these strings, and copy them from year to year, so every later release must read them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from numdeck_service.classroom.activity import Activity, choice_of, text_of
from numdeck_service.classroom.site import PageError, Variants

_VERSION = "1"


class Deals(StrEnum):
    ONE_FOR_ALL = "one-for-all"
    ONE_EACH = "one-each"


class Counts(StrEnum):
    """Which of a pupil's attempts the gradebook keeps."""

    BEST = "best"
    FIRST = "first"
    LAST = "last"


@dataclass(frozen=True)
class Assignment:
    activity: Activity
    deals: Deals
    counts: Counts

    @classmethod
    def from_fields(cls, fields: Mapping[str, object], variants: Variants) -> Self:
        """Read the teacher's form or a launch's custom parameters, or raise a PageError."""
        if text_of(fields, "numdeck_version") not in ("", _VERSION):
            message = "It was set up by a later release of numdeck than this server runs."
            raise PageError(400, "This activity cannot be opened here", message)
        return cls(
            Activity.from_fields(fields, variants),
            choice_of(fields, "deals", Deals.ONE_EACH),
            choice_of(fields, "counts", Counts.BEST),
        )

    def to_fields(self) -> dict[str, str]:
        own = {"numdeck_version": _VERSION, "deals": self.deals.value, "counts": self.counts.value}
        return own | self.activity.to_fields()
