"""What sets of up to five numbers make in whole steps, kept from hand to hand.

Up to four numbers have a sorted table of all their values. Five have only their small values,
as a set of bits called a five.
"""

from typing import Annotated

import numpy as np

from .arithmetic import quotient
from .bits import SMALL, Bits, bit, clear, may_meet, put
from .compiling import compiled, inlined
from .records import Array, Record

TABLE_NUMBERS = 4
NO_VALUE = -1

# Room for all the hands of any one preset, in 8 MB.
_TABLES = 3_200
_FIVES = 7_200
_VALUES = 420_000
_SLOT_BITS = 15
_SLOTS = 1 << _SLOT_BITS
# What one hand of eight can add. A pair of values makes at most 4, so two numbers make at most 4,
# three 48 and four 960.
_TABLES_OF_A_HAND = 8 + 28 + 56 + 70
_FIVES_OF_A_HAND = 56
_VALUES_OF_A_HAND = 8 + 28 * 4 + 56 * 48 + 70 * 960
GOLDEN_RATIO = 0x61C8864680B583EB


class ValueTable(Record):
    """The values made from exactly all of some numbers: `store.values[start:end]`, ascending."""

    start: int
    end: int
    largest: int
    # The small values themselves, then the remainders of the large ones, which rule most out.
    sieves: Annotated[Array[Bits], 2]
    sums: Bits  # the small values whose last step can be + or -, if sums may be regrouped


class Slot(Record):
    key: Annotated[int, np.int32]  # 0 while the slot is free
    place: Annotated[int, np.int32]  # in `tables`, or in `fives`


class TableStore(Record):
    """A hash table of value tables and fives. It only grows, until it is full and is emptied."""

    table_count: int
    five_count: int
    value_count: int
    slots: Annotated[Array[Slot], _SLOTS]
    tables: Annotated[Array[ValueTable], _TABLES]
    fives: Annotated[Array[Bits], _FIVES]
    values: Annotated[Array[int], _VALUES]


@inlined
def make_room(store: TableStore) -> None:
    """Empty the store unless any hand is sure to fit."""
    if (
        store.table_count + _TABLES_OF_A_HAND > _TABLES
        or store.five_count + _FIVES_OF_A_HAND > _FIVES
        or store.value_count + _VALUES_OF_A_HAND > _VALUES
    ):
        store.table_count = store.five_count = store.value_count = 0
        for index in range(_SLOTS):
            store.slots[index].key = 0


@inlined
def slot_for(store: TableStore, key: int) -> Slot:
    """The slot that holds this key, or else the free one where it belongs."""
    index = (key * GOLDEN_RATIO >> 64 - _SLOT_BITS) & (_SLOTS - 1)
    while store.slots[index].key != key and store.slots[index].key != 0:
        index = (index + 1) & (_SLOTS - 1)
    return store.slots[index]


@inlined
def open_table(store: TableStore) -> int:
    """Start an empty table, the only one that may now be added to, and give its place."""
    table = store.tables[store.table_count]
    table.start = table.end = store.value_count
    table.largest = 0
    clear(table.sieves[0])
    clear(table.sieves[1])
    clear(table.sums)
    store.table_count += 1
    return store.table_count - 1


@inlined
def open_five(store: TableStore) -> int:
    clear(store.fives[store.five_count])
    store.five_count += 1
    return store.five_count - 1


@compiled
def add_value(store: TableStore, table: ValueTable, value: int) -> None:
    if value < SMALL and bit(small_values(table), value):
        return
    position = first_at_least(store.values, table.start, table.end, value)
    if position == table.end or store.values[position] != value:
        insert(store.values, position, table.end, value)
        store.value_count = table.end = table.end + 1
        table.largest = max(table.largest, value)
        put(_sieve_for(table, value), value, 1)


@inlined
def insert(values: Array[int], position: int, end: int, value: int) -> None:
    for later in range(end, position, -1):
        values[later] = values[later - 1]
    values[position] = value


@inlined
def first_at_least(values: Array[int], start: int, end: int, value: int) -> int:
    """Binary search, by arithmetic where a branch would be guessed wrong half the time."""
    length = end - start
    while length > 0:
        half = length >> 1
        start += (length - half) & ((values[start + half] - value) >> 63)
        length = half
    return start


@inlined
def values_of(store: TableStore, table: ValueTable) -> Array[int]:
    return store.values[table.start : table.end]


@inlined
def small_values(table: ValueTable) -> Bits:
    return table.sieves[0]


@inlined
def _sieve_for(table: ValueTable, value: int) -> Bits:
    return table.sieves[int(value >= SMALL)]


@inlined
def _passes_sieve(table: ValueTable, value: int) -> int:
    return bit(_sieve_for(table, value), value)


@inlined
def may_hold(table: ValueTable, low: int, high: int) -> bool:
    """False only if the table has no value in the window."""
    if low == high:
        return _passes_sieve(table, low) != 0
    if low > min(high, table.largest):
        return False
    return low < SMALL <= high or may_meet(_sieve_for(table, low), low, high)


@inlined
def lowest_value(store: TableStore, table: ValueTable, low: int, high: int) -> int:
    """The table's lowest value in a window, or NO_VALUE."""
    if not may_hold(table, low, high):
        return NO_VALUE
    if high < SMALL and high - low < 64:  # then the sieve was certain
        while not bit(small_values(table), low):
            low += 1
        return low
    position = first_at_least(store.values, table.start, table.end, low)
    if position < table.end and store.values[position] <= high:
        return store.values[position]
    return NO_VALUE


@inlined
def may_complete(table: ValueTable, known: int, result: int) -> bool:
    """False only if no step makes this result from the known value and one of the table's.

    The search spends most of its time here, so all the operations are tried without a branch.
    A product that overflows is in no table, so it does not matter what the sieve says of it.
    """
    larger, smaller = max(known, result), min(known, result)
    if smaller == 0:
        return True
    ratio = quotient(larger, smaller)
    return (
        _passes_sieve(table, larger + smaller)
        | _passes_sieve(table, larger - smaller)
        | _passes_sieve(table, larger * smaller)
        | _passes_sieve(table, ratio) & (ratio * smaller == larger)
    ) != 0
