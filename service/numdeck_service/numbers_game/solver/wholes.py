"""Every positive whole value that a position makes, which proves the nearest to any target.

The values of the tables are grown forward, a part at a time, until no number is left.
"""

from typing import Annotated

from .bounds import MAX_ANSWER, MAX_FAR_ANSWER
from .compiling import compiled, inlined, recursive
from .hand import SortedHand, everything, largest_answer
from .ratio_tables import RatioTables, build_small_tables, entries_of, is_step, results_of
from .ratios import NO_RATIO, Ratio
from .records import Array, Record
from .rules import FRACTIONS, USE_ALL
from .subsets import SIZE, is_repeat

_NONE = MAX_FAR_ANSWER + 1


class Wholes(Record):
    """The whole values of one position, as far as they have been listed."""

    are_wanted: bool  # the listing has begun, or is to begin with the next search
    subsets_done: int
    highest: int  # of those that have a bit
    lowest_far: int  # past MAX_ANSWER, only the lowest value can be an answer
    bits: Annotated[Array[int], MAX_ANSWER // 64 + 1]


@inlined
def forget_wholes(wholes: Wholes, are_wanted: bool) -> None:
    wholes.are_wanted, wholes.subsets_done = are_wanted, 0


@compiled
def list_wholes(wholes: Wholes, tables: RatioTables, hand: SortedHand, work_limit: int) -> bool:
    """Start or go on with the list. False if the work limit is passed first."""
    if wholes.subsets_done == 0:
        for word in range((wholes.highest >> 6) + 1):
            wholes.bits[word] = 0
        wholes.are_wanted, wholes.highest, wholes.lowest_far = True, 0, _NONE
        build_small_tables(tables, hand)
    while wholes.subsets_done < everything(hand):
        wholes.subsets_done = subset = wholes.subsets_done + 1
        if SIZE[subset] <= tables.table_numbers and not is_repeat(hand.repeats, subset, ~subset):
            for entry in entries_of(tables, subset):
                _grow(wholes, tables, hand, subset, (entry.numerator, entry.denominator))
            if tables.work >= work_limit:
                return False
    if wholes.lowest_far > largest_answer(hand):
        wholes.lowest_far = _NONE
    return True


@recursive
def _grow(wholes: Wholes, tables: RatioTables, hand: SortedHand, subset: int, value: Ratio) -> None:
    """List a subset's value, and all that it makes with each further part that is no larger."""
    unused = everything(hand) ^ subset
    if not (unused and hand.rules & USE_ALL):
        _add(wholes, value)
    part = unused
    while part:
        is_new = SIZE[subset | part] > tables.table_numbers and SIZE[part] <= SIZE[subset]
        if is_new and not is_repeat(hand.repeats, part, unused ^ part):
            # The last step must give a whole number, which is quicker to rule out.
            rules = hand.rules & ~FRACTIONS if part == unused else hand.rules
            entries = entries_of(tables, part)
            tables.work += len(entries)
            for entry in entries:
                known = entry.numerator, entry.denominator
                for operation, result in enumerate(results_of(rules, known, value)):
                    if result == NO_RATIO or not is_step(rules, operation, part, known, value):
                        continue
                    if part == unused:
                        _add(wholes, result)
                    else:
                        _grow(wholes, tables, hand, subset | part, result)
        part = (part - 1) & unused


@inlined
def _add(wholes: Wholes, value: Ratio) -> None:
    number, denominator = value
    if denominator != 1 or number < 1:
        return
    if number > MAX_ANSWER:
        wholes.lowest_far = min(wholes.lowest_far, number)
    else:
        wholes.bits[number >> 6] |= 1 << (number & 63)
        wholes.highest = max(wholes.highest, number)


@inlined
def is_made(wholes: Wholes, value: int) -> bool:
    if value > MAX_ANSWER:
        return value == wholes.lowest_far != _NONE
    return wholes.bits[value >> 6] >> (value & 63) & 1 != 0


@compiled
def distance_to_nearest(wholes: Wholes, target: int) -> int:
    """How far the nearest value is. If there is none, nothing is made at that distance either."""
    below, above = min(target, wholes.highest), target
    while below > 0 and not is_made(wholes, below):
        below -= 1 if wholes.bits[below >> 6] else (below & 63) + 1
    while above <= wholes.highest and not is_made(wholes, above):
        above += 1 if wholes.bits[above >> 6] else 64 - (above & 63)
    if above > wholes.highest:
        above = wholes.lowest_far
    return min(target - below, above - target) if below > 0 else above - target
