"""Subsets of a hand as bit masks, and the ways to split each in two, listed once for all hands."""

from itertools import accumulate, chain

import numpy as np

from .bounds import MAX_NUMBERS
from .compiling import inlined
from .records import Array

SUBSETS = 1 << MAX_NUMBERS
_SMALLEST_FIRST = sorted(range(1, SUBSETS), key=int.bit_count)


@inlined
def is_repeat(repeats: int, part: int, rest: int) -> bool:
    """Whether the part passes over one copy of a number to take the next, which adds nothing.

    `repeats` has a bit for each number of the sorted hand that equals the one before.
    """
    return part & repeats & (rest << 1) != 0


def _smaller_parts(subset: int) -> list[int]:
    """One side of each split: the smaller, or of two halves the one with the first number."""
    size, first = subset.bit_count(), subset & -subset
    return [
        part
        for part in _SMALLEST_FIRST
        if part & subset == part
        and (2 * part.bit_count() < size or (2 * part.bit_count() == size and part & first))
    ]


def _distinct_subsets(pattern: int) -> list[int]:
    """For a hand's pattern: its `repeats`, behind a leading bit that gives its length."""
    end = (1 << pattern.bit_length()) >> 1
    return [part for part in _SMALLEST_FIRST if part < end and not is_repeat(pattern, part, ~part)]


def _end_to_end(lists: list[list[int]], dtype: type) -> tuple[Array[int], Array[int]]:
    """The lists as one array, and where each starts."""
    return np.array([*chain(*lists)], dtype), np.array([0, *accumulate(map(len, lists))])


SIZE: Array[int] = np.array([subset.bit_count() for subset in range(SUBSETS)])
PARTS, _FIRST_SPLIT = _end_to_end([_smaller_parts(subset) for subset in range(SUBSETS)], np.int64)
# The first number repeats nothing, so all patterns are even.
_DISTINCT, _FIRST_DISTINCT = _end_to_end(
    [_distinct_subsets(pattern) for pattern in range(0, 2 * SUBSETS, 2)], np.uint8
)


@inlined
def splits(subset: int) -> tuple[int, int]:
    """The range of PARTS that holds the smaller side of each split of a subset, smallest first."""
    return _FIRST_SPLIT[subset], _FIRST_SPLIT[subset + 1]


@inlined
def distinct_subsets(count: int, repeats: int) -> Array[int]:
    """One subset for each different choice of numbers from a hand, smallest first."""
    index = (1 << count | repeats) >> 1
    return _DISTINCT[_FIRST_DISTINCT[index] : _FIRST_DISTINCT[index + 1]]
