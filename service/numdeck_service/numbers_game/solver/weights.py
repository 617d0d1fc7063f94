"""The total weight of all the expressions that make a value, from which its effort follows.

Nothing here is regrouped or cut short, since every expression counts. Small subsets have tables,
worked forward. A larger one is worked backward from its value, through each possible last step.
"""

from typing import Annotated

import numpy as np

from .arithmetic import INTO, MINUS, OPERATION_COUNT, OVER, PLUS, TAKEN_FROM, TIMES, left_and_right
from .bounds import BEYOND_REACH
from .compiling import compiled, inlined, recursive
from .effort import FINE_NUMBERS, step_effort, step_weight
from .hand import FIVE, SortedHand, everything
from .records import Array, Record
from .rules import FRACTIONS, NEGATES, POSITIVE, allows
from .subsets import PARTS, SIZE, SUBSETS, splits
from .tables import GOLDEN_RATIO, TABLE_NUMBERS
from .tree import ADD, DIVIDE, MULTIPLY, OPERATOR_OF, SUBTRACT, Ratio, calculate, lowest_terms

ILLEGAL = (0, 0)
# Two numbers have 6 expressions that differ, three 68, four 1,170 and five 27,142.
_VALUES_OF_FIVE = 27_142
_VALUES = 8 + 28 * 6 + 56 * 68 + 70 * 1_170
_SLOTS_BY_SIZE = (0, 2, 16, 256, 2_048, 32_768, 2_048)  # six numbers keep only the targets
_SLOTS = 6 * 2 + 15 * 16 + 20 * 256 + 15 * 2_048 + 6 * 32_768 + 2_048
# From so many targets on, it is quicker to work all six numbers forward.
_MANY_TARGETS, _MOST_TARGETS = 40, 1_000


class Entry(Record):
    """A value in lowest terms, and the weight of the expressions that make it."""

    numerator: int
    denominator: int
    weight: int


class WeightTable(Record):
    """A hash table of what one subset makes: `entries[start:end]`."""

    start: int
    end: int
    first_slot: int
    slot_mask: int


class Weights(Record):
    """The weight tables of one hand."""

    table_numbers: int  # subsets of up to so many numbers have tables
    is_coarse: bool
    work: int  # known values tried
    entry_count: int
    slot_count: int
    tables: Annotated[Array[WeightTable], SUBSETS]
    entries: Annotated[Array[Entry], _VALUES]
    slots: Annotated[Array[Annotated[int, np.uint16]], _SLOTS]  # 1 for a table's first entry


@compiled
def build_weights(weights: Weights, hand: SortedHand, is_coarse: bool) -> None:
    """Build the tables that working backward needs."""
    weights.table_numbers = min(max(hand.count - 1, 1), TABLE_NUMBERS)
    weights.is_coarse = is_coarse
    weights.entry_count = weights.slot_count = weights.work = 0
    for index in range(hand.count):
        _add(weights, _open_table(weights, 1 << index), (hand.numbers[index], 1), 1)
    for subset in range(1, everything(hand) + 1):
        if 1 < SIZE[subset] <= weights.table_numbers:
            _open_table(weights, subset)
            _fill_table(weights, hand, subset)


@compiled
def build_for_targets(weights: Weights, hand: SortedHand, targets: Array[int]) -> None:
    """Give five and six numbers tables too, where that pays and there is room."""
    if hand.count != FINE_NUMBERS or not _MANY_TARGETS <= len(targets) <= _MOST_TARGETS:
        return
    six = everything(hand)
    for index in range(FINE_NUMBERS):
        if weights.entry_count + _VALUES_OF_FIVE + _MOST_TARGETS > _VALUES:
            return
        _open_table(weights, six ^ 1 << index)
        _fill_table(weights, hand, six ^ 1 << index)
    table = _open_table(weights, six)
    for index in range(len(targets)):
        _add(weights, table, (targets[index], 1), 0)
    _fill_table(weights, hand, six)
    weights.table_numbers = FINE_NUMBERS


@inlined
def entries_of(weights: Weights, subset: int) -> Array[Entry]:
    return weights.entries[weights.tables[subset].start : weights.tables[subset].end]


@inlined
def look_up(weights: Weights, subset: int, value: Ratio) -> int:
    """The weight of a value in a subset's table, or 0."""
    table = weights.tables[subset]
    place = weights.slots[_slot_for(weights, table, value)]
    return weights.entries[table.start + place - 1].weight if place else 0


@recursive
def weigh(
    weights: Weights, hand: SortedHand, subset: int, value: Ratio, first: int, end: int
) -> int:
    """The weight of a value's expressions whose last step is at one of these splits of a subset."""
    total = 0
    for split in range(first, end):
        part = PARTS[split]
        rest = subset ^ part
        entries = entries_of(weights, part)
        weights.work += len(entries)
        for entry in entries:
            known = entry.numerator, entry.denominator
            for operation in range(OPERATION_COUNT):
                sought = sought_value(hand, operation, part, known, value)
                if sought == ILLEGAL:
                    continue
                if SIZE[rest] <= weights.table_numbers:
                    weight = look_up(weights, rest, sought)
                else:
                    inner_first, inner_end = splits(rest)
                    weight = weigh(weights, hand, rest, sought, inner_first, inner_end)
                if weight:
                    effort = effort_of(operation, known, sought, value)
                    total += entry.weight * weight * step_weight(effort, weights.is_coarse)
    return total


@inlined
def sought_value(hand: SortedHand, operation: int, part: int, known: Ratio, result: Ratio) -> Ratio:
    """What an operation joins to the part's known value to give the result, or ILLEGAL."""
    if not allows(hand.rules, operation):
        return ILLEGAL
    if operation == PLUS:
        sought = _step(hand.rules, result, SUBTRACT, known)
    elif operation == MINUS:
        sought = _step(hand.rules, result, ADD, known)
    elif operation == TAKEN_FROM:
        sought = _step(hand.rules, known, SUBTRACT, result)
    elif operation == TIMES:
        sought = _step(hand.rules, result, DIVIDE, known)
    elif operation == OVER:
        sought = _step(hand.rules, result, MULTIPLY, known)
    else:
        sought = _step(hand.rules, known, DIVIDE, result)
    return sought if _counts(operation, part, known, sought) else ILLEGAL


@inlined
def effort_of(operation: int, known: Ratio, sought: Ratio, result: Ratio) -> int:
    left, right = left_and_right(operation, known, sought)
    return step_effort(left, OPERATOR_OF[operation], right, result)


@inlined
def _counts(operation: int, part: int, known: Ratio, sought: Ratio) -> bool:
    """Equal values make one difference and one quotient. Only a card multiplies or divides zero."""
    if operation in (TAKEN_FROM, INTO) and known == sought:
        return False
    return operation < TIMES or (known[0] != 0 and (sought[0] != 0 or SIZE[part] == 1))


@inlined
def _step(rules: int, left: Ratio, operator: int, right: Ratio) -> Ratio:
    """The result of a step in lowest terms, or ILLEGAL."""
    if operator == MULTIPLY and abs(float(left[0]) * float(right[0])) >= BEYOND_REACH:
        return ILLEGAL
    top, bottom = calculate(left, operator, right)
    if bottom != 1:
        is_proper = 0 < abs(top) < abs(bottom)  # which saves dividing
        if bottom == 0 or (not rules & FRACTIONS and (is_proper or top % bottom != 0)):
            return ILLEGAL
        top, bottom = lowest_terms(top, bottom)
    if (top < 0 and not rules & NEGATES) or (top == 0 and rules & POSITIVE):
        return ILLEGAL
    return top, bottom


@compiled
def _open_table(weights: Weights, subset: int) -> WeightTable:
    """Start an empty table, the only one that may now be added to."""
    table = weights.tables[subset]
    table.start = table.end = weights.entry_count
    table.first_slot, table.slot_mask = weights.slot_count, _SLOTS_BY_SIZE[SIZE[subset]] - 1
    weights.slot_count += table.slot_mask + 1
    for slot in range(table.first_slot, weights.slot_count):
        weights.slots[slot] = 0
    return table


@compiled
def _fill_table(weights: Weights, hand: SortedHand, subset: int) -> None:
    table = weights.tables[subset]
    for split in range(*splits(subset)):
        part = PARTS[split]
        others = entries_of(weights, subset ^ part)
        for entry in entries_of(weights, part):
            known = entry.numerator, entry.denominator
            for other in others:
                sought = other.numerator, other.denominator
                for operation in range(OPERATION_COUNT):
                    if not (
                        allows(hand.rules, operation) and _counts(operation, part, known, sought)
                    ):
                        continue
                    left, right = left_and_right(operation, known, sought)
                    value = _step(hand.rules, left, OPERATOR_OF[operation], right)
                    if value != ILLEGAL and (
                        SIZE[subset] <= FIVE or weights.slots[_slot_for(weights, table, value)]
                    ):
                        effort = step_effort(left, OPERATOR_OF[operation], right, value)
                        weight = step_weight(effort, weights.is_coarse)
                        _add(weights, table, value, entry.weight * other.weight * weight)


@inlined
def _add(weights: Weights, table: WeightTable, value: Ratio, weight: int) -> None:
    slot = _slot_for(weights, table, value)
    if weights.slots[slot] == 0:
        entry = weights.entries[table.end]
        entry.numerator, entry.denominator = value
        entry.weight = 0
        weights.entry_count = table.end = table.end + 1
        weights.slots[slot] = table.end - table.start
    weights.entries[table.start + weights.slots[slot] - 1].weight += weight


@inlined
def _slot_for(weights: Weights, table: WeightTable, value: Ratio) -> int:
    """The slot that holds this value, or else the free one where it belongs."""
    index = (value[0] + (value[1] << 20)) * GOLDEN_RATIO >> 40
    while True:
        slot = table.first_slot + (index & table.slot_mask)
        place = weights.slots[slot]
        if place == 0:
            return slot
        entry = weights.entries[table.start + place - 1]
        if (entry.numerator, entry.denominator) == value:
            return slot
        index += 1
