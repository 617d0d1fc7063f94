"""Whether a score should replace what a gradebook holds. A platform lets any replace any."""

from datetime import UTC, datetime, timedelta

from numdeck_service.classroom.gradebook import CountedAttempt, Outcome, Score
from numdeck_service.classroom.lti.gradebook_client import Result
from numdeck_service.classroom.play.stamps import Stamp, written_time

DELIVERY_TIME = timedelta(minutes=15)
"""How long a score is tried for, and so by how much a later attempt can overtake it."""


def unless_sent(score: Score, counts: CountedAttempt, held: Result | None) -> Outcome | None:
    """The outcome of a score that need not be sent, or None if it must be."""
    if not held:
        return None
    is_equal = held.shows(score.points, score.maximum)
    if score.abandoned:
        return Outcome.SAVED if is_equal else Outcome.KEPT_EARLIER
    stamp = Stamp.find(held.comment)
    # A teacher has typed the grade, or Moodle has kept an overridden cell's comment.
    is_stale = bool(stamp and not held.shows(stamp.points, stamp.maximum))
    ours = written_time(score.handed_in_at)
    theirs = stamp.handed_in_at if stamp and not is_stale else ""
    if theirs == ours:
        return Outcome.SAVED  # by a try whose answer was lost, or through another worker
    is_overtaken = theirs > ours
    if counts is CountedAttempt.LAST:
        return Outcome.KEPT_LATER if is_overtaken else None
    if not theirs and is_equal:
        return None if is_stale else Outcome.SAVED
    if counts is CountedAttempt.BEST:
        wins = score.share > held.share and not is_equal
    else:
        # Any older sheet is more likely one that a teacher has cleared, to allow a retry.
        wins = is_overtaken and datetime.now(UTC) - score.handed_in_at < DELIVERY_TIME
    if wins:
        return None
    return Outcome.KEPT_LATER if is_overtaken else Outcome.KEPT_EARLIER
