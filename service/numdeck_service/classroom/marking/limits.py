"""How much is marked at once."""

from typing import NamedTuple

_MIB = 1024 * 1024


class Limits(NamedTuple):
    file: int
    """Bytes."""
    unzipped: int
    elements: int
    """In a workbook's XML, apart from its empty cells and rows."""
    answers: int
    """Blank ones included. It is also the most rows that a sheet may fill."""
    characters: int
    """In all the answers, apart from any that repeats another to the same question."""


ON_THE_PAGE = Limits(_MIB, 16 * _MIB, 100_000, 10_000, 150_000)
"""So many answers, all wrong and all different, are marked within the usual budget."""
ON_THE_COMMAND_LINE = Limits(32 * _MIB, 256 * _MIB, 4_000_000, 200_000, 20_000_000)
