"""Where a pupil's working leads: the best way on from it, or how much of it must be taken back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.numbers_game import solving
from numdeck_service.numbers_game.answers import Problem, ProblemCode
from numdeck_service.numbers_game.answers.marking import Reading, read_leniently
from numdeck_service.numbers_game.answers.pool import largest_first
from numdeck_service.numbers_game.answers.progress import (
    Progress,
    without_aim,
    without_open_brackets,
)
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
    puzzle = _Puzzle(tuple(numbers), target, rules, budget)
    way = _follow(working, puzzle)
    if isinstance(way, WayBack) and way.problem and _can_be_corrected(working, way.problem, puzzle):
        return WayBack(way.problem.start, Obstacle.WRONG_RESULT, way.problem, way.value)
    return way


@dataclass
class _Puzzle:
    """A hand and its target, with the texts and positions that have been worked out so far."""

    hand: tuple[int, ...]
    target: int
    rules: StepRules
    budget: Budget
    readings: dict[str, Reading] = field(default_factory=dict)
    solved: dict[tuple[Number, ...], Expression | None] = field(default_factory=dict)

    def read(self, text: str) -> Reading:
        if text not in self.readings:
            self.readings[text] = read_leniently(text, self.hand, self.rules)
        return self.readings[text]

    def best_from(self, position: tuple[Number, ...]) -> Expression | None:
        position = largest_first(position)
        if position not in self.solved:
            [self.solved[position]] = solving.expressions(
                position, [self.target], self.rules, self.budget, gentle=True
            )
        return self.solved[position]

    def is_goal(self, value: Number) -> bool:
        if value == self.target:
            return True  # which spares solving the whole hand
        best, distance = self.best_from(self.hand), abs(value - self.target)
        return bool(best and value > 0 and distance == abs(best.value - self.target))

    def answer_in(self, text: str) -> Expression | None:
        """What a text makes, if the marker finds that it reaches the goal."""
        pools = self.read(text).pools
        answer = pools[-1].results[-1].expression if pools else None
        return answer if answer and self.is_goal(answer.value) else None


def _follow(working: str, puzzle: _Puzzle) -> WayOn | WayBack | None:
    """The way on from the working's end, or else back to its latest point that has one."""
    hand, target, rules = puzzle.hand, puzzle.target, puzzle.rules
    if working.strip() and not puzzle.answer_in(working):
        opened = without_aim(working, puzzle.read(working), target)
        if not puzzle.answer_in(opened):  # or else the line is finished, and its "274 =" is false
            working = without_open_brackets(opened, puzzle.read(opened))
    if not working.strip():
        best = puzzle.best_from(hand)
        return WayOn(best, best, len(hand)) if best else None
    if answer := puzzle.answer_in(working):
        return WayOn(card(answer.value), answer, 1, is_done=True)

    progress = Progress(working, hand, rules)
    mistake, is_early = progress.mistake, False
    obstacle = Obstacle.MISTAKE if mistake else None
    for gone_back, (at, position, results) in enumerate(progress.points(puzzle.budget)):
        is_early |= rules.use_all and target in results and 1 < len(position) < len(hand)
        rest = puzzle.best_from(position)
        if not (rest and puzzle.is_goal(rest.value)):
            obstacle = Obstacle.DEAD_END
            continue
        # The marker has the last word, since a further line can change how it reads the others:
        # a heading is a remark only above some working, and a summary is one only below it.
        lines = "\n" + ("\n".join(map(str, rest.steps)) or rest.text)
        if not gone_back and (answer := puzzle.answer_in(working + lines)):
            return WayOn(rest, answer, len(position), is_early=is_early)
        if not (answer := puzzle.answer_in(working[:at] + lines)):
            obstacle = Obstacle.CLOSED
        elif obstacle:
            return _way_back(at, obstacle, mistake, rest, is_early)
        else:
            return WayOn(rest, answer, len(position), is_early=is_early)
    best = puzzle.best_from(hand)
    return _way_back(0, obstacle or Obstacle.CLOSED, mistake, best, is_early) if best else None


def _can_be_corrected(working: str, problem: Problem, puzzle: _Puzzle) -> bool:
    """Whether a problem is only a wrong result, of steps that can stay."""
    if problem.code is not ProblemCode.WRONG_ARITHMETIC:
        return False
    before, after = working[: problem.start], working[problem.end :]
    if not isinstance(_follow(before, puzzle), WayOn):
        return False
    # Its steps may also come after it, as in 740 = 75*10.
    right = problem.arguments.get("previous", problem.arguments["result"])
    way = _follow(before + right + after, puzzle)
    if not isinstance(way, WayBack) or way.at > problem.start:
        return True
    if way.problem:
        return way.problem.code is ProblemCode.WRONG_ARITHMETIC  # the next to be corrected
    return way.obstacle is not Obstacle.DEAD_END


def _way_back(
    at: int, obstacle: Obstacle, mistake: Problem | None, rest: Expression, is_early: bool
) -> WayBack:
    problem = mistake if obstacle is Obstacle.MISTAKE else None
    return WayBack(at, obstacle, problem, int(rest.value), is_early)
