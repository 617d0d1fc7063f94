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
from .effort import FINE_NUMBERS, ONE_CARD, STEP_BITS
from .encoding import encode_line
from .gentle import Gentlest, gentlest
from .hand import SortedHand, find_tables, largest_answer, take_numbers
from .ordering import Runs, in_order, without_adding
from .rationals import Wholes, list_wholes, nearest_whole
from .reach import Reach, find_reach, numbers_needed, suits_reach
from .records import Array, Record
from .retrace import retrace
from .rules import FRACTIONS, NEGATES
from .search import EXACT, NEAR, Search, continue_search, start_search
from .subsets import SIZE, splits
from .tree import Tree
from .weights import Weights, build_for_targets, build_weights, look_up, weigh
from .writing import Output, end_line, has_room, write_postfix, write_solution

# Values tried in one slice. Each takes between 3 and 60 ns.
_WORK_PER_SLICE = 100_000
_WORK_OF_A_TABLE = 300
_WORK_OF_A_REACH = 1_000
_NO_SOLUTION = -1
TEXT, POSTFIX, ENCODED = range(3)
"""The forms of a solution: see writing.py and encoding.py."""


class Workspace(Record):
    """All that one thread needs. Only the tables in `hand.store` outlive a job."""

    largest_target: int
    hands_done: int
    targets_done: int
    choices_done: int
    splits_done: int
    hand: SortedHand
    search: Search
    reach: Reach
    wholes: Wholes
    weights: Weights
    gentlest: Gentlest
    tree: Tree
    runs: Runs
    output: Output


@entry_point
def solve_slice(
    memory: Array[Workspace],
    is_first_slice: bool,
    numbers: Array[int],
    targets: Array[int],
    rules: int,
    is_gentle: bool,
    form: int,
    bands: Array[int],
) -> bool:
    """Replace the output with the next targets' solutions. Only ENCODED ones need the bands."""
    space = memory[0]
    search, wholes = space.search, space.wholes
    space.output.lines.length = search.work = 0
    if is_first_slice:
        space.largest_target = _largest_target(targets)
        _start_hand(space, numbers, rules)
        if is_gentle:
            build_weights(space.weights, space.hand, False)
    while space.targets_done < len(targets):
        if not has_room(space.output) or search.work >= _WORK_PER_SLICE:
            return False
        target, root = targets[space.targets_done], _NO_SOLUTION
        if rules & FRACTIONS:
            if wholes.count > 0:
                root = wholes.nodes[nearest_whole(wholes, target)]
        elif not _search(search, space.hand, target, wants_nearest=True):
            return False
        elif search.best.numbers_used > 0:
            root = retrace(space.tree, space.hand, search.best)
        start, value = space.output.lines.length, 0
        if root != _NO_SOLUTION:
            value = _write(space, root, is_gentle, form == POSTFIX)
        if form == ENCODED:
            encode_line(space.output, start, target, value, bands)
        else:
            end_line(space.output)
        space.targets_done += 1
    return True


@compiled
def _write(space: Workspace, root: int, is_gentle: bool, as_postfix: bool) -> int:
    """Write a solution, and give its value."""
    tree, hand, node_count = space.tree, space.hand, space.tree.count
    if hand.rules & NEGATES:
        root = without_adding(tree, root)
    root = in_order(space.runs, tree, root, hand.rules)
    if is_gentle:
        root = gentlest(space.gentlest, space.weights, hand, space.runs, tree, root)
        space.search.work += space.weights.work
    if as_postfix:
        write_postfix(space.output, tree, root)
    else:
        write_solution(space.output, tree, root)
    tree.count = node_count
    return tree.nodes[root].numerator


@entry_point
def count_slice(
    memory: Array[Workspace],
    is_first_slice: bool,
    hands: NDArray[np.int64],
    targets: Array[int],
    rules: int,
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
            _start_hand(space, hands[space.hands_done], rules)
        if not _count_hand(space, targets, fewest[space.hands_done]):
            return False
        space.hands_done += 1
        is_new_hand = True
    return True


@compiled
def _count_hand(space: Workspace, targets: Array[int], fewest: Array[int]) -> bool:
    search, wholes, has_fractions = space.search, space.wholes, space.hand.rules & FRACTIONS != 0
    if search.work >= _WORK_PER_SLICE:
        return False
    if not has_fractions and suits_reach(space.hand, len(targets), space.largest_target):
        find_reach(space.reach, space.hand, space.largest_target)
        for index in range(len(targets)):
            fewest[index] = numbers_needed(space.reach, targets[index])
        search.work += _WORK_OF_A_REACH
        return True
    while space.targets_done < len(targets):
        if search.work >= _WORK_PER_SLICE:
            return False
        target = targets[space.targets_done]
        if has_fractions:
            nearest = nearest_whole(wholes, target)
            is_made = wholes.count > 0 and wholes.values[nearest] == target
            count = wholes.numbers_used[nearest] if is_made else 0
        elif _search(search, space.hand, target, wants_nearest=False):
            count = search.best.numbers_used
        else:
            return False
        fewest[space.targets_done] = count
        space.targets_done += 1
    return True


@entry_point
def weigh_slice(
    memory: Array[Workspace],
    is_first_slice: bool,
    numbers: Array[int],
    targets: Array[int],
    rules: int,
    most_numbers: int,
    totals: Array[int],
) -> bool:
    """Add to each target's total the weights of more of its solutions.

    They are those of up to six numbers, or else those of exactly `most_numbers`.
    """
    space = memory[0]
    hand, weights, is_coarse = space.hand, space.weights, most_numbers > FINE_NUMBERS
    if is_first_slice:
        space.largest_target = _largest_target(targets)
        _take_hand(space, numbers, rules)
        build_weights(weights, hand, is_coarse)
        build_for_targets(weights, hand, targets)
        space.choices_done = space.splits_done = 0
    weights.work = 0
    while space.choices_done < hand.choice_count:
        subset = hand.choices[space.choices_done]
        is_wanted = SIZE[subset] == most_numbers if is_coarse else SIZE[subset] <= most_numbers
        if is_wanted and not _weigh_subset(space, subset, targets, most_numbers, totals):
            return False
        space.choices_done, space.targets_done = space.choices_done + 1, 0
    return True


@compiled
def _weigh_subset(
    space: Workspace, subset: int, targets: Array[int], most_numbers: int, totals: Array[int]
) -> bool:
    weights = space.weights
    # Each step that a shorter solution does without counts as certain.
    shift = STEP_BITS * (most_numbers - SIZE[subset])
    first, end = splits(subset)
    while space.targets_done < len(targets):
        if weights.work >= _WORK_PER_SLICE:
            return False
        index, split = space.targets_done, first + space.splits_done
        target = targets[index], int(np.int64(1))  # see `recursive` on constants
        if SIZE[subset] <= weights.table_numbers:
            weight, split = look_up(weights, subset, target), end
        else:
            weight, split = weigh(weights, space.hand, subset, target, split, split + 1), split + 1
        totals[index] += weight << shift
        if not weights.is_coarse:
            totals[index] = min(totals[index], ONE_CARD)
        space.targets_done += split == end
        space.splits_done = split - first if split < end else 0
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
        farthest = largest_answer(hand) - target + 1
        if search.best.numbers_used > 0 or not wants_nearest or search.radius == farthest:
            return True
        usual = max(target, MAX_SUM)
        radius = NEAR if search.radius == EXACT else usual if search.radius == NEAR else farthest
        start_search(search, hand, target, radius)


@compiled
def _start_hand(space: Workspace, numbers: Array[int], rules: int) -> None:
    _take_hand(space, numbers, rules)
    if rules & FRACTIONS:
        list_wholes(space.wholes, space.tree, space.hand)
        space.search.work += space.tree.count
    else:
        space.search.work += _WORK_OF_A_TABLE * find_tables(space.hand)


@compiled
def _take_hand(space: Workspace, numbers: Array[int], rules: int) -> None:
    _check_numbers(numbers, rules & FRACTIONS != 0)
    space.targets_done = space.search.goal_count = 0
    take_numbers(space.hand, numbers, rules)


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
