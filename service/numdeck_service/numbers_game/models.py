"""The frozen values that NumbersGame takes and returns. Their fields are named as in the API."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from numdeck_service import messages
from numdeck_service.cards import Cards
from numdeck_service.numbers_game.answers import Advice, Problem
from numdeck_service.numbers_game.steps import Step


class Pile(NamedTuple):
    """A pile as it lies on the table, top card first."""

    name: str = ""
    cards: Cards = ()


class NumbersHand(NamedTuple):
    """A hand's numbers, in any order."""

    numbers: Sequence[int] = ()


class TargetSet(NamedTuple):
    """Three target cards, and the targets that they give."""

    cards: Cards = ()
    targets: tuple[int, ...] = ()


class NumbersDeal(NamedTuple):
    """One round. Its `seed` and `piles` reveal cards to come, so keep them from the players."""

    seed: str
    numbers: Cards
    """The hand, in descending order."""
    targets: tuple[int, ...]
    target_sets: tuple[TargetSet, ...]
    """Empty unless the targets come from cards."""
    piles: tuple[Pile, ...]
    """For the next round, with the used cards already underneath."""
    time_limit: timedelta | None
    """The time for the round in competition, unless the variant is untimed."""


class DealtRound(NamedTuple):
    """One of a seed's rounds, with all that the next follows from. Its `piles` are secret."""

    round: int = 0
    """Its place among the seed's rounds, from 1."""
    numbers: Cards = ()
    """The hand: the caller's own as it was given, and any other in descending order."""
    targets: tuple[int, ...] = ()
    target_sets: tuple[TargetSet, ...] = ()
    """Empty unless the targets come from cards."""
    piles: tuple[Pile, ...] = ()
    """With the used cards already underneath. Empty while the hand is the caller's own."""
    time_limit: timedelta | None = None
    """The time for the round in competition, unless the variant is untimed."""
    seen_hands: tuple[NumbersHand, ...] = ()
    """The latest different hands, ending with this one."""
    seen_targets: tuple[int, ...] = ()
    """If the hand has stayed: the latest different targets of its earlier rounds."""


class Alternative(NamedTuple):
    """Another way to make a solution's value."""

    numbers_used: int
    expression: str
    steps: tuple[Step, ...]


class Solution(NamedTuple):
    """The nearest positive whole value to a target, made with the fewest numbers.

    Where all the numbers must be used and there is no +, they may make no such value. Its value
    and count of numbers are then 0.
    """

    target: int
    value: int
    exact: bool
    """Whether the value is the target. If not, nothing nearer can be made."""
    distance: int
    points: int
    numbers_used: int
    expression: str
    """The solution on one line, legal as written."""
    steps: tuple[Step, ...]
    alternatives: tuple[Alternative, ...] = ()


class Rating(NamedTuple):
    """How hard a person finds a target. One that cannot be made has 0 effort and 0 stars."""

    target: int
    solvable: bool
    effort: int
    """From 1 up. Each 4 more means half the chance that ordinary steps reach the target."""
    stars: int
    """From 1 to 5: the variant's band for that effort."""


class Verdict(NamedTuple):
    """What an answer is worth, or else what is wrong with it."""

    valid: bool = False
    """Whether the answer keeps the rules. If not, it has problems and scores 0."""
    exact: bool = False
    result: str = ""
    """What a valid answer makes, as exact text: "274", "-5", "49/2"."""
    distance: int | None = None
    """How far that is from the target, if it is whole and the distance fits in 32 bits."""
    points: int = 0
    numbers_used: int = 0
    steps: tuple[Step, ...] = ()
    problems: tuple[Problem, ...] = ()
    advice: tuple[Advice, ...] = ()
    """Likely slips in an answer that misses its target, whether it is valid or not."""


class Position(NamedTuple):
    """The numbers on the table after some moves, and what can still be made of them."""

    steps: tuple[Step, ...]
    """The moves that were played."""
    problem: Problem | None
    """Why the next move was not played."""
    remaining: tuple[str, ...]
    """The numbers on the table, as exact text, largest first."""
    solved: bool
    points: int
    """What stopping here scores."""
    reachable: bool
    """Whether the game is solved, or can still be."""
    moves_left: int | None
    """If it is reachable: the fewest moves that solve it."""
    undo_count: int | None
    """If it is not, but once was: the fewest moves to take back."""
    next_move: Step | None
    """With a hint: the gentlest first move of a shortest way to the target or the nearest value."""


class NumbersPlayer(NamedTuple):
    """What one player handed in."""

    name: str = ""
    expressions: Sequence[str] = ()
    """One answer for each target, in order. Missing last ones are blank."""


class MarkedSheet(NamedTuple):
    """One player's round."""

    name: str
    verdicts: tuple[Verdict, ...]
    total: int
    rank: int
    """1 for the highest total. Equal totals share a rank, and the next ranks are skipped."""


class ScoredRound(NamedTuple):
    """The marked sheets and the standings of a round."""

    players: tuple[MarkedSheet, ...]
    winners: tuple[int, ...]
    """The indexes of the players with the highest total."""
    best_possible: int
    """The points of all the solutions."""
    solutions: tuple[Solution, ...]


class TakeBack(NamedTuple):
    """Where a working goes astray: at `working[start:end]`. All before that can stay."""

    line: int
    """The line as the pupil sees it, counted from 1."""
    start: int
    """The start of that line, or a place within it if the steps before that can stay."""
    end: int
    """The end of that line, or of the stated result if only that is wrong."""
    problem: Problem | None = None
    """What the marker finds wrong there, unless it is legal and only leads nowhere."""


class Hint(NamedTuple):
    """A hint about the way on from a working. It holds no part that its level does not give."""

    level: int
    levels: int
    message_id: str
    arguments: messages.Arguments
    exact: bool
    """Whether the target can be made."""
    value: int
    """The target, or else the nearest value that can be made."""
    numbers_used: int
    """How many of the unspent cards and results the way on uses; 0 with `take_back`."""
    numbers: Cards = ()
    """`numbers_as_text`, if they are all whole and fit in 32 bits, as dealt cards do."""
    last_step: Step | None = None
    """From level 3, unless no step is left to take."""
    steps: tuple[Step, ...] = ()
    """At level 4: the steps that are left to take."""
    expression: str = ""
    """At level 4: a whole answer, with those of the pupil's steps that it needs."""
    last_operator: str = ""
    """Where all the numbers must be used and the target can be made: the last step's sign."""
    first_numbers: Cards = ()
    """`first_numbers_as_text`, if both are whole and fit in 32 bits."""
    is_last: bool = False
    """Whether a higher level tells nothing new about this working."""
    next_step: Step | None = None
    """From level 3, unless no step is left to take."""
    numbers_as_text: tuple[str, ...] = ()
    """From level 2: the numbers to use, in descending order, as exact text."""
    first_numbers_as_text: tuple[str, ...] = ()
    """From level 2, if the way on uses every number that is left: the two to take first."""
    solved: bool = False
    """Whether the working is already a legal answer that makes `value`."""
    take_back: TakeBack | None = None
    """What must go before the working can lead to `value`. The hint then gives no way on."""

    @property
    def text(self) -> str:
        """The hint as a sentence for the pupil."""
        return messages.word(self.message_id, **self.arguments)
