"""Where a pupil's working leads: the best way on from it, or how much of it must be taken back."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.numbers_game import solving
from numdeck_service.numbers_game.answers import Problem, ProblemCode
from numdeck_service.numbers_game.answers.marking import read_leniently
from numdeck_service.numbers_game.answers.pool import largest_first
from numdeck_service.numbers_game.answers.progress import Progress, without_opening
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
    is_done: bool = False
    """Whether the working's last line is at the goal."""
    is_early: bool = False
    """Whether the target is made while numbers that must be used are left."""


class Obstacle(Enum):
    """Why there is no way on."""

    MISTAKE = auto()
    WRONG_RESULT = auto()
    """The steps before it can stay."""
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
    is_early: bool = False
    """Whether the working makes the target while numbers that must be used are left."""


def find(
    working: str, numbers: Sequence[int], target: int, rules: StepRules, budget: Budget
) -> WayOn | WayBack | None:
    """The way to the goal: the target, or else a value as near to it as the hand can make.

    There is none if the hand makes no value at all.
    """
    solving.check_within_limits(numbers, rules)
    way = _follow(working, numbers, target, rules, budget)
    problem = way.problem if isinstance(way, WayBack) else None
    if problem and problem.code is ProblemCode.WRONG_ARITHMETIC:
        before = _follow(working[: problem.start], numbers, target, rules, budget)
        if isinstance(before, WayOn):
            return WayBack(problem.start, Obstacle.WRONG_RESULT, problem, int(before.rest.value))
    return way


def _follow(
    working: str, numbers: Sequence[int], target: int, rules: StepRules, budget: Budget
) -> WayOn | WayBack | None:
    """The same, but a step goes back together with its wrong result."""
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

    may_be_open = working.strip() and not answer_in(working)
    working = without_opening(working, numbers, rules, target) if may_be_open else working
    if not working.strip():
        best = best_from(hand)
        return WayOn(best, best, len(hand)) if best else None
    if answer := answer_in(working):
        return WayOn(card(answer.value), answer, 1, is_done=True)

    progress = Progress(working, numbers, rules)
    mistake, is_early = progress.mistake, False
    obstacle = Obstacle.MISTAKE if mistake else None
    for gone_back, (at, position) in enumerate(progress.points(budget)):
        is_early |= rules.use_all and target in position and 1 < len(position) < len(hand)
        rest = best_from(position)
        if not (rest and is_goal(rest.value)):
            obstacle = Obstacle.DEAD_END
            continue
        # The marker has the last word, since a further line can change how it reads the others:
        # a heading is a remark only above some working, and a summary is one only below it.
        lines = "\n" + ("\n".join(map(str, rest.steps)) or rest.text)
        if not gone_back and (answer := answer_in(working + lines)):
            return WayOn(rest, answer, len(position), is_early=is_early)
        if not (answer := answer_in(working[:at] + lines)):
            obstacle = Obstacle.CLOSED
        elif obstacle:
            return _way_back(at, obstacle, mistake, rest, is_early)
        else:
            return WayOn(rest, answer, len(position), is_early=is_early)
    best = best_from(hand)
    return _way_back(0, obstacle or Obstacle.CLOSED, mistake, best, is_early) if best else None


def _way_back(
    at: int, obstacle: Obstacle, mistake: Problem | None, rest: Expression, is_early: bool
) -> WayBack:
    problem = mistake if obstacle is Obstacle.MISTAKE else None
    return WayBack(at, obstacle, problem, int(rest.value), is_early)
