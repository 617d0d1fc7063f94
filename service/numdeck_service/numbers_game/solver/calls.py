"""The kernel as plain Python functions, safe to call from any thread."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game.expressions import Expression, card, combine
from numdeck_service.numbers_game.operations import OPERATIONS, Number
from numdeck_service.numbers_game.steps import Step, StepRules, make_step

from .bounds import BEYOND_REACH
from .compiling import load
from .effort import FINE_NUMBERS, puzzle_efforts
from .kernel import (
    ENCODED,
    POSTFIX,
    TEXT,
    UNFINISHED,
    count_slice,
    move_slice,
    solve_slice,
    weigh_slice,
)
from .rules import POSITION, encode
from .workspaces import WORKSPACES
from .writing import FIELD_END, LINE_END

Integers = NDArray[np.int64]


class Solution(NamedTuple):
    """The nearest value to a target, made with the fewest numbers."""

    value: int
    numbers_used: int
    expression: str
    steps: tuple[Step, ...]


NO_SOLUTION = Solution(0, 0, "", ())
"""Where every number must be used and there is no +, they may make no positive whole value."""


def solve(
    numbers: Sequence[int],
    targets: Sequence[int],
    rules: StepRules,
    budget: Budget = UNLIMITED,
    gentle: bool = False,
) -> list[Solution]:
    """For each target the nearest positive whole value; of those the simplest, then the lower.

    With `gentle`, its expression is the one whose steps take the least effort.
    """
    lines = _lines(_integers("numbers", numbers), targets, encode(rules), budget, gentle, TEXT)
    return list(map(_read_solution, lines))


def expressions(
    position: Sequence[Number],
    targets: Sequence[int],
    rules: StepRules,
    budget: Budget = UNLIMITED,
    gentle: bool = False,
) -> list[Expression | None]:
    """The solutions that `solve` gives, as expressions and not as text. None is NO_SOLUTION.

    The position is a hand, or any numbers that legal moves have left of one.
    """
    lines = _lines(_ratios(position), targets, encode(rules) | POSITION, budget, gentle, POSTFIX)
    return [_read_postfix(line, position) if line else None for line in lines]


def look_ahead(
    position: Sequence[Number],
    target: int,
    rules: StepRules,
    budget: Budget = UNLIMITED,
    wants_move: bool = False,
) -> tuple[int, Step | None]:
    """The fewest of a position's numbers that make a target, or 0, and a move if one is wanted.

    It is the gentlest first move of a shortest way to the target, or else to the nearest value.
    """
    numbers, bits, workspace = _ratios(position), encode(rules) | POSITION, WORKSPACES.borrow()
    try:
        is_first, needed = True, UNFINISHED
        while needed == UNFINISHED:
            budget.check()
            needed = move_slice(workspace.memory, is_first, numbers, target, bits, wants_move)
            is_first = False
        move = wants_move and workspace.read_output()
    finally:
        WORKSPACES.give_back(workspace)
    return needed, _read_postfix(move.decode(), position).steps[0] if move else None


def encoded(
    numbers: list[int],
    targets: list[int],
    rules: StepRules,
    bands: tuple[int, ...],
    budget: Budget,
    gentle: bool,
) -> bytes:
    """The solutions that `solve` gives, with their points, as the API's `SolveTargetResponse`."""
    hand, wanted = np.array(numbers, np.int64), np.array(targets, np.int64)
    return _output(hand, wanted, encode(rules), budget, gentle, ENCODED, _as_array(bands))


def _lines(
    hand: Integers, targets: Sequence[int], rules: int, budget: Budget, gentle: bool, form: int
) -> list[str]:
    wanted = _integers("targets", targets)
    output = _output(hand, wanted, rules, budget, gentle, form, _as_array(()))
    return output.decode().split(LINE_END)[:-1]


def _output(
    hand: Integers,
    targets: Integers,
    rules: int,
    budget: Budget,
    gentle: bool,
    form: int,
    bands: Integers,
) -> bytes:
    output, workspace = b"", WORKSPACES.borrow()
    try:
        is_first, is_done = True, False
        while not is_done:
            budget.check()
            is_done = solve_slice(
                workspace.memory, is_first, hand, targets, rules, gentle, form, bands
            )
            is_first = False
            output += workspace.read_output()
    finally:
        WORKSPACES.give_back(workspace)
    return output


@lru_cache(maxsize=64)
def _as_array(bands: tuple[int, ...]) -> Integers:
    return np.array(bands, np.int64)


def _read_solution(line: str) -> Solution:
    if not line:
        return NO_SOLUTION
    fields = line.split(FIELD_END)
    field = iter(fields)
    fours = zip(field, field, field, field)  # noqa: B905 - the last two are left over
    steps = tuple(map(make_step, fours))
    # As in `make_step`: calling the class would run Python code.
    return tuple.__new__(Solution, (int(fields[-1]), len(steps) + 1, fields[-2], steps))


def _ratios(position: Sequence[Number]) -> Integers:
    """Each number's numerator and denominator, as the kernel takes a position."""
    parts: list[int] = []
    for number in position:
        if type(number) is int and abs(number) < BEYOND_REACH:
            parts += number, 1
        else:
            parts += _stand_in(number).as_integer_ratio()
    return np.array(parts, np.int64)


def _stand_in(number: Number) -> Number:
    """A number too long for the kernel serves only to multiply a zero, as any other would."""
    return number if abs(number.numerator) + number.denominator < BEYOND_REACH else BEYOND_REACH


def _read_postfix(line: str, position: Sequence[Number]) -> Expression:
    numbers = {str(_stand_in(number)): number for number in position}
    stack: list[Expression] = []
    for field in line.split(FIELD_END)[:-1]:
        if field in OPERATIONS:
            right = stack.pop()
            stack.append(combine(stack.pop(), OPERATIONS[field], right))
        else:
            stack.append(card(numbers[field]))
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
    rows, wanted = _integers("hands", hands), _integers("targets", targets)
    _run(count_slice, budget, rows, wanted, encode(rules), fewest)
    return fewest


def efforts(
    numbers: Sequence[int], targets: Sequence[int], rules: StepRules, budget: Budget = UNLIMITED
) -> list[int]:
    """For each target how hard a person finds it, from 1 up, or 0 if it cannot be made."""
    hand, wanted = _integers("numbers", numbers), _integers("targets", targets)
    # Solutions of more than six numbers count only for a target that needs so many.
    sizes = np.full(len(wanted), FINE_NUMBERS)
    if len(hand) > FINE_NUMBERS:
        fewest = sweep([numbers], targets, rules, budget)[0]
        sizes = np.where(fewest, np.maximum(fewest, FINE_NUMBERS), 0)
    found = np.zeros(len(wanted), np.int64)
    for size in range(FINE_NUMBERS, max(len(hand), FINE_NUMBERS) + 1):
        if len(chosen := wanted[sizes == size]):
            totals = np.zeros(len(chosen), np.int64)
            _run(weigh_slice, budget, hand, chosen, encode(rules), size, totals)
            found[sizes == size] = puzzle_efforts(totals, size)
    listed: list[int] = found.tolist()
    return listed


def _run(do_slice: Callable[..., bool], budget: Budget, *arguments: object) -> None:
    """Do all the slices of a job that writes its results into one of its arguments."""
    workspace = WORKSPACES.borrow()
    try:
        is_first, is_done = True, False
        while not is_done:
            budget.check()
            is_done = do_slice(workspace.memory, is_first, *arguments)
            is_first = False
    finally:
        WORKSPACES.give_back(workspace)


def _integers(field: str, values: ArrayLike) -> Integers:
    """The values as the kernel takes them. NumPy alone would cut 2.9 to 2."""
    if type(values) is range:
        return np.arange(values.start, values.stop, values.step, dtype=np.int64)
    given = np.array(values, order="C")
    integers = given.astype(np.int64, copy=False)
    if integers is not given and not np.array_equal(integers, given):
        raise InvalidError(field, "must be whole numbers", values)
    return integers


def build_tables(hands: Sequence[Sequence[int]], rules: StepRules) -> None:
    """Give every workspace the tables of these hands, so that no later call has to build them."""
    sweep(hands, [1], rules)
    WORKSPACES.share_tables()


def warm_up() -> None:
    """Load the kernel, compiling it first if need be, so that no later call has to."""
    load(_load_kernel, solve_slice, move_slice, count_slice, weigh_slice)


def _load_kernel() -> None:
    solve([1], [1], StepRules())
    look_ahead([1], 1, StepRules())
    fewest_numbers([1], [1], StepRules())
    efforts([1], [1], StepRules())
