"""A game in progress: what the moves leave on the table, and what can still be made of it."""

from collections.abc import Sequence

from numdeck_service.budget import Budget
from numdeck_service.numbers_game import solving
from numdeck_service.numbers_game.answers.pool import Pool
from numdeck_service.numbers_game.expressions import last_steps
from numdeck_service.numbers_game.models import Position
from numdeck_service.numbers_game.moves import Move
from numdeck_service.numbers_game.operations import Number
from numdeck_service.numbers_game.options import NumbersOptions
from numdeck_service.numbers_game.steps import StepRules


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
    pool = Pool(numbers, rules)
    tables = [pool.on_table()]
    for move in moves:
        if not pool.play(*move):
            break
        tables.append(pool.on_table())
    table = sorted(tables.pop(), reverse=True)
    needed, next_move = solving.way_on(table, target, rules, budget, len(numbers), hint)
    return Position(
        steps=last_steps(pool.worked[: len(tables)]),
        problem=pool.problems[0] if pool.problems else None,
        remaining=tuple(map(str, table)),
        solved=needed == 1,
        points=_points(options, table, target),
        reachable=needed > 0,
        moves_left=needed - 1 if needed else None,
        undo_count=None if needed else undo_count(tables, target, rules, budget),
        next_move=next_move,
    )


def undo_count(
    earlier: Sequence[Sequence[Number]], target: int, rules: StepRules, budget: Budget
) -> int | None:
    """How far back among the earlier positions the target can be made, if it can in any."""
    for count, position in enumerate(reversed(earlier), start=1):
        if solving.numbers_needed(position, target, rules, budget):
            return count
    return None


def _points(options: NumbersOptions, table: Sequence[Number], target: int) -> int:
    """What the best number on the table scores as an answer."""
    if options.use_all and len(table) > 1:
        return 0
    distances = [abs(number - target) for number in table if type(number) is int]
    return options.points(min(distances)) if distances else 0
