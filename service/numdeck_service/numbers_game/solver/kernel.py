"""The compiled entry points.

Each does one time slice of a job, a few milliseconds, and returns whether the job is finished, so
that Python can check the budget in between. A job that is dropped part-way harms nothing: tables
are never left half built, and the next job starts its own search.
"""

import numpy as np
from numpy.typing import NDArray

from .compiling import compiled, entry_point
from .effort import FINE_NUMBERS, ONE_CARD, STEP_BITS
from .encoding import encode_line
from .first_move import list_moves, try_next_move
from .gentle import gentlest
from .hand import FIVE
from .job import (
    WORK_OF_A_POSITION,
    WORK_PER_SLICE,
    Workspace,
    check_target,
    choose_search,
    count_work,
    find,
    largest_target,
    start_hand,
    take_hand,
)
from .ordering import in_order
from .ratio_tables import (
    COARSE,
    FINE,
    UNWEIGHED,
    build_small_tables,
    look_up,
    start_tables,
)
from .ratios import whole
from .reach import find_reach, numbers_needed, suits_reach
from .records import Array
from .retrace import retrace, retrace_ratio
from .subsets import SIZE, splits
from .weights import build_for_targets, weigh
from .writing import end_line, has_room, write_postfix, write_solution

_WORK_OF_A_REACH = 1_000
UNFINISHED = -1
TEXT, POSTFIX, ENCODED = range(3)
"""The forms of a solution: see writing.py and encoding.py."""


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
    space.output.lines.length = space.search.work = 0
    if is_first_slice:
        space.largest_target = largest_target(targets)
        space.wants_nearest = True
        start_hand(space, numbers, rules, len(targets))
        if is_gentle:
            start_tables(space.ratio_tables, space.hand, UNWEIGHED)
            build_small_tables(space.ratio_tables, space.hand)
    while space.targets_done < len(targets):
        if not has_room(space.output) or space.search.work >= WORK_PER_SLICE:
            return False
        target, start = targets[space.targets_done], space.output.lines.length
        if not find(space, target):
            return False
        if space.numbers_used:
            _write(space, is_gentle, form == POSTFIX)
        if form == ENCODED:
            encode_line(space.output, start, target, space.value, bands)
        else:
            end_line(space.output)
        space.targets_done += 1
    return True


@compiled
def _write(space: Workspace, is_gentle: bool, as_postfix: bool) -> None:
    """Write the solution that was found last."""
    tree, hand, tables = space.tree, space.hand, space.ratio_tables
    tree.count = 0
    if space.is_in_ratios:
        root = retrace_ratio(tree, tables, hand, space.found.subset, whole(space.value))
    else:
        root = retrace(tree, hand, space.search.best)
    root = in_order(space.runs, tree, root, hand.rules)
    if is_gentle:
        root = gentlest(space.gentlest, tables, hand, space.runs, tree, root)
    count_work(space)
    if as_postfix:
        write_postfix(space.output, tree, root)
    else:
        write_solution(space.output, tree, root)


@entry_point
def move_slice(
    memory: Array[Workspace],
    is_first_slice: bool,
    numbers: Array[int],
    target: int,
    rules: int,
    wants_move: bool,
) -> int:
    """The numbers that a position needs for a target: 0 if it cannot be made, or UNFINISHED.

    The output is the move that is wanted, if there is one, in postfix.
    """
    space = memory[0]
    space.output.lines.length = space.search.work = 0
    if is_first_slice:
        check_target(target)
        space.wants_nearest = wants_move
        take_hand(space, numbers, rules)
        # Results are seldom seen twice, so their tables would only push the cards' out of store.
        choose_search(space, space.hand.count <= FIVE, 1)
    if not space.targets_done:  # once the value is found, only the move is left
        if not find(space, target):
            return UNFINISHED
        space.targets_done = 1
        space.numbers_needed = space.numbers_used if space.value == target else 0
        if not wants_move or space.numbers_used < 2:
            return space.numbers_needed
        list_moves(space.moves, space.hand, space.value, space.numbers_used)
    while not try_next_move(space.moves, space.ratio_tables, space.hand, space.tree):
        count_work(space)
        space.search.work += WORK_OF_A_POSITION
        if space.search.work >= WORK_PER_SLICE:
            return UNFINISHED
    write_postfix(space.output, space.tree, space.tree.count - 1)
    return space.numbers_needed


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
        space.largest_target = largest_target(targets)
        space.wants_nearest, space.hands_done = False, 0
    is_new_hand = is_first_slice
    while space.hands_done < len(hands):
        if is_new_hand:
            start_hand(space, hands[space.hands_done], rules, len(targets))
        if not _count_hand(space, targets, fewest[space.hands_done]):
            return False
        space.hands_done += 1
        is_new_hand = True
    return True


@compiled
def _count_hand(space: Workspace, targets: Array[int], fewest: Array[int]) -> bool:
    search = space.search
    if search.work >= WORK_PER_SLICE:
        return False
    if not space.is_in_ratios and suits_reach(space.hand, len(targets), space.largest_target):
        find_reach(space.reach, space.hand, space.largest_target)
        for index in range(len(targets)):
            fewest[index] = numbers_needed(space.reach, targets[index])
        search.work += _WORK_OF_A_REACH
        return True
    while space.targets_done < len(targets):
        target = targets[space.targets_done]
        if search.work >= WORK_PER_SLICE or not find(space, target):
            return False
        fewest[space.targets_done] = space.numbers_used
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
    hand, tables, is_coarse = space.hand, space.ratio_tables, most_numbers > FINE_NUMBERS
    if is_first_slice:
        space.largest_target = largest_target(targets)
        take_hand(space, numbers, rules)
        start_tables(tables, hand, COARSE if is_coarse else FINE)
        build_small_tables(tables, hand)
        build_for_targets(tables, hand, targets)
        space.choices_done = space.splits_done = 0
    tables.work = 0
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
    tables = space.ratio_tables
    # Each step that a shorter solution does without counts as certain.
    shift = STEP_BITS * (most_numbers - SIZE[subset])
    first, end = splits(subset)
    while space.targets_done < len(targets):
        if tables.work >= WORK_PER_SLICE:
            return False
        index, split = space.targets_done, first + space.splits_done
        target = whole(targets[index])
        if SIZE[subset] <= tables.table_numbers:
            weight, split = look_up(tables, subset, target), end
        else:
            weight, split = weigh(tables, space.hand, subset, target, split, split + 1), split + 1
        totals[index] += weight << shift
        if tables.weighing == FINE:
            totals[index] = min(totals[index], ONE_CARD)
        space.targets_done += split == end
        space.splits_done = split - first if split < end else 0
    return True
