"""How a sheet stands to what a gradebook holds. A platform lets any score replace any."""

from datetime import timedelta

from numdeck_service.classroom.gradebook import CountedAttempt, Outcome, Score
from numdeck_service.classroom.lti.gradebook_client import Result
from numdeck_service.classroom.lti.outbox import WaitingGrade
from numdeck_service.classroom.play.stamps import Stamp, written_time

_PROMPTLY = timedelta(minutes=15)


def shown_sheet(held: Result) -> Stamp | None:
    """The stamp of the sheet whose grade the cell shows. A grade that a teacher typed has none."""
    stamp = held.stamp
    return stamp if stamp and held.shows(stamp.points, stamp.maximum) else None


def unless_sent(grade: WaitingGrade, held: Result | None) -> Outcome | None:
    """The outcome of a grade that need not be sent, or None if it must be."""
    if not held:
        return None
    outcome = _beside(grade.score, held)
    has_arrived = outcome in (Outcome.SAVED, Outcome.CHANGED)
    return None if not has_arrived and _should_replace(grade, held) else outcome


def with_equal_grade(grade: WaitingGrade, held: Result) -> Outcome:
    """The outcome of a grade whose score the cell shows."""
    # A platform other than Moodle may never report a comment.
    is_unknown = not (held.comment or grade.cell.is_moodle)
    is_there = is_unknown or _beside(grade.score, held) is Outcome.SAVED
    return Outcome.SAVED if is_there else Outcome.NO_SHEET


def since(told: Outcome, grade: WaitingGrade, held: Result | None) -> Outcome:
    """What has become of a grade that is not in the outbox, since its pupil was last told."""
    score = grade.score
    if held and held.shows(score.points, score.maximum) and not held.stamp:
        return with_equal_grade(grade, held)
    if told.is_settled:
        outcome = _beside(score, held) if held else Outcome.CLEARED
        return Outcome.CHANGED if outcome is Outcome.KEPT_OTHER else outcome
    kept = unless_sent(grade, held)
    if kept and kept.is_settled:
        return kept
    is_outdated = told.is_waiting or told is Outcome.KEPT_OTHER
    return (kept or Outcome.FAILED) if is_outdated else told


def _beside(score: Score, held: Result) -> Outcome:
    """The outcome of a score, while the cell is left as it is."""
    ours = written_time(score.handed_in_at)
    if not (shown := shown_sheet(held)):
        stamp = held.stamp
        return Outcome.CHANGED if stamp and stamp.handed_in_at == ours else Outcome.KEPT_OTHER
    # Not by its time, which differs if a hand-in had to be repeated.
    own = Stamp.find(score.comment)
    if own and (own.points, own.sheet_checksum) == (shown.points, shown.sheet_checksum):
        return Outcome.SAVED
    return Outcome.KEPT_LATER if shown.handed_in_at > ours else Outcome.KEPT_EARLIER


def _should_replace(grade: WaitingGrade, held: Result) -> bool:
    """For a cell that holds something other than this sheet."""
    score, cell, stamp = grade.score, grade.cell, held.stamp
    began = score.late_attempt_began_at
    if score.abandoned or (began and stamp and stamp.handed_in_at >= written_time(began)):
        return False
    is_equal = held.shows(score.points, score.maximum)
    if is_equal and not stamp:
        return True  # for the sake of its sheet
    is_earlier = bool(stamp and written_time(score.handed_in_at) < stamp.handed_in_at)
    if cell.counts == CountedAttempt.LAST:
        return not is_earlier
    if cell.counts == CountedAttempt.BEST:
        # Moodle keeps the last score behind a typed grade, and brings it back with the override.
        behind = stamp.points / stamp.maximum if stamp and cell.is_moodle else 0
        return score.share > max(held.share, behind) and not is_equal
    # A sheet that is sent again much later is more likely one that a teacher has cleared.
    is_prompt = grade.waiting_since - score.handed_in_at < _PROMPTLY
    return is_earlier and is_prompt and bool(shown_sheet(held))
