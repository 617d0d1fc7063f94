"""The solver under a variant's rules. It is loaded at first use, since Numba is slow to import."""

import time
from collections.abc import Sequence
from functools import cache, partial
from types import ModuleType

from numdeck_service.budget import Budget
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game import limits
from numdeck_service.numbers_game.models import Alternative, Solution
from numdeck_service.numbers_game.options import NumbersOptions
from numdeck_service.numbers_game.steps import StepRules

_make_solution = partial(tuple.__new__, Solution)  # a third of the time of calling the class


def solve(
    options: NumbersOptions,
    numbers: Sequence[int],
    targets: Sequence[int],
    budget: Budget,
    max_alternatives: int = 0,
) -> tuple[Solution, ...]:
    """Each target's simplest solution, with its points and any alternatives."""
    rules = options.step_rules
    if not limits.can_solve(len(numbers), max(numbers), rules):
        allowed = f"must suit the solver, which {limits.FRACTION_LIMITS}"
        raise InvalidError("numbers", allowed, numbers)
    found = _solver(budget).solve(numbers, targets, rules, budget)
    solutions, points = [], options.points
    for target, (value, used, expression, steps) in zip(targets, found, strict=True):
        distance = abs(value - target)
        row = target, value, not distance, distance, points(distance), used, expression, steps, ()
        solutions.append(_make_solution(row))
    if max_alternatives:
        from numdeck_service.numbers_game.solver.alternatives import alternatives

        for index, others in enumerate(
            alternatives(numbers, found, rules, max_alternatives, budget)
        ):
            listed = tuple(Alternative(*other[1:]) for other in others)
            solutions[index] = solutions[index]._replace(alternatives=listed)
    return tuple(solutions)


def fewest_numbers(
    numbers: Sequence[int], targets: Sequence[int], rules: StepRules, budget: Budget
) -> dict[int, int]:
    """For each target, the count of numbers in its simplest solution, or 0 if it has none."""
    counts = _solver(budget).fewest_numbers(numbers, targets, rules, budget)
    return dict(zip(targets, counts, strict=True))


def _solver(budget: Budget) -> ModuleType:
    """The solver's package. Loading and compiling it do not count against the budget."""
    started = time.monotonic()
    solver = _load()
    budget.extend(time.monotonic() - started)
    return solver


@cache
def _load() -> ModuleType:
    from numdeck_service.numbers_game import solver

    solver.warm_up()
    return solver
