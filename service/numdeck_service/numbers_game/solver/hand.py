"""The hand being solved: its numbers in order, and a table for each small subset of them."""

from typing import Annotated

import numpy as np

from .arithmetic import exact_quotient, quotient
from .bits import SMALL, Bits, put
from .bounds import BEYOND_REACH, MAX_ANSWER, MAX_FAR_ANSWER, MAX_NUMBER, MAX_NUMBERS
from .compiling import compiled, inlined
from .pairing import pair_up
from .ratios import Ratio
from .records import Array, Record
from .rules import (
    ADDS,
    DIVIDES,
    MULTIPLIES,
    NEGATES,
    OPERATIONS,
    POSITION,
    POSITIVE,
    SUBTRACTS,
    USE_ALL,
)
from .subsets import PARTS, SIZE, SUBSETS, distinct_subsets, is_repeat, splits
from .tables import (
    NO_VALUE,
    TABLE_NUMBERS,
    TableStore,
    ValueTable,
    add_value,
    make_room,
    open_five,
    open_table,
    slot_for,
    values_of,
)

FIVE = TABLE_NUMBERS + 1
_NOWHERE = 1 << 15
_NUMBER_BITS = MAX_NUMBER.bit_length()


class Subset(Record):
    """What is known of one subset of the hand."""

    ceiling: int  # its numbers make nothing larger that is of any use
    place: Annotated[int, np.uint16]  # of its table or its five in the store, if it has one


class SortedHand(Record):
    """A hand, with the subsets that an answer may use and the tables of what they make."""

    count: int
    # Cards ascend, with zeros last, so the order in which they were sent cannot matter.
    numbers: Annotated[Array[int], MAX_NUMBERS]
    denominators: Annotated[Array[int], MAX_NUMBERS]
    has_only_cards: bool  # no number is negative, a fraction, or larger than a card can be
    repeats: int  # a bit for each number that equals the one before
    rules: int
    operations: int  # those of the tables and the search, with + where a negative step can add
    least: int  # the smallest result worth having from a step: 0 or 1
    choice_count: int
    table_choice_count: int  # so many of the choices have tables
    choices: Annotated[Array[int], SUBSETS]  # the distinct subsets to answer with, smallest first
    subsets: Annotated[Array[Subset], SUBSETS]
    store: TableStore


@compiled
def take_numbers(hand: SortedHand, numbers: Array[int], rules: int) -> None:
    hand.count, hand.rules = count_of(numbers, rules), rules
    hand.operations = rules & OPERATIONS | (ADDS if rules & NEGATES else 0)
    # A zero is good for nothing but using numbers up, and changing a sign.
    hand.least = 0 if rules & (USE_ALL | NEGATES) and not rules & POSITIVE else 1
    # Sort without branches: a number's place is the count of smaller ones and earlier equal ones.
    hand.has_only_cards = True
    for index in range(hand.count):
        top, bottom = _given(numbers, rules, index)
        position = 0
        for other in range(hand.count):
            other_top, other_bottom = _given(numbers, rules, other)
            is_first_of_equals = (other_top == top) & (other_bottom < bottom + (other < index))
            position += int(np.uint64(other_top - 1) < np.uint64(top - 1)) | is_first_of_equals
        hand.numbers[position], hand.denominators[position] = top, bottom
        hand.has_only_cards &= bottom == 1 and 0 <= top <= MAX_NUMBER
        hand.rules |= NEGATES * (top < 0)
    hand.repeats = 0
    for index in range(1, hand.count):
        (top, bottom), (other_top, other_bottom) = (
            number_at(hand, index),
            number_at(hand, index - 1),
        )
        hand.repeats |= ((top == other_top) & (bottom == other_bottom)) << index
    choices = distinct_subsets(hand.count, hand.repeats)[-1 if rules & USE_ALL else 0 :]
    hand.choice_count, table_choice_count = len(choices), 0
    for index, subset in enumerate(choices):
        hand.choices[index] = subset
        table_choice_count += SIZE[subset] <= TABLE_NUMBERS
    hand.table_choice_count = table_choice_count


@inlined
def count_of(numbers: Array[int], rules: int) -> int:
    return len(numbers) // 2 if rules & POSITION else len(numbers)


@inlined
def _given(numbers: Array[int], rules: int, index: int) -> Ratio:
    return (numbers[2 * index], numbers[2 * index + 1]) if rules & POSITION else (numbers[index], 1)


@inlined
def everything(hand: SortedHand) -> int:
    return (1 << hand.count) - 1


@inlined
def number_at(hand: SortedHand, index: int) -> Ratio:
    return hand.numbers[index], hand.denominators[index]


@compiled
def largest_answer(hand: SortedHand) -> int:
    """A far answer counts only if no way to it can pass BEYOND_REACH: see docs/solver.md."""
    height = 1.0
    for index in range(hand.count):
        height *= abs(hand.numbers[index]) + hand.denominators[index]
    is_sure = hand.count < MAX_NUMBERS and height * MAX_FAR_ANSWER < float(BEYOND_REACH) ** 2
    return MAX_FAR_ANSWER if is_sure else MAX_ANSWER


@inlined
def table_of(hand: SortedHand, subset: int) -> ValueTable:
    return hand.store.tables[hand.subsets[subset].place]


@inlined
def five_of(hand: SortedHand, subset: int) -> Bits:
    return hand.store.fives[hand.subsets[subset].place]


@compiled
def find_tables(hand: SortedHand) -> int:
    """Find or build the table of every small subset. Gives how many had to be built."""
    make_room(hand.store)
    built = 0
    # A key is a subset's last number and the place of the others. The empty subset has made-up
    # places, which keep apart the tables of other operations, and those with zero steps.
    hand.subsets[0].place = _NOWHERE + 2 * (hand.rules & (OPERATIONS | NEGATES)) + hand.least
    multiplies, adds = hand.operations & MULTIPLIES != 0, hand.operations & ADDS != 0
    hand.subsets[0].ceiling = int(multiplies)
    for index in range(hand.count):
        number = hand.numbers[index]
        # A ceiling is the numbers' product, sum or largest. Adding a one can double a value.
        factor, term = (max(number, 2), 0) if multiplies else (int(adds), number)
        cap = quotient(BEYOND_REACH, max(factor, 1))
        for earlier in range(1 << index):
            subset = earlier | 1 << index
            before, after = hand.subsets[earlier], hand.subsets[subset]
            after.ceiling = max(min(before.ceiling, cap) * factor + term, before.ceiling)
            if SIZE[subset] <= FIVE:
                key = before.place << _NUMBER_BITS | number + 1  # never 0, which marks a free slot
                slot = slot_for(hand.store, key)
                if slot.key == 0:
                    built += 1
                    slot.key = key
                    is_five = SIZE[subset] == FIVE
                    slot.place = (
                        _build_five(hand, subset) if is_five else _build_table(hand, subset, number)
                    )
                after.place = slot.place
    return built


@compiled
def _build_five(hand: SortedHand, subset: int) -> int:
    place = open_five(hand.store)
    five = hand.store.fives[place]
    for split in range(*splits(subset)):
        part = PARTS[split]
        if not is_repeat(hand.repeats, part, subset ^ part):
            knowns, others = table_of(hand, part), table_of(hand, subset ^ part)
            pair_up(five, hand.store, knowns, others, hand.operations, 0, SMALL)
    five.words[0] &= ~hand.least  # bit 0 is the value zero
    return place


@compiled
def _build_table(hand: SortedHand, subset: int, last_number: int) -> int:
    # Two cards can be added only with a real +.
    store, operations = hand.store, hand.operations if SIZE[subset] > 2 else hand.rules
    place = open_table(store)
    table = store.tables[place]
    if SIZE[subset] == 1:
        add_value(store, table, last_number)
    for split in range(*splits(subset)):
        rights = values_of(store, table_of(hand, subset ^ PARTS[split]))
        for left in values_of(store, table_of(hand, PARTS[split])):
            for right in rights:
                larger, smaller = max(left, right), min(left, right)
                total = larger + smaller if operations & ADDS else NO_VALUE
                difference = larger - smaller if operations & SUBTRACTS else NO_VALUE
                product = larger * smaller if operations & MULTIPLIES else NO_VALUE
                ratio = NO_VALUE
                if operations & DIVIDES and larger > 0:
                    ratio = exact_quotient(larger, smaller) if smaller > 0 else 0
                for value in (total, difference, product, ratio):
                    if value >= hand.least:
                        add_value(store, table, value)
                for value in (total, difference):
                    put(table.sums, value, operations & ADDS != 0 and 0 <= value < SMALL)
    return place
