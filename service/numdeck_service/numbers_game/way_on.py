"""Where a pupil's working leads: the best way on from it, or how much of it must be taken back."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.numbers_game import solving
from numdeck_service.numbers_game.answers import Problem
from numdeck_service.numbers_game.answers.marking import read_leniently
from numdeck_service.numbers_game.answers.pool import largest_first
from numdeck_service.numbers_game.answers.progress import Progress
from numdeck_service.numbers_game.expressions import Expression, card
from numdeck_service.numbers_game.operations import Number
from numdeck_service.numbers_game.steps import StepRules


class WayOn(NamedTuple):
    """The gentlest of the shortest ways from some working to the goal."""

    rest: Expression
    """What is left to do. Its cards are numbers of the position."""
    answer: Expression
    """The same from the dealt cards, so with the steps of the working that it needs."""
    position_size: int
    kept: int
    """How much of the text it follows: all but an unfinished end."""
    is_done: bool = False
    """Whether the working is at the goal as it stands."""


class Obstacle(Enum):
    """Why there is no way on."""

    MISTAKE = auto()
    DEAD_END = auto()
    CLOSED = auto()
    """The marker takes no further line, as after a summary."""


class WayBack(NamedTuple):
    """The latest place in some working from which the goal can be reached."""

    at: int
    obstacle: Obstacle
    """That of what is written next."""
    problem: Problem | None
    value: int


def find(
    working: str, numbers: Sequence[int], target: int, rules: StepRules, budget: Budget
) -> WayOn | WayBack | None:
    """The way to the goal: the target, or else a value as near to it as the hand can make.

    There is none if the hand makes no value at all.
    """
    solving.check_within_limits(numbers, rules)
    hand = largest_first(numbers)

    @cache
    def best_from(position: tuple[Number, ...]) -> Expression | None:
        return solving.expressions(position, [target], rules, budget, gentle=True)[0]

    def is_goal(value: Number) -> bool:
        if value == target:
            return True  # which spares solving the whole hand
        best = best_from(hand)
        return bool(best and value > 0 and abs(value - target) == abs(best.value - target))

    def answer_in(text: str) -> Expression | None:
        """What a text makes, if the marker finds that it reaches the goal."""
        pools = read_leniently(text, numbers, rules).pools
        answer = pools[-1].results[-1].expression if pools else None
        return answer if answer and is_goal(answer.value) else None

    if not working.strip():
        best = best_from(hand)
        return WayOn(best, best, len(hand), 0) if best else None
    if answer := answer_in(working):
        return WayOn(card(answer.value), answer, 1, len(working), is_done=True)

    progress = Progress(working, numbers, rules)
    obstacle = Obstacle.MISTAKE if progress.mistake else None
    for gone_back, (at, position) in enumerate(progress.points(budget)):
        rest = best_from(position)
        if not (rest and is_goal(rest.value)):
            obstacle = Obstacle.DEAD_END
            continue
        # The marker has the last word, since a further line can change how it reads the others:
        # a heading is a remark only above some working, and a summary is one only below it.
        lines = "\n" + ("\n".join(map(str, rest.steps)) or rest.text)
        if not gone_back and (answer := answer_in(working + lines)):
            return WayOn(rest, answer, len(position), len(working))
        if not (answer := answer_in(working[:at] + lines)):
            obstacle = Obstacle.CLOSED
        elif obstacle:
            return _way_back(at, obstacle, progress, rest)
        else:
            return WayOn(rest, answer, len(position), at)
    best = best_from(hand)
    return _way_back(0, obstacle or Obstacle.CLOSED, progress, best) if best else None


def _way_back(at: int, obstacle: Obstacle, progress: Progress, rest: Expression) -> WayBack:
    problem = progress.mistake if obstacle is Obstacle.MISTAKE else None
    return WayBack(at, obstacle, problem, int(rest.value))
