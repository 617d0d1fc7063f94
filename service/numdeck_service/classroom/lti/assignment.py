"""A teacher's choices, as a deep link's custom parameters.

Courses keep these strings, and copy them from year to year, so every later release must read them.
"""

from pydantic import model_validator

from numdeck_service.classroom.activity import Activity, ActivityForm, ShowSolutions
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import FormChoice
from numdeck_service.classroom.gradebook import CountedAttempt

_VERSION = "1"


class DealSharing(FormChoice):
    """Whether the pupils of a class get the same deal."""

    ONE_FOR_ALL = "one-for-all"
    ONE_EACH = "one-each"


class Consent(FormChoice):
    YES = "yes"
    NO = "no"


class Assignment(ActivityForm):
    """An activity in a course, from the teacher's form or a launch's custom parameters."""

    deals: DealSharing = DealSharing.ONE_EACH
    counts: CountedAttempt = CountedAttempt.BEST
    retry_after_solutions: Consent | None = None
    """Whether an attempt that follows the solutions may count. It may if this was never asked."""

    @property
    def takes_aided(self) -> bool:
        return self.retry_after_solutions is not Consent.NO

    @property
    def counted(self) -> CountedAttempt:
        """The attempt that counts. Solutions at each hand-in leave only the first unaided."""
        aids_retries = self.activity.solutions is ShowSolutions.AFTER_HAND_IN
        return CountedAttempt.FIRST if aids_retries and not self.takes_aided else self.counts

    @property
    def preview(self) -> Activity:
        """The activity as a teacher tries it: always open, and with its solutions."""
        unlocked = {"closes_at": None, "solutions": ShowSolutions.AFTER_HAND_IN}
        return self.activity.model_copy(update=unlocked)

    @property
    def observed(self) -> Activity:
        """The activity as a parent or a guest tries it. Their solutions may be a pupil's too."""
        if self.takes_aided or self.activity.solutions is not ShowSolutions.AFTER_HAND_IN:
            return self.activity
        return self.activity.model_copy(update={"solutions": ShowSolutions.NEVER})

    def to_fields(self) -> dict[str, str]:
        own = {"numdeck_version": _VERSION, "deals": self.deals.value, "counts": self.counts.value}
        if self.retry_after_solutions:
            own["retry_after_solutions"] = self.retry_after_solutions.value
        return own | self.activity.to_fields()

    @model_validator(mode="before")
    @classmethod
    def _check_version(cls, fields: dict[str, str]) -> dict[str, str]:
        if fields.get("numdeck_version", _VERSION) != _VERSION:
            raise PageError(400, "lti.later_activity.title", "lti.later_activity")
        return fields
