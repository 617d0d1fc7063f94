"""Where a handed-in score goes."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Protocol

from numdeck_service.classroom.forms import FormChoice

GradebookContext = Mapping[str, Any]
"""Whatever the gradebook needs to find the pupil and the activity. It must fit in JSON."""


class CountedAttempt(FormChoice):
    """Which of a pupil's attempts the gradebook keeps."""

    BEST = "best"
    FIRST = "first"
    LAST = "last"


class Outcome(StrEnum):
    """What became of a score."""

    SAVED = "saved"
    """The gradebook took this score."""
    KEPT_EARLIER = "kept-earlier"
    """An earlier attempt counts, so this score was not sent."""
    PREVIEW = "preview"
    """Nothing is sent for this player or activity: a teacher's try, or no grade column."""
    FAILED = "failed"
    """The gradebook did not take it. The page offers to send the same score again."""


class Gradebook(Protocol):
    async def record(
        self, context: GradebookContext, score: int, maximum: int, abandoned: bool = False
    ) -> Outcome:
        """Send a score, retrying as it sees fit. `maximum` is above 0. Failure is an Outcome.

        An abandoned attempt, left to run out with nothing scored, replaces no earlier grade.
        """
