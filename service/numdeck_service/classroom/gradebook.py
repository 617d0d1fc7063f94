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

    @property
    def share(self) -> float:
        return self.points / self.maximum


class Outcome(StrEnum):
    """What has become of a score."""

    SAVED = "saved"
    """The gradebook shows this score."""
    UNCONFIRMED = "unconfirmed"
    """The gradebook accepted it, and cannot be read."""
    KEPT_EARLIER = "kept-earlier"
    """An earlier attempt counts, so this score was not sent."""
    KEPT_LATER = "kept-later"
    """A later attempt has arrived first and counts, so this score was not sent."""
    CLEARED = "cleared"
    """The gradebook had a grade for this pupil, and has none now."""
    PREVIEW = "preview"
    """Nothing is sent for this player or activity: a teacher's try, or no grade column."""

    SENDING = "sending"
    """The gradebook is busy or out of reach, and the server goes on trying."""
    FAILED = "failed"
    """The server has stopped trying, though another try may well work."""

    OVERRIDDEN = "overridden"
    """The gradebook accepted it, but shows what a teacher put in the cell."""
    LOCKED = "locked"
    NO_ATTEMPTS = "no-attempts"
    COURSE_ENDED = "course-ended"
    NOT_A_PUPIL = "not-a-pupil"
    REFUSED = "refused"
    """For some other lasting reason, which is in the log."""

    @property
    def is_settled(self) -> bool:
        """Whether nothing is left to send. Until then, the page can send the same score again."""
        return self.left_a_grade or self in (self.UNCONFIRMED, self.CLEARED, self.PREVIEW)

    @property
    def left_a_grade(self) -> bool:
        """Whether the gradebook was seen to hold a grade for the pupil."""
        return self in (self.SAVED, self.KEPT_EARLIER, self.KEPT_LATER)

    @property
    def is_pending(self) -> bool:
        """Whether the score can be expected to arrive with no teacher's help."""
        return self in (self.SENDING, self.FAILED)


class Gradebook(Protocol):
    async def record(self, context: GradebookContext, score: Score) -> Outcome:
        """Send a score, and tell within seconds what has become of it. Failure is an Outcome."""

    async def has_grade(self, context: GradebookContext) -> bool | None:
        """Whether the pupil has a grade, or None if that cannot be found out in a few seconds."""
