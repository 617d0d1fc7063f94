"""What a platform means by failing to take a score."""

from collections import deque

from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.lti.gradebook_client import GradebookCell
from numdeck_service.classroom.lti.outbound import PlatformError

_TOO_OFTEN = 3
"""The same failure so many times in a row is probably no passing one."""
_LOCKED = ("POST", 500)
"""All that Moodle says of a locked column, or of a comment that its database refuses."""
_REASONS = {  # always in English
    "concluded": Outcome.COURSE_ENDED,  # Canvas
    "allowed attempts": Outcome.NO_ATTEMPTS,  # Canvas
    "not a student": Outcome.NOT_A_PUPIL,  # Canvas
    "user could not be found": Outcome.NOT_A_PUPIL,  # Blackboard
    "not enrolled": Outcome.NOT_A_PUPIL,  # Brightspace
    "user in requested score": Outcome.NOT_A_PUPIL,  # Brightspace
}


class Failures:
    """The latest failures for one cell."""

    def __init__(self) -> None:
        self._before: deque[tuple[str, int | None]] = deque(maxlen=_TOO_OFTEN - 1)

    def note(self, cell: GradebookCell, error: PlatformError) -> Outcome:
        """What a failure shows. A grade is left waiting unless it was itself refused."""
        failure, keeps_coming = (error.method, error.status), self._keeps_coming(error)
        self._before.append(failure)
        if named := _named(error):
            return named
        if keeps_coming and failure == _LOCKED:
            return Outcome.LOCKED
        if is_passing(error):
            is_lasting = keeps_coming and error.status in (401, 404)
            return Outcome.HELD_UP if is_lasting else Outcome.SENDING
        # These give no reason for refusing the score of someone whom they do not grade.
        is_ungraded = {400: cell.is_moodle, 422: cell.is_brightspace}.get(error.status or 0)
        return Outcome.NOT_A_PUPIL if is_ungraded and error.method == "POST" else Outcome.HELD_UP

    def may_be_for_comment(self, cell: GradebookCell, error: PlatformError) -> bool:
        """Whether a score that has just failed so might be taken without its comment."""
        if (error.method, error.status) == _LOCKED:
            return cell.is_moodle and self._keeps_coming(error)
        return bool(error.status) and not (is_passing(error) or _named(error))

    def _keeps_coming(self, error: PlatformError) -> bool:
        return self._before.count((error.method, error.status)) == self._before.maxlen


def is_passing(error: PlatformError) -> bool:
    """Whether the same call may work soon, with nobody's help."""
    # As Moodle and Canvas say that the gradebook has changed in the same second, or since.
    is_outdated = error.status == 409 or (error.status == 400 and "timestamp" in error.reason)
    return error.transient or is_outdated or error.status == 404  # as from a proxy, in a rollout


def _named(error: PlatformError) -> Outcome | None:
    reason = "" if error.transient else error.reason.lower()
    return next((outcome for words, outcome in _REASONS.items() if words in reason), None)
