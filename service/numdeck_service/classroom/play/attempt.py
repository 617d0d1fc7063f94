"""One player's attempt at an activity. The page holds it all, and sends it with every move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, Field

from numdeck_service.classroom.activity import Activity, Mode, ShowSolutions
from numdeck_service.classroom.adapters import Part
from numdeck_service.classroom.gradebook import CountedAttempt, GradebookContext, Outcome, Standing
from numdeck_service.classroom.limits import BoundedInt, at_most
from numdeck_service.numbers_game.limits import MAX_ROUND, MAX_TARGETS

GRACE_SECONDS = 5
"""How long a move that was sent in time may take to arrive."""


class Progress(BaseModel, Part):
    """How far the player has got. It never holds a card that is still face down.

    Each game adds its own fields.
    A move may be begun again from a shallow copy, so it replaces a list and never changes one.
    """

    round: Annotated[int, Field(ge=1, le=MAX_ROUND)] = 1
    started_at: Annotated[float, Field(allow_inf_nan=False)] | None = None
    handed_in: bool = False
    late: bool = False
    ran_out: bool = False
    """Whether the clock had run out when the sheet was handed in."""
    restored: Annotated[list[BoundedInt], at_most(MAX_TARGETS)] = Field(default_factory=list)
    """The answers, or columns, that then went back to an earlier state which scores more."""
    outcome: Outcome | None = None
    handed_in_at: Annotated[float, Field(allow_inf_nan=False)] | None = None
    """Of a graded attempt, so that its grade keeps its place among the pupil's others."""
    standing: Standing = Standing.NO_GRADE
    """As it was when the page last looked."""
    saw_solutions: bool = False
    """Whether a graded page has ever shown them, if only by the browser's word."""
    unlocked_solutions: bool = False
    """The same, as far as the server has seen for itself. Only this may show them again."""
    aided: bool = False
    """Whether it had when this sheet was last written on."""
    replayed: bool = False
    """Whether the browser had already seen this round's cards when they were turned over."""

    is_dealt_on_the_board: ClassVar[bool] = False
    """Whether a board shows this game's rounds and their solutions. If not, it is played whole."""


@dataclass(frozen=True)
class Ticket:
    """What a link or a launch fixes: the activity, the deal and the player."""

    activity: Activity
    seed: str
    key: str
    """The name under which a browser keeps unfinished work. It reveals nothing of the deal."""
    name: str = ""
    context: GradebookContext | None = None
    """For the gradebook; there is none in open play."""
    counts: CountedAttempt | None = None
    return_url: str = ""
    """The way back to the course."""
    follows_board: bool = False
    """Whether the teacher says when to turn the cards over."""
    first_round: int = 1

    @property
    def progress_class(self) -> type[Progress]:
        return Progress.class_for(self.activity.game)

    def begin(self, **fields: Any) -> Progress:
        """The progress of a new attempt."""
        return self.progress_class(**{"round": self.first_round, **fields})


@dataclass
class Attempt:
    """A ticket and its progress, at the moment of one request."""

    ticket: Ticket
    progress: Progress
    now: float
    played: Sequence[int] = ()
    """The rounds of this deal whose cards the browser has turned over, in any attempt."""

    @property
    def activity(self) -> Activity:
        return self.ticket.activity

    @property
    def graded(self) -> bool:
        return self.ticket.context is not None

    @property
    def is_finished(self) -> bool:
        """Whether the sheet is handed in, and the page holds no grade that the gradebook lacks."""
        outcome = self.progress.outcome
        return self.progress.handed_in and (outcome is None or outcome.is_settled)

    @property
    def has_hints(self) -> bool:
        return self.activity.mode is Mode.PRACTICE

    @property
    def is_replay(self) -> bool:
        """Whether this round of a competition has been played before."""
        progress = self.progress
        is_known = progress.replayed if progress.started_at else progress.round in self.played
        return is_known and self.activity.mode is Mode.COMPETITION

    @property
    def seconds_left(self) -> float | None:
        """Seconds until the time limit or the closing date, while a sheet is being filled in."""
        started_at, closes_at = self.progress.started_at, self.activity.closes_at
        if started_at is None or self.progress.handed_in or self.closed:
            return None
        allowed = self.activity.seconds_allowed
        ends = [started_at + allowed] if allowed else []
        ends += [closes_at.timestamp()] if closes_at else []
        return min(ends) - self.now if ends else None

    @property
    def too_late(self) -> bool:
        """Whether what is written now no longer counts. Open play trusts the page's own clock."""
        left = self.seconds_left
        return self.graded and left is not None and left < -GRACE_SECONDS

    @property
    def is_on_the_clock(self) -> bool:
        """Whether a sheet is being filled in against a clock, and what is written still counts."""
        return self.seconds_left is not None and not self.too_late

    @property
    def closed(self) -> bool:
        closes_at = self.activity.closes_at
        grace = 0 if self.progress.started_at is None else GRACE_SECONDS
        return closes_at is not None and self.now > closes_at.timestamp() + grace

    @property
    def leaves_solutions_to_the_board(self) -> bool:
        """Whether the player competes with others, and so must not see a solution before them."""
        is_on_the_board = self.ticket.follows_board and self.progress.is_dealt_on_the_board
        return is_on_the_board and self.activity.mode is Mode.COMPETITION

    @property
    def shows_solutions(self) -> bool:
        if self.leaves_solutions_to_the_board:
            return False
        if self.activity.solutions is ShowSolutions.AFTER_CLOSING:
            # Only once the last hand-in of anyone else can have arrived.
            closes_at = self.activity.closes_at
            return closes_at is not None and self.now > closes_at.timestamp() + GRACE_SECONDS
        progress, outcome = self.progress, self.progress.outcome
        has_counted = bool(outcome and outcome.is_settled and outcome is not Outcome.PRACTICE)
        is_unlocked = progress.handed_in and progress.unlocked_solutions
        is_time = has_counted or is_unlocked or not self.graded
        return self.activity.solutions is ShowSolutions.AFTER_HAND_IN and is_time

    def start_clock(self) -> None:
        self.progress.replayed = self.is_replay
        self.progress.started_at = self.progress.started_at or self.now
