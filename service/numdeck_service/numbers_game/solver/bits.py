"""Sets of small values as bits, so that one shift adds a number to 64 values at a time."""

from typing import Annotated

import numpy as np

from .compiling import inlined
from .records import Array, Record

WORDS = 32
SMALL = 64 * WORDS  # values below this are small


class Bits(Record):
    words: Annotated[Array[int], WORDS]


@inlined
def clear(bits: Bits) -> None:
    for word in range(WORDS):
        bits.words[word] = 0


@inlined
def bit(bits: Bits, value: int) -> int:
    """1 if the value is in the set, else 0. A large value stands for its remainder."""
    return bits.words[(value >> 6) & (WORDS - 1)] >> (value & 63) & 1


@inlined
def put(bits: Bits, value: int, is_made: int) -> None:
    """Add a value to the set if it is made, without a branch that the processor must guess."""
    bits.words[(value >> 6) & (WORDS - 1)] |= is_made << (value & 63)


@inlined
def may_meet(bits: Bits, low: int, high: int) -> bool:
    """False only if no value of a window is in the set. Looks at two words at most."""
    if high - low >= 64:
        return True
    word = low >> 6
    lower, upper = bits.words[word & (WORDS - 1)], bits.words[(word + 1) & (WORDS - 1)]
    return (_across(lower, upper, low & 63) & ((2 << (high - low)) - 1)) != 0


@inlined
def merge(bits: Bits, source: Bits, limit: int) -> None:
    for word in range(limit >> 6):
        bits.words[word] |= source.words[word]


@inlined
def merge_shifted(bits: Bits, source: Bits, shift: int, low: int, limit: int) -> None:
    """Add each value of the source plus `shift`, in the words from `low` up to `limit`."""
    lag, offset = -((-shift) >> 6), (-shift) & 63
    # Each word takes its bits from two: the one `lag` words back in the source, and the next.
    first, end = max(low >> 6, lag - 1), min(limit >> 6, lag + WORDS - 1)
    lower = source.words[(first - lag) & (WORDS - 1)] if first >= lag else 0
    for word in range(first, end):
        upper = source.words[(word - lag + 1) & (WORDS - 1)]
        bits.words[word & (WORDS - 1)] |= _across(lower, upper, offset)
        lower = upper
    if first <= end < limit >> 6:
        bits.words[end] |= _across(lower, 0, offset)


@inlined
def _across(lower: int, upper: int, offset: int) -> int:
    """The 64 bits that start at an offset into the lower of two words."""
    return int(np.int64(np.uint64(lower) >> np.uint64(offset))) | ((upper << 1) << (63 - offset))
