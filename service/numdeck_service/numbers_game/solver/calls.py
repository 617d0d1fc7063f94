"""The kernel as plain Python functions, safe to call from any thread."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game.expressions import Expression, card, combine
from numdeck_service.numbers_game.operations import OPERATIONS
from numdeck_service.numbers_game.steps import Step, StepRules, make_step

from .compiling import awaits_caching
from .kernel import count_slice, solve_slice
from .workspaces import WORKSPACES
from .writing import FIELD_END


class Solution(NamedTuple):
    """The nearest value to a target, made with the fewest numbers."""

    value: int
    numbers_used: int
    expression: str
    steps: tuple[Step, ...]


def solve(
    numbers: Sequence[int], targets: Sequence[int], rules: StepRules, budget: Budget = UNLIMITED
) -> list[Solution]:
    """For each target the nearest positive whole value; of those the simplest, then the lower."""
    lines = _solution_lines(numbers, targets, rules, budget, as_postfix=False)
    return list(map(_read_solution, lines))


def expressions(
    numbers: Sequence[int], targets: Sequence[int], rules: StepRules, budget: Budget = UNLIMITED
) -> list[Expression]:
    """The solutions that `solve` gives, as expressions and not as text."""
    lines = _solution_lines(numbers, targets, rules, budget, as_postfix=True)
    return list(map(_read_postfix, lines))


def _solution_lines(
    numbers: Sequence[int],
    targets: Sequence[int],
    rules: StepRules,
    budget: Budget,
    as_postfix: bool,
) -> list[str]:
    hand, wanted = _integers("numbers", numbers), _integers("targets", targets)
    lines: list[str] = []
    workspace = WORKSPACES.borrow()
    try:
        is_first, is_done = True, False
        while not is_done:
            budget.check()
            is_done = solve_slice(workspace.memory, is_first, hand, wanted, *rules, as_postfix)
            is_first = False
            lines += workspace.read_lines()
    finally:
        WORKSPACES.give_back(workspace)
    return lines


def _read_solution(line: str) -> Solution:
    fields = line.split(FIELD_END)
    field = iter(fields)
    fours = zip(field, field, field, field)  # noqa: B905 - the last two are left over
    steps = tuple(map(make_step, fours))
    # As in `make_step`: calling the class would run Python code.
    return tuple.__new__(Solution, (int(fields[-1]), len(steps) + 1, fields[-2], steps))


def _read_postfix(line: str) -> Expression:
    stack: list[Expression] = []
    for field in line.split(FIELD_END):
        if field in OPERATIONS:
            right = stack.pop()
            stack.append(combine(stack.pop(), OPERATIONS[field], right))
        else:
            stack.append(card(int(field)))
    return stack.pop()


def fewest_numbers(
    numbers: Sequence[int], targets: Sequence[int], rules: StepRules, budget: Budget = UNLIMITED
) -> list[int]:
    """For each target the count of numbers in its simplest solution, or 0 if it has none."""
    counts: list[int] = sweep([numbers], targets, rules, budget)[0].tolist()
    return counts


def sweep(
    hands: Sequence[Sequence[int]] | NDArray[np.integer],
    targets: Sequence[int],
    rules: StepRules,
    budget: Budget = UNLIMITED,
) -> NDArray[np.uint8]:
    """`fewest_numbers` for many hands of one size, indexed by hand and then by target."""
    fewest = np.zeros((len(hands), len(targets)), np.uint8)
    if not fewest.size:
        return fewest
    rows = _integers("hands", hands)
    if isinstance(targets, range):
        wanted = np.arange(targets.start, targets.stop, targets.step, dtype=np.int64)
    else:
        wanted = _integers("targets", targets)
    workspace = WORKSPACES.borrow()
    try:
        is_first, is_done = True, False
        while not is_done:
            budget.check()
            is_done = count_slice(workspace.memory, is_first, rows, wanted, *rules, fewest)
            is_first = False
    finally:
        WORKSPACES.give_back(workspace)
    return fewest


def _integers(field: str, values: ArrayLike) -> NDArray[np.int64]:
    """The values as the kernel takes them. NumPy alone would cut 2.9 to 2."""
    given = np.array(values, order="C")
    integers = given.astype(np.int64, copy=False)
    if integers is not given and not np.array_equal(integers, given):
        raise InvalidError(field, "must be whole numbers", values)
    return integers


def warm_up() -> None:
    """Load the kernel, compiling it first if need be, so that no later call has to."""
    if awaits_caching(solve_slice) or awaits_caching(count_slice):
        # The compiler never gives back its 200 MB, so a child process fills the cache. Should
        # that fail, the kernel is compiled here after all.
        subprocess.run(
            [sys.executable, "-P", "-c", f"import {__name__} as calls; calls._load_kernel()"],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    _load_kernel()


def _load_kernel() -> None:
    solve([1], [1], StepRules())
    fewest_numbers([1], [1], StepRules())
