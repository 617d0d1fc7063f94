"""How a sheet stands to what a gradebook holds. A platform lets any score replace any."""

from datetime import timedelta

from numdeck_service.classroom.gradebook import CountedAttempt, Outcome, Score
from numdeck_service.classroom.lti.gradebook_client import Result
from numdeck_service.classroom.lti.outbox import WaitingGrade
from numdeck_service.classroom.play.stamps import Stamp, written_time

_PROMPTLY = timedelta(minutes=15)


def sheet_time(held: Result) -> str:
    """When the sheet whose grade the cell shows was handed in, or blank if it has no such sheet."""
    stamp = Stamp.find(held.comment)
    # A teacher may have typed another grade, or Moodle kept an overridden cell's comment.
    return stamp.handed_in_at if stamp and held.shows(stamp.points, stamp.maximum) else ""


def unless_sent(grade: WaitingGrade, held: Result | None) -> Outcome | None:
    """The outcome of a grade that need not be sent, or None if it must be."""
    if not held:
        return None
    score = grade.score
    theirs, ours = sheet_time(held), written_time(score.handed_in_at)
    is_equal = held.shows(score.points, score.maximum)
    if is_equal and not theirs:
        return None  # for the sake of its sheet
    if theirs == ours or score.abandoned:
        wins = False
    elif grade.cell.counts == CountedAttempt.LAST:
        wins = ours > theirs
    elif grade.cell.counts == CountedAttempt.BEST:
        wins = score.share > held.share and not is_equal
    else:
        # A sheet that is sent again much later is more likely one that a teacher has cleared.
        wins = ours < theirs and grade.waiting_since - score.handed_in_at < _PROMPTLY
    return None if wins else _beside(theirs, ours)


def since(told: Outcome, score: Score, held: Result | None) -> Outcome:
    """What a pupil is told of a sheet that is not in the outbox, from what they were last told."""
    unsent = Outcome.FAILED if told is Outcome.SENDING else told
    if not held:
        return Outcome.CLEARED if told.is_settled else unsent
    theirs, ours = sheet_time(held), written_time(score.handed_in_at)
    if not theirs and held.shows(score.points, score.maximum):
        return Outcome.NO_SHEET if told.is_settled or told is Outcome.OVERRIDDEN else unsent
    if not (told.is_settled or theirs == ours):
        return unsent
    return _beside(theirs, ours) if theirs else Outcome.CHANGED


def _beside(theirs: str, ours: str) -> Outcome:
    """The outcome of our sheet, while the cell shows theirs."""
    if not theirs:
        return Outcome.KEPT_OTHER
    if theirs == ours:
        return Outcome.SAVED
    return Outcome.KEPT_LATER if theirs > ours else Outcome.KEPT_EARLIER
