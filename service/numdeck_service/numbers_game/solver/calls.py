"""The kernel as plain Python functions, safe to call from any thread."""

import os
import subprocess
import sys
from collections.abc import Sequence
from queue import SimpleQueue
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.numbers_game.steps import StepRules

from .compiling import awaits_caching
from .kernel import Workspace, count_turn, solve_turn
from .records import layout
from .writing import FIELD_END, LINE_END

_WORKSPACE = layout(Workspace)


class Solution(NamedTuple):
    """The nearest value to a target, made with the fewest numbers."""

    value: int
    numbers_used: int
    expression: str
    steps: Sequence[tuple[str, str, str, str]]  # each with the fields of a Step


class _Desk:
    """A workspace, with the views that Python reads its page through."""

    def __init__(self) -> None:
        # An array of one: Numba takes a bare record hundreds of times more slowly.
        self.memory: Any = np.zeros(1, _WORKSPACE)
        self._lines = self.memory[0]["page"]["lines"]
        self._characters = self._lines["characters"].data

    def read_lines(self) -> list[str]:
        return str(self._characters[: self._lines["length"]], "ascii").split(LINE_END)[:-1]


class _Desks:
    """A call borrows the desk used last, whose tables are the warmest, or waits for one."""

    def __init__(self) -> None:
        self._idle: list[_Desk] = []
        self._tickets: SimpleQueue[None] = SimpleQueue()
        self._most = 0

    def allow(self, most: int) -> None:
        while self._most < most:
            self._most += 1
            self._tickets.put(None)

    def borrow(self) -> _Desk:
        self._tickets.get()
        try:
            return self._idle.pop()
        except IndexError:
            return _Desk()

    def give_back(self, desk: _Desk) -> None:
        self._idle.append(desk)
        self._tickets.put(None)


_desks = _Desks()
_desks.allow(3)


def reserve(calls: int) -> None:
    """Let this many calls overlap, and take all their memory now, so that it never grows later."""
    _desks.allow(calls)
    for desk in [_desks.borrow() for _ in range(calls)]:
        desk.memory.view(np.uint8).fill(0)  # pages are given only when they are first written
        _desks.give_back(desk)


def solve(
    numbers: Sequence[int], targets: Sequence[int], rules: StepRules, budget: Budget = UNLIMITED
) -> list[Solution]:
    """For each target the nearest positive whole value; of those the simplest, then the lower."""
    hand, wanted = np.array(numbers, np.int64), np.array(targets, np.int64)
    lines: list[str] = []
    desk = _desks.borrow()
    try:
        is_first_turn, is_done = True, False
        while not is_done:
            budget.check()
            is_done = solve_turn(desk.memory, is_first_turn, hand, wanted, *rules)
            is_first_turn = False
            lines += desk.read_lines()
    finally:
        _desks.give_back(desk)
    return [_read_solution(line) for line in lines]


def _read_solution(line: str) -> Solution:
    fields = line.split(FIELD_END)
    field = iter(fields)
    steps = tuple(zip(field, field, field, field))  # noqa: B905 - the last two are left over
    return Solution(int(fields[-1]), len(steps) + 1, fields[-2], steps)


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
    rows = np.array(hands, np.int64, order="C")
    if isinstance(targets, range):
        wanted = np.arange(targets.start, targets.stop, targets.step, dtype=np.int64)
    else:
        wanted = np.array(targets, np.int64)
    desk = _desks.borrow()
    try:
        is_first_turn, is_done = True, False
        while not is_done:
            budget.check()
            is_done = count_turn(desk.memory, is_first_turn, rows, wanted, *rules, fewest)
            is_first_turn = False
    finally:
        _desks.give_back(desk)
    return fewest


def warm_up() -> None:
    """Load the kernel, compiling it first if need be, so that no later call has to."""
    if awaits_caching(solve_turn) or awaits_caching(count_turn):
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
