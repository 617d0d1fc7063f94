"""The solver under a variant's rules. It is loaded at first use, since Numba is slow to import."""

import time
from collections.abc import Sequence
from functools import cache, partial
from types import ModuleType

from numdeck_service.budget import Budget
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game import limits
from numdeck_service.numbers_game.expressions import Expression
from numdeck_service.numbers_game.models import Alternative, Solution
from numdeck_service.numbers_game.operations import Number
from numdeck_service.numbers_game.options import NumbersOptions
from numdeck_service.numbers_game.steps import Step, StepRules

_make_solution = partial(tuple.__new__, Solution)  # a third of the time of calling the class


def solve(
    options: NumbersOptions,
    numbers: Sequence[int],
    targets: Sequence[int],
    budget: Budget,
    max_alternatives: int = 0,
    gentle: bool = False,
) -> tuple[Solution, ...]:
    """Each target's simplest solution, with its points and any alternatives."""
    rules = options.step_rules
    if not max_alternatives:
        check_within_limits(numbers, rules)
        found = _solver(budget).solve(numbers, targets, rules, budget, gentle)
        return _with_points(options, targets, found, [()] * len(targets))
    bests = expressions(numbers, targets, rules, budget, gentle)

    from numdeck_service.numbers_game.solver import NO_SOLUTION
    from numdeck_service.numbers_game.solver.alternatives import alternatives

    others = alternatives(numbers, bests, rules, max_alternatives, budget)
    found = [(int(best.value), *_written(best)) if best else NO_SOLUTION for best in bests]
    return _with_points(options, targets, found, [tuple(map(_written, each)) for each in others])


def encoded(
    options: NumbersOptions, numbers: list[int], targets: list[int], budget: Budget, gentle: bool
) -> bytes:
    """What `solve` gives without alternatives, as the bytes of the API's response."""
    rules = options.step_rules
    check_within_limits(numbers, rules)
    written: bytes = _solver(budget).encoded(
        numbers, targets, rules, options.flat_bands, budget, gentle
    )
    return written


def expressions(
    position: Sequence[Number],
    targets: Sequence[int],
    rules: StepRules,
    budget: Budget,
    gentle: bool,
) -> list[Expression | None]:
    """Each target's simplest solution, as an expression, if the position makes any value."""
    check_within_limits(position, rules)
    return list(_solver(budget).expressions(position, targets, rules, budget, gentle))


def look_ahead(
    position: Sequence[Number],
    target: int,
    rules: StepRules,
    budget: Budget,
    wants_move: bool = False,
) -> tuple[int, Step | None]:
    """The fewest of a position's numbers that make the target, or 0, and any move that is wanted.

    The hand that was dealt must be within the solver's limits.
    """
    way: tuple[int, Step | None] = _solver(budget).look_ahead(
        position, target, rules, budget, wants_move
    )
    return way


def efforts(
    numbers: Sequence[int], targets: Sequence[int], rules: StepRules, budget: Budget
) -> list[int]:
    """Each target's effort, or 0 if it cannot be made."""
    check_within_limits(numbers, rules)
    return list(_solver(budget).efforts(numbers, targets, rules, budget))


def fewest_numbers(
    numbers: Sequence[int], targets: Sequence[int], rules: StepRules, budget: Budget
) -> dict[int, int]:
    """For each target, the count of numbers in its simplest solution, or 0 if it has none."""
    counts = _solver(budget).fewest_numbers(numbers, targets, rules, budget)
    return dict(zip(targets, counts, strict=True))


def check_within_limits(numbers: Sequence[Number], rules: StepRules) -> None:
    """Refuse a hand that can be marked but not solved."""
    if not limits.can_solve(len(numbers), rules):
        allowed = f"must suit the solver, which {limits.FRACTION_LIMITS}"
        raise InvalidError("numbers", allowed, numbers)


def _written(expression: Expression) -> Alternative:
    steps = expression.steps
    return Alternative(len(steps) + 1, expression.text, steps)


def _with_points(
    options: NumbersOptions,
    targets: Sequence[int],
    found: Sequence[tuple[int, int, str, tuple[Step, ...]]],
    others: Sequence[tuple[Alternative, ...]],
) -> tuple[Solution, ...]:
    solutions, points = [], options.points
    for target, (value, used, text, steps), listed in zip(targets, found, others, strict=True):
        distance = abs(value - target)
        scored = points(distance) if value else 0
        row = target, value, not distance, distance, scored, used, text, steps, listed
        solutions.append(_make_solution(row))
    return tuple(solutions)


def _solver(budget: Budget) -> ModuleType:
    """The solver's package. Loading and compiling it do not count against the budget."""
    started = time.monotonic()
    solver = load_solver()
    budget.extend(time.monotonic() - started)
    return solver


@cache
def load_solver() -> ModuleType:
    """Import the solver, and compile it if need be. Only the first call does anything."""
    from numdeck_service.numbers_game import solver

    solver.warm_up()
    return solver
