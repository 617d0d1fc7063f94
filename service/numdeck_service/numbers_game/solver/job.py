"""The memory that a job works in, and what all jobs share: taking a hand and finding a value."""

from .bounds import MAX_NUMBERS, MAX_NUMBERS_WITH_FRACTIONS, MAX_SUM, MAX_TARGET
from .compiling import compiled, inlined
from .first_move import Moves
from .gentle import Gentlest
from .hand import SortedHand, count_of, find_tables, largest_answer, take_numbers
from .ordering import Runs
from .ratio_search import Found, search_ratios
from .ratio_tables import (
    UNWEIGHED,
    RatioTables,
    start_tables,
)
from .reach import Reach
from .records import Array, Record
from .rules import FRACTIONS, POSITION
from .search import EXACT, NEAR, Search, continue_search, start_search
from .subsets import SIZE
from .tree import Tree
from .wholes import Wholes, forget_wholes
from .writing import Output

# Values tried in one slice. Each takes between 3 and 60 ns.
WORK_PER_SLICE = 100_000
WORK_OF_A_POSITION = 100
_WORK_OF_A_TABLE = 300
# From so many targets on, it is quicker to list all the whole values of a position first.
_MANY_TARGETS = 100


class Workspace(Record):
    """All that one thread needs. Only the tables in `hand.store` outlive a job."""

    largest_target: int
    hands_done: int
    targets_done: int
    choices_done: int
    splits_done: int
    wants_nearest: bool  # where a target cannot be made
    is_in_ratios: bool  # the search is that of any position, and not that of whole numbers
    value: int  # the best for the last target
    numbers_used: int  # by that value, or 0 if there is none
    numbers_needed: int  # for the target of a move
    hand: SortedHand
    search: Search
    reach: Reach
    ratio_tables: RatioTables
    found: Found
    wholes: Wholes
    moves: Moves
    gentlest: Gentlest
    tree: Tree
    runs: Runs
    output: Output


@compiled
def find(space: Workspace, target: int) -> bool:
    """Start or go on with finding a target's best value. False if the slice ends first."""
    hand, found, best = space.hand, space.found, space.search.best
    wants_nearest = space.wants_nearest
    if space.is_in_ratios:
        tables, wholes = space.ratio_tables, space.wholes
        is_done = search_ratios(found, tables, wholes, hand, target, wants_nearest, WORK_PER_SLICE)
        value, space.numbers_used = found.value, SIZE[found.subset]
        count_work(space)
    else:
        is_done = _search(space.search, hand, target, wants_nearest)
        value, space.numbers_used = best.value, best.numbers_used
    space.value = value if space.numbers_used else 0
    return is_done


@inlined
def count_work(space: Workspace) -> None:
    space.search.work += space.ratio_tables.work
    space.ratio_tables.work = 0


@compiled
def _search(search: Search, hand: SortedHand, target: int, wants_nearest: bool) -> bool:
    """Start or go on with the search for a target. False if the slice ends first."""
    if search.goal_count == 0:
        start_search(search, hand, target, EXACT)
    while True:
        continue_search(search, hand, WORK_PER_SLICE)
        if search.goal_count > 0:
            return False
        if search.best.numbers_used > 0 or not wants_nearest:
            return True
        farthest = largest_answer(hand) - target + 1
        if search.radius == farthest:
            return True
        usual = max(target, MAX_SUM)
        radius = NEAR if search.radius == EXACT else usual if search.radius == NEAR else farthest
        start_search(search, hand, target, radius)


@inlined
def start_hand(space: Workspace, numbers: Array[int], rules: int, target_count: int) -> None:
    take_hand(space, numbers, rules)
    choose_search(space, False, target_count)


@compiled
def choose_search(space: Workspace, prefers_ratios: bool, target_count: int) -> None:
    """Get ready the search in whole numbers, or else the one that takes any position."""
    hand = space.hand
    space.is_in_ratios = prefers_ratios or hand.rules & FRACTIONS != 0 or not hand.has_only_cards
    if space.is_in_ratios:
        start_tables(space.ratio_tables, hand, UNWEIGHED)
        forget_wholes(space.wholes, target_count >= _MANY_TARGETS)
        space.search.work += WORK_OF_A_POSITION
    else:
        space.search.work += _WORK_OF_A_TABLE * find_tables(hand)


# Callers refuse bad input in their own words. These checks keep a bug from corrupting memory.
@compiled
def take_hand(space: Workspace, numbers: Array[int], rules: int) -> None:
    hand, most = space.hand, MAX_NUMBERS_WITH_FRACTIONS if rules & FRACTIONS else MAX_NUMBERS
    if not 1 <= count_of(numbers, rules) <= most:
        raise ValueError("the count of numbers is outside the solver's limits")
    space.targets_done = space.search.goal_count = space.ratio_tables.work = 0
    take_numbers(hand, numbers, rules)
    if not (hand.has_only_cards or (rules & POSITION and hand.count < MAX_NUMBERS)):
        raise ValueError("a number is outside the solver's limits")


@compiled
def largest_target(targets: Array[int]) -> int:
    largest = 0
    for index in range(len(targets)):
        check_target(targets[index])
        largest = max(largest, targets[index])
    return largest


@inlined
def check_target(target: int) -> None:
    if not 1 <= target <= MAX_TARGET:
        raise ValueError("a target is outside the solver's limits")
