"""A game in progress: what the moves leave on the table, and what can still be made of it."""

from collections.abc import Sequence
from functools import partial
from typing import TypeAlias

from numdeck_service.budget import Budget
from numdeck_service.numbers_game import solving
from numdeck_service.numbers_game.answers import Problem
from numdeck_service.numbers_game.answers.legality import why_missing
from numdeck_service.numbers_game.limits import MAX_DISTANCE
from numdeck_service.numbers_game.models import Position
from numdeck_service.numbers_game.moves import Move
from numdeck_service.numbers_game.operations import Number
from numdeck_service.numbers_game.options import NumbersOptions
from numdeck_service.numbers_game.steps import Step, StepRules

Table: TypeAlias = list[Number]

_make_position = partial(tuple.__new__, Position)  # a third of the time of calling the class


def play(
    options: NumbersOptions,
    numbers: Sequence[int],
    target: int,
    moves: Sequence[Move],
    hint: bool,
    budget: Budget,
) -> Position:
    """The position after the moves, or before the first illegal one."""
    rules = options.step_rules
    solving.check_within_limits(numbers, rules)
    tables, steps, problem = _follow(numbers, moves)
    table = tables.pop()
    table.sort(reverse=True)
    needed, next_move = solving.look_ahead(table, target, rules, budget, hint)
    remaining, points = tuple([f"{number}" for number in table]), _points(options, table, target)
    if needed:
        outlook: tuple[object, ...] = True, needed - 1, None, next_move
    else:
        outlook = False, None, _undo_count(tables, target, rules, budget), next_move
    return _make_position((tuple(steps), problem, remaining, needed == 1, points, *outlook))


def _follow(
    numbers: Sequence[int], moves: Sequence[Move]
) -> tuple[list[Table], list[Step], Problem | None]:
    """The table at the start and after each legal move, those moves, and why the next is not."""
    table: Table = [*numbers]
    steps: list[Step] = []
    tables = [table]
    for left, right, result, outcome in moves:
        table = table[:]
        for number in (left, right):
            if number not in table:
                made = [earlier for _, _, earlier, _ in moves[: len(steps)]]
                return tables, steps, why_missing(number, numbers, made).at(0, 0, number)
            table.remove(number)
        if not isinstance(outcome, Step):
            return tables, steps, outcome
        table.append(result)
        tables.append(table)
        steps.append(outcome)
    return tables, steps, None


def _undo_count(earlier: list[Table], target: int, rules: StepRules, budget: Budget) -> int | None:
    """How far back among the earlier tables the target can be made, if it can on any."""
    for count, table in enumerate(reversed(earlier), start=1):
        if solving.look_ahead(table, target, rules, budget)[0]:
            return count
    return None


def _points(options: NumbersOptions, table: Table, target: int) -> int:
    """What the best number on the table scores as an answer."""
    if options.use_all and len(table) > 1:
        return 0
    nearest = MAX_DISTANCE
    for number in table:
        if type(number) is int and abs(number - target) < nearest:
            nearest = abs(number - target)
    return options.points(nearest)
