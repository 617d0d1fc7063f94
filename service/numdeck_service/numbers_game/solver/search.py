"""The search for one target in whole numbers, backward from the target.

A goal asks a subset for a value in a window. A small subset answers from its table. A larger one
is split every way in two; each value of the smaller side, with each operation, sets the other side
a goal of its own. Subsets are asked smallest first, so the first answer is the simplest.

The first pass asks for the target alone. If that fails, the next asks for a value close by, and
the last for any value at all; their windows close in with each find. Goals wait on a stack, not in
nested calls, so that the search can stop after any of them and go on later.
"""

from typing import Annotated

from .arithmetic import INEXACT, OPERATION_COUNT, Window, backward, forward
from .bits import SMALL, may_meet
from .bounds import MAX_NUMBERS
from .compiling import compiled, inlined, recursive
from .hand import FIVE, SortedHand, five_of, table_of
from .last_step import NOT_MADE, kind_of_step, last_step
from .records import Array, Record
from .rules import ADDS, DIVIDES, MULTIPLIES, NEGATES, SUBTRACTS, allows
from .subsets import PARTS, SIZE, is_repeat, splits
from .tables import NO_VALUE, TABLE_NUMBERS, lowest_value, may_complete, may_hold, values_of

EXACT, NEAR = 1, 3  # radii, which a distance must be below
NO_PARENT = -1
# Eight numbers set at most 6 * (8 + 28 * 4 + 56 * 48) goals, seven 546 and six 36; 93 start it.
_MAX_GOALS = 18_000


class Goal(Record):
    """A subset whose value, joined to `known` by `operation`, is to meet the parent goal."""

    subset: int
    parent: int
    operation: int
    known: int
    splits_done: int


class Best(Record):
    """The best value so far, and the goals that led to it, from a table's value up to the hand."""

    value: int
    distance: int
    numbers_used: int  # 0 until something is found
    table_value: int
    path_length: int
    path: Annotated[Array[Goal], MAX_NUMBERS]


class Search(Record):
    """The state of the search for one target, which lasts from one time slice to the next."""

    target: int
    radius: int  # this pass looks for values nearer than this to the target
    best: Best
    work: int  # values tried in this time slice
    goal_count: int
    goals: Annotated[Array[Goal], _MAX_GOALS]


@compiled
def start_search(search: Search, hand: SortedHand, target: int, radius: int) -> None:
    """Begin a pass: ask the small subsets at once, and stack the others as goals."""
    search.target = target
    search.radius = search.best.distance = radius
    search.best.numbers_used = search.goal_count = 0
    search.work += hand.choice_count
    low, high = _wanted(search, 1)
    for subset in hand.choices[: hand.table_choice_count]:
        if may_hold(table_of(hand, subset), low, high):
            _draft_goal(search, subset, NO_PARENT, 0, 0)
            _ask_table(search, hand, low, high)
            low, high = _wanted(search, SIZE[subset])
            if low > high:
                return
    for later in range(hand.choice_count - 1, hand.table_choice_count - 1, -1):
        if _may_make(hand, hand.choices[later], low, high):
            _draft_goal(search, hand.choices[later], NO_PARENT, 0, 0)
            search.goal_count += 1


@compiled
def continue_search(search: Search, hand: SortedHand, work_limit: int) -> None:
    """Work through the goals until none is left or the work limit is passed."""
    while search.goal_count > 0 and search.work < work_limit:
        index = search.goal_count - 1
        _split(search, hand, index)
        if search.best.distance == 0:
            search.goal_count = 0
        elif search.goal_count - 1 == index:  # it has set no new goals, so it is done with
            search.goal_count = index


@inlined
def _wanted(search: Search, size: int) -> Window:
    """The values that would beat the best so far, if made with this many numbers."""
    best, target = search.best, search.target
    lower_wins_tie = size == best.numbers_used and best.value > target
    low, high = target - best.distance + 1 - lower_wins_tie, target + best.distance - 1
    if search.radius > EXACT and high == target:  # an earlier pass has ruled the target out
        high -= 1
    return max(low, 1), high


@recursive
def _window(search: Search, hand: SortedHand, index: int) -> Window:
    """What a goal asks for now, which narrows whenever the best improves."""
    goal = search.goals[index]
    if goal.parent == NO_PARENT:
        low, high = _wanted(search, SIZE[goal.subset])
    else:
        low, high = _window(search, hand, goal.parent)
        if low <= high:
            low, high = backward(goal.operation, goal.known, low, high)
    return max(low, hand.least), min(high, hand.subsets[goal.subset].ceiling)


@inlined
def _draft_goal(search: Search, subset: int, parent: int, operation: int, known: int) -> None:
    """Write a goal just above the stack, to be asked at once or else counted in."""
    goal = search.goals[search.goal_count]
    goal.subset = subset
    goal.parent = parent
    goal.operation = operation
    goal.known = known
    goal.splits_done = 0


@inlined
def _may_make(hand: SortedHand, subset: int, low: int, high: int) -> bool:
    """False only if a subset too large for a table makes nothing in the window."""
    if low > min(high, hand.subsets[subset].ceiling):
        return False
    return SIZE[subset] > FIVE or high >= SMALL or may_meet(five_of(hand, subset), low, high)


@compiled
def _split(search: Search, hand: SortedHand, index: int) -> None:
    """Go through a goal's splits, to the end or until one sets a goal that looks sure to be met."""
    goal = search.goals[index]
    first, end = splits(goal.subset)
    if hand.operations in (ADDS, ADDS | SUBTRACTS, MULTIPLIES, MULTIPLIES | DIVIDES):
        end = first + SIZE[goal.subset]  # all is one run, which can end with a card
    low, high = _window(search, hand, index)
    looks_sure = False
    for split in range(first + goal.splits_done, end):
        if low > high or looks_sure:
            return
        goal.splits_done += 1
        part = PARTS[split]
        rest = goal.subset ^ part
        if is_repeat(hand.repeats, part, rest):
            continue
        knowns = values_of(hand.store, table_of(hand, part))
        search.work += len(knowns)
        if SIZE[rest] > TABLE_NUMBERS:
            for known in knowns:
                looks_sure |= _set_goals(search, hand, index, rest, known, low, high)
            continue
        table = table_of(hand, rest)
        for known in knowns:
            is_worth_trying = low < high or (low == high and may_complete(table, known, low))
            if is_worth_trying and _try_steps(search, hand, index, rest, known, low, high):
                low, high = _window(search, hand, index)
                if low > high:
                    return


@compiled
def _set_goals(
    search: Search, hand: SortedHand, parent: int, rest: int, known: int, low: int, high: int
) -> bool:
    """Set the rest a goal for each operation. True if a five suggests that one will be met."""
    looks_sure = False
    # The last goal stacked is the first tried, and sums read more easily than quotients.
    for operation in range(OPERATION_COUNT - 1, -1, -1):
        if not allows(hand.operations, operation):
            continue
        lowest, highest = backward(operation, known, low, high)
        if _may_make(hand, rest, max(lowest, hand.least), highest):
            _draft_goal(search, rest, parent, operation, known)
            search.goal_count += 1
            looks_sure |= SIZE[rest] == FIVE and highest < SMALL
    return looks_sure


@compiled
def _try_steps(
    search: Search, hand: SortedHand, parent: int, rest: int, known: int, low: int, high: int
) -> bool:
    """Join a known value to a table's by each operation. True if the best has improved."""
    table = table_of(hand, rest)
    improved = False
    for operation in range(OPERATION_COUNT):
        if not allows(hand.operations, operation):
            continue
        lowest, highest = backward(operation, known, low, high)
        if may_hold(table, max(lowest, 0), highest):
            _draft_goal(search, rest, parent, operation, known)
            improved |= _ask_table(search, hand, max(lowest, 0), highest)
            if search.best.distance == 0:
                break
    return improved


@compiled
def _ask_table(search: Search, hand: SortedHand, low: int, high: int) -> bool:
    """Offer the drafted goal its table's values in a window. True if the best has improved."""
    table = table_of(hand, search.goals[search.goal_count].subset)
    improved = False
    while low <= high:
        value = lowest_value(hand.store, table, low, high)
        if value == NO_VALUE:
            break
        improved |= _offer(search, hand, value)
        search.work += 1
        low = value + 1
    return improved


@compiled
def _offer(search: Search, hand: SortedHand, table_value: int) -> bool:
    """Carry a value from the drafted goal up to the hand, and keep the result if it is the best."""
    goal, value = search.goals[search.goal_count], table_value
    while goal.parent != NO_PARENT:
        value = forward(goal.operation, goal.known, value)
        if value == INEXACT:
            return False
        goal = search.goals[goal.parent]
    low, high = _wanted(search, SIZE[goal.subset])
    if not low <= value <= high:
        return False
    if hand.rules & NEGATES and _kind_of_draft(search, hand, table_value) == NOT_MADE:
        return False
    best = search.best
    best.value = value
    best.distance = abs(value - search.target)
    best.numbers_used = SIZE[goal.subset]
    best.table_value = table_value
    best.path_length = 0
    index = search.goal_count
    while index != NO_PARENT:
        best.path[best.path_length] = search.goals[index]
        best.path_length += 1
        index = search.goals[index].parent
    return True


@compiled
def _kind_of_draft(search: Search, hand: SortedHand, table_value: int) -> int:
    """Whether a value's way from the drafted goal up to the hand can do without +."""
    goal = search.goals[search.goal_count]
    kind = last_step(hand, goal.subset, table_value)[0]
    while goal.parent != NO_PARENT:
        parent = search.goals[goal.parent]
        kind_of_known = last_step(hand, parent.subset ^ goal.subset, goal.known)[0]
        kind, goal = kind_of_step(goal.operation, kind_of_known, kind), parent
    return kind
