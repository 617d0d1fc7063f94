"""The search in any position: with fractions, zeros, negatives or numbers far larger than a card.

It works backward from a value. A subset is split every way in two, and each value of the smaller
side, with each operation, leaves one value that the other side must make.
"""

from .compiling import compiled, inlined, recursive
from .hand import SortedHand
from .ratio_tables import (
    RatioTables,
    build_table,
    entries_of,
    has_table,
    is_step,
    look_up,
    may_reach,
    sought_values,
)
from .ratios import NO_RATIO, Ratio, whole
from .records import Record
from .search import EXACT, NEAR
from .subsets import PARTS, SIZE, is_repeat, splits
from .tables import TABLE_NUMBERS
from .wholes import Wholes, distance_to_nearest, is_made, list_wholes

# By its size, how often a subset is searched before a table would have been cheaper.
_SEARCHES_WORTH_A_TABLE = (0, 0, 0, 1, 12)


class Found(Record):
    """The best value for a target."""

    value: int
    subset: int  # that makes it, or 0 if nothing was found


@compiled
def search_ratios(
    found: Found,
    tables: RatioTables,
    wholes: Wholes,
    hand: SortedHand,
    target: int,
    wants_nearest: bool,
    work_limit: int,
) -> bool:
    """Start or go on with the search for a target. False if the work limit is passed first."""
    found.subset, distance = 0, 0
    radius = 0 if wholes.are_wanted else NEAR if wants_nearest else EXACT
    while distance < radius and not found.subset:
        _try_distance(found, tables, wholes, hand, target, distance)
        distance += 1
    if found.subset or not (wants_nearest or wholes.are_wanted):
        return True
    if not list_wholes(wholes, tables, hand, work_limit):
        return False
    distance = distance_to_nearest(wholes, target) if wants_nearest else distance
    _try_distance(found, tables, wholes, hand, target, distance)
    return True


@compiled
def _try_distance(
    found: Found, tables: RatioTables, wholes: Wholes, hand: SortedHand, target: int, distance: int
) -> None:
    """Try the values this far from the target. Of two, the simpler wins, and then the lower."""
    for value in range(target - distance, target + distance + 1, max(2 * distance, 1)):
        if value < 1 or (wholes.are_wanted and not is_made(wholes, value)):
            continue
        for subset in hand.choices[: hand.choice_count]:
            if found.subset and SIZE[subset] >= SIZE[found.subset]:
                break
            if makes(tables, hand, subset, whole(value)):
                found.value, found.subset = value, subset


@inlined
def makes(tables: RatioTables, hand: SortedHand, subset: int, value: Ratio) -> bool:
    """Whether exactly these numbers make a value."""
    if not may_reach(tables, subset, value):
        return False
    if has_table(tables, subset):
        return look_up(tables, subset, value) != 0
    return last_ratio_step(tables, hand, subset, value)[0] != 0


@recursive
def last_ratio_step(
    tables: RatioTables, hand: SortedHand, subset: int, value: Ratio
) -> tuple[int, int, Ratio, Ratio]:
    """The first part, operation, known and sought value that make a value. No part is 0.

    Tables only say whether a value is made, so which are built cannot change the result.
    """
    rules = hand.rules
    for split in range(*splits(subset)):
        part = PARTS[split]
        rest = subset ^ part
        if is_repeat(hand.repeats, part, rest):
            continue
        if not has_table(tables, part):
            build_table(tables, hand, part)
        entries = entries_of(tables, part)
        tables.work += len(entries)
        for entry in entries:
            known = entry.numerator, entry.denominator
            for operation, sought in enumerate(sought_values(rules, rest, known, value)):
                if not (
                    may_reach(tables, rest, sought)
                    and is_step(rules, operation, part, known, sought)
                ):
                    continue
                if has_table(tables, rest) or _builds_table(tables, hand, rest):
                    if look_up(tables, rest, sought):
                        return part, operation, known, sought
                elif last_ratio_step(tables, hand, rest, sought)[0]:
                    return part, operation, known, sought
    return 0, 0, NO_RATIO, NO_RATIO


@compiled
def _builds_table(tables: RatioTables, hand: SortedHand, subset: int) -> bool:
    """Build a small subset's table, if the subset has been searched often enough."""
    table, size = tables.of[subset], SIZE[subset]
    table.times_missed += 1
    if size > TABLE_NUMBERS or table.times_missed <= _SEARCHES_WORTH_A_TABLE[size]:
        return False
    build_table(tables, hand, subset)
    return True
