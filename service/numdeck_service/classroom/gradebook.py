"""Where a handed-in score goes."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from numdeck_service.classroom.forms import FormChoice

GradebookContext = Mapping[str, Any]
"""Whatever the gradebook needs to find the pupil and the activity. It must fit in JSON."""


class CountedAttempt(FormChoice):
    """Which of a pupil's attempts the gradebook keeps."""

    BEST = "best"
    FIRST = "first"
    LAST = "last"


class Score(NamedTuple):
    """A marked sheet, as a gradebook takes it."""

    points: int
    maximum: int
    """Above 0."""
    handed_in_at: datetime
    comment: str = ""
    abandoned: bool = False
    """An attempt that was left to run out with nothing scored replaces no earlier grade."""
    aided: bool = False
    """Whether the pupil had been shown the solutions."""
    late_attempt_began_at: datetime | None = None
    """Only for a late sheet, which may be a hand-in sent again because its reply was lost."""

    @property
    def share(self) -> float:
        return self.points / self.maximum


class Standing(StrEnum):
    """What the gradebook holds for a pupil who is making an attempt."""

    NO_GRADE = "no-grade"
    HANDED_IN = "handed-in"
    GRADED = "graded"
    """A grade with no sheet, such as one that a teacher typed."""
    PRACTICE = "practice"
    """The pupil has been shown the solutions, so the attempt will not be sent."""
    UNKNOWN = "unknown"


class Outcome(StrEnum):
    """What has become of a score."""

    SAVED = "saved"
    """The gradebook shows this score."""
    UNCONFIRMED = "unconfirmed"
    """The gradebook accepted it, and cannot be read."""
    KEPT_EARLIER = "kept-earlier"
    """An earlier attempt counts in its place."""
    KEPT_LATER = "kept-later"
    """A later attempt counts in its place."""
    NO_SHEET = "no-sheet"
    """The gradebook shows this score, but has lost its sheet."""
    CHANGED = "changed"
    """The gradebook now shows a grade that is no sheet's."""
    CLEARED = "cleared"
    """The gradebook had a grade for this pupil, and has none now."""
    PREVIEW = "preview"
    """Nothing is sent for this player or activity: a teacher's try, or no grade column."""
    PRACTICE = "practice"
    """It followed the solutions, so it was not sent."""

    SENDING = "sending"
    """It waits in the outbox, since the gradebook is busy or out of reach."""
    LOCKED = "locked"
    """It waits for a column that seems to be locked."""
    HELD_UP = "refused"
    """It waits for a fault to be mended, which is in the log."""

    FAILED = "failed"
    """It is neither in the outbox nor known to have arrived. Another try may well work."""
    KEPT_OTHER = "kept-other"
    """It was not sent, since the gradebook has a grade that is no sheet's."""
    OVERRIDDEN = "overridden"
    """The gradebook accepted it, but shows what a teacher put in the cell."""
    NO_ATTEMPTS = "no-attempts"
    COURSE_ENDED = "course-ended"
    NOT_A_PUPIL = "not-a-pupil"

    @property
    def is_settled(self) -> bool:
        """Whether the score needs nothing more from the gradebook."""
        counted = self.SAVED, self.UNCONFIRMED, self.KEPT_EARLIER, self.KEPT_LATER
        altered = self.NO_SHEET, self.CHANGED, self.CLEARED
        return self in (*counted, *altered, self.PREVIEW, self.PRACTICE)

    @property
    def is_waiting(self) -> bool:
        """Whether the score is in the outbox."""
        return self in (self.SENDING, self.LOCKED, self.HELD_UP)

    @property
    def can_be_resent(self) -> bool:
        return not self.is_settled or self is Outcome.NO_SHEET

    @property
    def is_pending(self) -> bool:
        """Whether another attempt must wait. Behind an override, it would replace this unseen."""
        return self in (self.SENDING, self.OVERRIDDEN)


class Gradebook(Protocol):
    async def record(self, context: GradebookContext, score: Score) -> Outcome:
        """Send a score, and tell within seconds what has become of it. Failure is an Outcome."""

    async def follow_up(self, context: GradebookContext, score: Score, told: Outcome) -> Outcome:
        """What has become of a score since its pupil was `told`. Nothing is sent."""

    async def standing(self, context: GradebookContext, saw_solutions: bool) -> Standing:
        """What the gradebook holds for the pupil, as far as a few seconds can tell."""
