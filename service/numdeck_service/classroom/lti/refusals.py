"""What a platform means by refusing a score."""

from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.lti.outbound import PlatformError

SUSPECTED = {401: Outcome.REFUSED, 404: Outcome.COURSE_ENDED, 500: Outcome.LOCKED}
"""What a status says if it keeps coming. A proxy or a fault gives these too."""

_REASONS = {  # always in English
    "concluded": Outcome.COURSE_ENDED,  # Canvas
    "allowed attempts": Outcome.NO_ATTEMPTS,  # Canvas
    "not a student": Outcome.NOT_A_PUPIL,  # Canvas
    "not enrolled": Outcome.NOT_A_PUPIL,  # Brightspace
    "user in requested score": Outcome.NOT_A_PUPIL,  # Brightspace
}


def named(error: PlatformError) -> Outcome | None:
    """A refusal whose reason the platform has given."""
    reason = "" if error.transient else error.reason.lower()
    return next((outcome for words, outcome in _REASONS.items() if words in reason), None)


def is_passing(error: PlatformError) -> bool:
    """Whether the same call may work soon, with nobody's help."""
    # As Moodle and Canvas say that the gradebook has changed in the same second, or since.
    is_outdated = error.status == 409 or (error.status == 400 and "timestamp" in error.reason)
    return error.transient or is_outdated or error.status in SUSPECTED


def for_good(error: PlatformError, is_of_score: bool) -> Outcome | None:
    """The outcome, if it is this grade that was refused. An admin can mend anything else."""
    # Moodle's 400 and Brightspace's 422 are for someone whom the course does not grade.
    is_ungraded = is_of_score and error.status in (400, 422) and not is_passing(error)
    if is_ungraded and "unpublished" not in error.reason:
        return named(error) or Outcome.NOT_A_PUPIL
    return named(error)
