"""Counts for all the small targets of up to six numbers at once, worked forward as bits.

The tables and fives already say what up to five numbers make. Six end in a step that joins five to
one, or two tables. Shifts do most of that, and leave few values missing, nearly all of them high;
the slower steps then need look no lower than the first of those.
"""

import math
from typing import Annotated

import numpy as np

from .arithmetic import quotient
from .bits import SMALL, Bits, bit, clear, merge, merge_shifted, put
from .compiling import compiled, inlined
from .hand import FIVE, SortedHand, everything, five_of, table_of
from .pairing import pair_up, put_quotient
from .records import Array, Record
from .rules import ADDS, DIVIDES, MULTIPLIES, NEGATES, SUBTRACTS
from .subsets import PARTS, SIZE, is_repeat, splits
from .tables import small_values, values_of

_SIX = 6
# Targets and numbers stay below this, so that a target plus a number is still small.
_LIMIT = SMALL // 2
_MIN_TARGETS = 16  # fewer are quicker to search for one by one
# Eight bits, each moved to a byte of its own.
_SPREAD: Array[int] = np.array(
    [sum((bits >> at & 1) << 8 * at for at in range(8)) for bits in range(256)]
)


class Reach(Record):
    """The small values that a hand makes, and the fewest numbers that make each."""

    made_by: Annotated[Array[Bits], _SIX + 1]  # by count of numbers
    fewest: Annotated[Array[int], _LIMIT // 8]  # a byte for each value: the numbers needed, or 0


@inlined
def suits_reach(hand: SortedHand, target_count: int, largest_target: int) -> bool:
    last = hand.numbers[hand.count - 1]  # the largest, or else a zero
    is_small = last > 0 and max(largest_target, last) < _LIMIT
    is_exact = not hand.rules & NEGATES  # or the tables hold more than the rules allow
    return is_exact and is_small and hand.count <= _SIX and target_count >= _MIN_TARGETS


@compiled
def find_reach(reach: Reach, hand: SortedHand, largest_target: int) -> None:
    """Get `numbers_needed` ready for every value up to the largest target."""
    limit = (largest_target | 63) + 1
    made_by = reach.made_by
    for count in range(_SIX + 1):
        clear(made_by[count])
    for subset in hand.choices[: hand.table_choice_count]:
        merge(made_by[SIZE[subset]], small_values(table_of(hand, subset)), limit)
    for subset in hand.choices[hand.table_choice_count : hand.choice_count]:
        if SIZE[subset] == FIVE:
            merge(made_by[FIVE], five_of(hand, subset), limit)
    if hand.count == _SIX:
        for count in range(1, _SIX):
            merge(made_by[_SIX], made_by[count], limit)  # these need not be looked for again
        _use_all_six(made_by[_SIX], hand, limit)
    for eight in range(limit >> 3):
        seen = fewest = 0
        for count in range(1, _SIX + 1):
            made = made_by[count].words[eight >> 3] >> 8 * (eight & 7) & 255
            fewest += count * _SPREAD[made & ~seen]
            seen |= made
        reach.fewest[eight] = fewest


@inlined
def numbers_needed(reach: Reach, target: int) -> int:
    return reach.fewest[target >> 3] >> 8 * (target & 7) & 255


@compiled
def _use_all_six(made: Bits, hand: SortedHand, limit: int) -> None:
    six, operations = everything(hand), hand.operations
    for index in range(_SIX):
        five = five_of(hand, six ^ 1 << index)
        for operation, shift in ((ADDS, hand.numbers[index]), (SUBTRACTS, -hand.numbers[index])):
            if operations & operation:
                merge_shifted(made, five, shift, 0, limit)
    low = 1
    for split in range(*splits(six)):
        part = PARTS[split]
        rest = six ^ part
        low = _first_missing(made, low, limit)
        if low == limit or is_repeat(hand.repeats, part, rest):
            continue
        if SIZE[rest] == FIVE:
            sixth = table_of(hand, part).largest
            _join_small_values(made, five_of(hand, rest), sixth, operations, low, limit)
            if operations & DIVIDES:
                _divide_large_values(made, hand, rest, sixth, low, limit)
        else:
            knowns, others = table_of(hand, part), table_of(hand, rest)
            pair_up(made, hand.store, knowns, others, operations, low, limit)


@inlined
def _first_missing(made: Bits, value: int, limit: int) -> int:
    while value < limit and bit(made, value):
        value = (value | 63) + 1 if made.words[value >> 6] == -1 else value + 1
    return value


@inlined
def _join_small_values(
    made: Bits, five: Bits, sixth: int, operations: int, low: int, limit: int
) -> None:
    """Every step but the shifts, between the sixth number and a small value of the other five."""
    if sixth == 1 and operations & (MULTIPLIES | DIVIDES):
        merge(made, five, limit)
    elif operations & MULTIPLIES:
        for value in range(quotient(low, sixth), quotient(limit - 1, sixth) + 1):
            put(made, value * sixth, bit(five, value))
    if sixth > 1 and operations & DIVIDES:
        for result in range(low, min(quotient(SMALL - 1, sixth) + 1, limit)):
            put(made, result, bit(five, result * sixth))
        for result in range(low, sixth + 1):
            put(made, result, bit(five, sixth // result) & (sixth % result == 0))
    if operations & SUBTRACTS:
        for result in range(low, sixth + 1):
            put(made, result, bit(five, sixth - result))


@compiled
def _divide_large_values(
    made: Bits, hand: SortedHand, five: int, sixth: int, low: int, limit: int
) -> None:
    """Divide by the sixth number the large values of the other five, which are not in store.

    Other splits cover a value that is itself a quotient, as x / (y * sixth), and a product with a
    factor that the sixth divides, as x * (y / sixth).
    """
    least, too_large = max(SMALL, low * sixth), limit * sixth
    for split in range(*splits(five)):
        part = PARTS[split]
        if least >= too_large or is_repeat(hand.repeats, part, five ^ part):
            continue
        falling = values_of(hand.store, table_of(hand, five ^ part))[::-1]
        largest = table_of(hand, five ^ part).largest if hand.operations & MULTIPLIES else 0
        for known in values_of(hand.store, table_of(hand, part)):
            for other in falling:
                if other + known < least:
                    break
                if hand.operations & ADDS:
                    put_quotient(made, other + known, sixth, limit)
                if hand.operations & SUBTRACTS:
                    put_quotient(made, abs(other - known), sixth, limit)
            if largest * known >= least and 1 < math.gcd(known % sixth, sixth) < sixth:
                for other in falling:
                    if other * known < least:
                        break
                    if other * known < too_large:
                        put_quotient(made, other * known, sixth, limit)
