"""How a sheet stands to what a gradebook holds. A platform lets any score replace any."""

from datetime import timedelta

from numdeck_service.classroom.gradebook import CountedAttempt, Outcome, Score
from numdeck_service.classroom.lti.gradebook_client import Result
from numdeck_service.classroom.lti.outbox import WaitingGrade
from numdeck_service.classroom.play.stamps import Stamp, written_time

_PROMPTLY = timedelta(minutes=15)


def shows_a_sheet(held: Result) -> bool:
    """Whether the grade is that of the sheet in the comment, and so no teacher's."""
    stamp = Stamp.find(held.comment)
    return bool(stamp and held.shows(stamp.points, stamp.maximum))


def unless_sent(grade: WaitingGrade, held: Result | None) -> Outcome | None:
    """The outcome of a grade that need not be sent, or None if it must be."""
    return None if not held or _should_replace(grade, held) else _beside(grade.score, held)


def with_equal_grade(grade: WaitingGrade, held: Result) -> Outcome:
    """The outcome of a grade whose score the cell shows."""
    # A platform other than Moodle may never report a comment.
    is_unknown = not (held.comment or grade.cell.is_moodle)
    is_there = is_unknown or _is_of(grade.score, Stamp.find(held.comment))
    return Outcome.SAVED if is_there else Outcome.NO_SHEET


def since(told: Outcome, grade: WaitingGrade, held: Result | None) -> Outcome:
    """What has become of a grade that is not in the outbox, since its pupil was last told."""
    score = grade.score
    if held and held.shows(score.points, score.maximum) and not Stamp.find(held.comment):
        return with_equal_grade(grade, held)
    if told.is_settled:
        outcome = _beside(score, held) if held else Outcome.CLEARED
        return Outcome.CHANGED if outcome is Outcome.KEPT_OTHER else outcome
    kept = unless_sent(grade, held)
    if kept and kept.is_settled:
        return kept
    is_outdated = told.is_waiting or told is Outcome.KEPT_OTHER
    return (kept or Outcome.FAILED) if is_outdated else told


def _should_replace(grade: WaitingGrade, held: Result) -> bool:
    score, counts, stamp = grade.score, grade.cell.counts, Stamp.find(held.comment)
    is_equal = held.shows(score.points, score.maximum)
    if is_equal and not stamp:
        return True  # for the sake of its sheet
    if score.abandoned or _is_of(score, stamp):
        return False
    is_earlier = bool(stamp and written_time(score.handed_in_at) < stamp.handed_in_at)
    if counts == CountedAttempt.LAST:
        return not is_earlier
    if counts == CountedAttempt.BEST:
        # Moodle keeps the last score behind a typed grade, and brings it back with the override.
        behind = stamp.points / stamp.maximum if stamp else 0
        return score.share > max(held.share, behind) and not is_equal
    # A sheet that is sent again much later is more likely one that a teacher has cleared.
    is_prompt = grade.waiting_since - score.handed_in_at < _PROMPTLY
    return is_earlier and is_prompt and shows_a_sheet(held)


def _beside(score: Score, held: Result) -> Outcome:
    """The outcome of a score, while the cell is left as it is."""
    stamp = Stamp.find(held.comment)
    if _is_of(score, stamp):
        return Outcome.SAVED if shows_a_sheet(held) else Outcome.CHANGED
    if not (stamp and shows_a_sheet(held)):
        return Outcome.KEPT_OTHER
    is_later = stamp.handed_in_at > written_time(score.handed_in_at)
    return Outcome.KEPT_LATER if is_later else Outcome.KEPT_EARLIER


def _is_of(score: Score, stamp: Stamp | None) -> bool:
    """Whether a stamp is this sheet's. The time differs if a hand-in had to be repeated."""
    if not (stamp and (own := Stamp.find(score.comment))):
        return False
    return (own.points, own.sheet_checksum) == (stamp.points, stamp.sheet_checksum)
