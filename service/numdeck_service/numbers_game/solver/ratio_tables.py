"""What the small subsets of a position make, as hash tables of exact fractions.

They serve the search in any position, the gentle search and the rating of effort. Nothing here is
regrouped, so each value can carry the weight of all the expressions that make it.
"""

import math
from typing import Annotated

import numpy as np

from .arithmetic import INTO, TAKEN_FROM, TIMES, left_and_right
from .compiling import compiled, inlined, recursive
from .effort import step_effort, step_weight
from .hand import FIVE, SortedHand, everything, number_at
from .ratios import ADD, DIVIDE, MULTIPLY, NO_RATIO, OPERATOR_OF, SUBTRACT, Ratio, calculate
from .records import Array, Record
from .rules import FRACTIONS, NEGATES, POSITIVE, allows
from .subsets import PARTS, SIZE, SUBSETS, splits
from .tables import GOLDEN_RATIO, TABLE_NUMBERS

UNWEIGHED, FINE, COARSE = range(3)
"""How a table's values are weighed: see effort.py."""

MOST_TARGETS = 1_000
# Two numbers have 6 expressions that differ, three 68, four 1,170 and five 27,142.
_ENTRIES = 6 + 15 * 6 + 20 * 68 + 15 * 1_170 + 6 * 27_142 + MOST_TARGETS  # eight need fewer
_SLOTS_BY_SIZE = (0, 2, 32, 256, 2_048, 32_768, 2_048)  # six numbers keep only the targets
_SLOTS = 6 * 2 + 15 * 32 + 20 * 256 + 15 * 2_048 + 6 * 32_768 + 2_048
_ROUNDED_UP = 1 + 2**-40  # more than a product of floats can lose


class Entry(Record):
    """A value, and the weight of the expressions that make it."""

    numerator: int
    denominator: int
    weight: int


class RatioTable(Record):
    """What one subset makes: `entries[start:end]`."""

    start: int
    end: int
    first_slot: int
    slot_mask: int  # 0 until the table is built
    ceiling: float  # the subset makes nothing further from zero
    times_missed: int  # how often the search has had to do without it


class RatioTables(Record):
    """The tables of one position."""

    table_numbers: int  # all subsets of up to so many numbers have tables
    weighing: int
    work: int  # known values tried
    entry_count: int
    slot_count: int
    of: Annotated[Array[RatioTable], SUBSETS]
    entries: Annotated[Array[Entry], _ENTRIES]
    slots: Annotated[Array[Annotated[int, np.uint16]], _SLOTS]  # 1 for a table's first entry


@compiled
def start_tables(tables: RatioTables, hand: SortedHand, weighing: int) -> None:
    """Forget the last position. Only single numbers have tables at first."""
    tables.table_numbers, tables.weighing = 1, weighing
    tables.entry_count = tables.slot_count = tables.work = 0
    tables.of[0].ceiling = math.inf if hand.rules & FRACTIONS else 1.0
    for index in range(hand.count):
        factor = max(abs(hand.numbers[index]), 2) * _ROUNDED_UP
        for earlier in range(1 << index):
            table = tables.of[earlier | 1 << index]
            table.ceiling = tables.of[earlier].ceiling * factor
            table.slot_mask = table.times_missed = 0
        add_entry(tables, open_table(tables, 1 << index), number_at(hand, index), 1)


@compiled
def build_small_tables(tables: RatioTables, hand: SortedHand) -> None:
    """Build the tables of every part of the hand with up to four numbers."""
    tables.table_numbers = min(max(hand.count - 1, 1), TABLE_NUMBERS)
    for subset in range(1, everything(hand) + 1):
        if SIZE[subset] <= tables.table_numbers and not has_table(tables, subset):
            build_table(tables, hand, subset)


@recursive
def build_table(tables: RatioTables, hand: SortedHand, subset: int) -> None:
    """Build a subset's table, after any that its parts lack."""
    for index in range(hand.count):
        if subset >> index & 1 and not has_table(tables, subset ^ 1 << index):
            build_table(tables, hand, subset ^ 1 << index)
    open_table(tables, subset)
    fill_table(tables, hand, subset)


@inlined
def has_table(tables: RatioTables, subset: int) -> bool:
    return tables.of[subset].slot_mask != 0


@inlined
def entries_of(tables: RatioTables, subset: int) -> Array[Entry]:
    return tables.entries[tables.of[subset].start : tables.of[subset].end]


@inlined
def look_up(tables: RatioTables, subset: int, value: Ratio) -> int:
    """The weight of a value in a subset's table, or 0."""
    table = tables.of[subset]
    place = tables.slots[_slot_for(tables, table, value)]
    return tables.entries[table.start + place - 1].weight if place else 0


@inlined
def results_of(rules: int, known: Ratio, sought: Ratio) -> tuple[Ratio, ...]:
    """What each operation makes of two values. Check each with `is_step`."""
    return (
        _step(rules, sought, ADD, known),
        _step(rules, sought, SUBTRACT, known),
        _step(rules, known, SUBTRACT, sought),
        _step(rules, sought, MULTIPLY, known),
        _step(rules, sought, DIVIDE, known),
        _step(rules, known, DIVIDE, sought),
    )


@inlined
def sought_values(rules: int, rest: int, known: Ratio, result: Ratio) -> tuple[Ratio, ...]:
    """What the rest must make, for each operation with the known value to give the result."""
    if SIZE[rest] == 1:
        rules &= ~POSITIVE  # a card may be zero where a step may not
    return (
        _step(rules, result, SUBTRACT, known),
        _step(rules, result, ADD, known),
        _step(rules, known, SUBTRACT, result),
        result if result[0] == 0 else _step(rules, result, DIVIDE, known),
        _step(rules, result, MULTIPLY, known),
        _step(rules, known, DIVIDE, result),
    )


@inlined
def may_reach(tables: RatioTables, subset: int, value: Ratio) -> bool:
    """False only if the value is none, or is too large for the subset to make."""
    return value[1] != 0 and abs(value[0]) <= tables.of[subset].ceiling


@inlined
def effort_of(operation: int, known: Ratio, sought: Ratio, result: Ratio) -> int:
    left, right = left_and_right(operation, known, sought)
    return step_effort(left, OPERATOR_OF[operation], right, result)


@inlined
def is_step(rules: int, operation: int, part: int, known: Ratio, sought: Ratio) -> bool:
    """Whether an operation on a part's known value and another is allowed, and is worth taking.

    Equal values make one difference and one quotient. Only a card multiplies or divides zero.
    """
    if not allows(rules, operation) or (operation in (TAKEN_FROM, INTO) and known == sought):
        return False
    if operation < TIMES:
        return True
    if sought[0] == 0:
        return SIZE[part] == 1 and (known[0] != 0 or operation == TIMES)
    return known[0] != 0


@inlined
def _step(rules: int, left: Ratio, operator: int, right: Ratio) -> Ratio:
    """The result of a step, or NO_RATIO if it is illegal, or negative without need."""
    result = calculate(left, operator, right, rules & FRACTIONS != 0)
    if (result[0] < 0 and not rules & NEGATES) or (result[0] == 0 and rules & POSITIVE):
        return NO_RATIO
    return result


@compiled
def open_table(tables: RatioTables, subset: int) -> RatioTable:
    """Start an empty table, the only one that may now be added to."""
    table = tables.of[subset]
    table.start = table.end = tables.entry_count
    table.first_slot, table.slot_mask = tables.slot_count, _SLOTS_BY_SIZE[SIZE[subset]] - 1
    tables.slot_count += table.slot_mask + 1
    slots = tables.slots[table.first_slot : tables.slot_count]
    for slot in range(len(slots)):
        slots[slot] = 0
    return table


@compiled
def fill_table(tables: RatioTables, hand: SortedHand, subset: int) -> None:
    """Add all that a subset makes to its table. That of six numbers takes no new value."""
    table, rules, weighing = tables.of[subset], hand.rules, tables.weighing
    if SIZE[subset] > FIVE:
        rules &= ~FRACTIONS  # the targets are whole
    for split in range(*splits(subset)):
        part = PARTS[split]
        others = entries_of(tables, subset ^ part)
        for entry in entries_of(tables, part):
            known = entry.numerator, entry.denominator
            for other in others:
                sought = other.numerator, other.denominator
                for operation, value in enumerate(results_of(rules, known, sought)):
                    if value == NO_RATIO or not is_step(rules, operation, part, known, sought):
                        continue
                    if SIZE[subset] <= FIVE or tables.slots[_slot_for(tables, table, value)]:
                        weight = 1
                        if weighing != UNWEIGHED:
                            effort = effort_of(operation, known, sought, value)
                            weight = step_weight(effort, weighing == COARSE)
                            weight *= entry.weight * other.weight
                        add_entry(tables, table, value, weight)


@inlined
def add_entry(tables: RatioTables, table: RatioTable, value: Ratio, weight: int) -> None:
    slot = _slot_for(tables, table, value)
    if tables.slots[slot] == 0:
        entry = tables.entries[table.end]
        entry.numerator, entry.denominator = value
        entry.weight = 0
        tables.entry_count = table.end = table.end + 1
        tables.slots[slot] = table.end - table.start
    tables.entries[table.start + tables.slots[slot] - 1].weight += weight


@inlined
def _slot_for(tables: RatioTables, table: RatioTable, value: Ratio) -> int:
    """The slot that holds this value, or else the free one where it belongs."""
    index = (value[0] ^ value[1] << 20) * GOLDEN_RATIO >> 40
    while True:
        slot = table.first_slot + (index & table.slot_mask)
        place = tables.slots[slot]
        if place == 0:
            return slot
        entry = tables.entries[table.start + place - 1]
        if (entry.numerator, entry.denominator) == value:
            return slot
        index += 1
