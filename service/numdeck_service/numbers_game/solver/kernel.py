"""The compiled entry points, and the memory that they work in.

Each does one time slice of a job, a few milliseconds, and returns whether the job is finished, so
that Python can check the budget in between. A job that is dropped part-way harms nothing: tables
are never left half built, and the next job starts its own search.
"""

import numpy as np
from numpy.typing import NDArray

from .bounds import (
    MAX_NUMBER,
    MAX_NUMBER_WITH_FRACTIONS,
    MAX_NUMBERS,
    MAX_NUMBERS_WITH_FRACTIONS,
    MAX_SUM,
    MAX_TARGET,
)
from .compiling import compiled, entry_point
from .hand import SortedHand, find_tables, take_numbers
from .rationals import Wholes, list_wholes, nearest_whole
from .reach import Reach, find_reach, numbers_needed, suits_reach
from .records import Array, Record
from .retrace import retrace
from .search import EXACT, NEAR, Search, continue_search, start_search
from .tree import Tree
from .writing import Output, has_room, write_postfix, write_solution

# Values tried in one slice. Each takes between 3 and 60 ns.
_WORK_PER_SLICE = 100_000
_WORK_OF_A_TABLE = 300
_WORK_OF_A_REACH = 1_000


class Workspace(Record):
    """All that one thread needs. Only the tables in `hand.store` outlive a job."""

    largest_target: int
    hands_done: int
    targets_done: int
    hand: SortedHand
    search: Search
    reach: Reach
    wholes: Wholes
    tree: Tree
    output: Output


@entry_point
def solve_slice(
    memory: Array[Workspace],
    is_first_slice: bool,
    numbers: Array[int],
    targets: Array[int],
    use_all: bool,
    allow_fractions: bool,
    positive_steps: bool,
    as_postfix: bool,
) -> bool:
    """Replace the output with the next targets' solutions, a line each."""
    space = memory[0]
    search = space.search
    space.output.lines.length = search.work = 0
    if is_first_slice:
        space.largest_target = _largest_target(targets)
        _start_hand(space, numbers, use_all, allow_fractions, positive_steps)
    while space.targets_done < len(targets):
        if not has_room(space.output):
            return False
        target = targets[space.targets_done]
        if allow_fractions:
            root = space.wholes.nodes[nearest_whole(space.wholes, target)]
        elif _search(search, space.hand, target, wants_nearest=True):
            root = retrace(space.tree, space.hand, search.best)
        else:
            return False
        if as_postfix:
            write_postfix(space.output, space.tree, root)
        else:
            write_solution(space.output, space.tree, root)
        space.targets_done += 1
    return True


@entry_point
def count_slice(
    memory: Array[Workspace],
    is_first_slice: bool,
    hands: NDArray[np.int64],
    targets: Array[int],
    use_all: bool,
    allow_fractions: bool,
    positive_steps: bool,
    fewest: NDArray[np.uint8],
) -> bool:
    """Fill in more of `fewest[hand][target]`: the numbers needed, or 0 if it cannot be made."""
    space = memory[0]
    space.search.work = 0
    if is_first_slice:
        space.largest_target = _largest_target(targets)
        space.hands_done = 0
    is_new_hand = is_first_slice
    while space.hands_done < len(hands):
        if is_new_hand:
            _start_hand(space, hands[space.hands_done], use_all, allow_fractions, positive_steps)
        if not _count_hand(space, targets, allow_fractions, fewest[space.hands_done]):
            return False
        space.hands_done += 1
        is_new_hand = True
    return True


@compiled
def _count_hand(
    space: Workspace, targets: Array[int], allow_fractions: bool, fewest: Array[int]
) -> bool:
    search, wholes = space.search, space.wholes
    if search.work >= _WORK_PER_SLICE:
        return False
    if not allow_fractions and suits_reach(space.hand, len(targets), space.largest_target):
        find_reach(space.reach, space.hand, space.largest_target)
        for index in range(len(targets)):
            fewest[index] = numbers_needed(space.reach, targets[index])
        search.work += _WORK_OF_A_REACH
        return True
    while space.targets_done < len(targets):
        if search.work >= _WORK_PER_SLICE:
            return False
        target = targets[space.targets_done]
        if allow_fractions:
            nearest = nearest_whole(wholes, target)
            count = wholes.numbers_used[nearest] if wholes.values[nearest] == target else 0
        elif _search(search, space.hand, target, wants_nearest=False):
            count = search.best.numbers_used
        else:
            return False
        fewest[space.targets_done] = count
        space.targets_done += 1
    return True


@compiled
def _search(search: Search, hand: SortedHand, target: int, wants_nearest: bool) -> bool:
    """Start or go on with the search for a target. False if the slice ends first."""
    if search.goal_count == 0:
        start_search(search, hand, target, EXACT)
    while True:
        continue_search(search, hand, _WORK_PER_SLICE)
        if search.goal_count > 0:
            return False
        if search.best.numbers_used > 0 or not wants_nearest:
            return True
        start_search(search, hand, target, NEAR if search.radius == EXACT else max(target, MAX_SUM))


@compiled
def _start_hand(
    space: Workspace,
    numbers: Array[int],
    use_all: bool,
    allow_fractions: bool,
    positive_steps: bool,
) -> None:
    _check_numbers(numbers, allow_fractions)
    space.targets_done = space.search.goal_count = 0
    take_numbers(space.hand, numbers, use_all, positive_steps)
    if allow_fractions:
        list_wholes(space.wholes, space.tree, space.hand)
        space.search.work += space.tree.count
    else:
        space.search.work += _WORK_OF_A_TABLE * find_tables(space.hand)


# Callers refuse such input in their own words. These checks keep a bug from corrupting memory.
@compiled
def _check_numbers(numbers: Array[int], allow_fractions: bool) -> None:
    if not 1 <= len(numbers) <= (MAX_NUMBERS_WITH_FRACTIONS if allow_fractions else MAX_NUMBERS):
        raise ValueError("the count of numbers is outside the solver's limits")
    for index in range(len(numbers)):
        if (
            not 1
            <= numbers[index]
            <= (MAX_NUMBER_WITH_FRACTIONS if allow_fractions else MAX_NUMBER)
        ):
            raise ValueError("a number is outside the solver's limits")


@compiled
def _largest_target(targets: Array[int]) -> int:
    largest = 0
    for index in range(len(targets)):
        if not 1 <= targets[index] <= MAX_TARGET:
            raise ValueError("a target is outside the solver's limits")
        largest = max(largest, targets[index])
    return largest
