"""A sheet of text, whichever kind of file it came from."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.errors import FileError
from numdeck_service.classroom.marking.limits import Limits

MAX_COLUMNS = 200
MAX_CELL = 10_000
_LAST_ROW = 1_048_576  # of any spreadsheet


class Row(NamedTuple):
    """A row's number as a spreadsheet shows it, and its cells up to the last that is filled."""

    number: int
    cells: Sequence[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class Sheet(NamedTuple):
    """A sheet's name, which a CSV lacks, and its rows that say something."""

    name: str
    rows: Sequence[Row]
    encoding: str = ""
    """That of a CSV which is not in Unicode."""


def sheet_of(name: str, lines: Iterable[Sequence[object]], limits: Limits, budget: Budget) -> Sheet:
    """Gather lines of values, in which None is an empty cell. Reading stops at a limit."""
    rows: list[Row] = []
    room = limits.unzipped // 4  # in characters
    kept = cache(_kept)  # a workbook may put one long text in every cell
    for number, values in enumerate(lines, start=1):
        if number > _LAST_ROW:
            raise FileError("mark.file.too_complex")
        if not values:
            continue
        budget.check()
        if any(values[MAX_COLUMNS:]):
            raise FileError("mark.file.too_many_columns", limit=MAX_COLUMNS)
        cells = ["" if value is None else kept(str(value)) for value in values[:MAX_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        if any(character.isalnum() for cell in cells for character in cell):
            if len(rows) > limits.answers:
                raise FileError("mark.file.too_many_answers", limit=limits.answers)
            if (room := room - sum(map(len, cells))) < 0:
                raise FileError("mark.file.too_complex")
            rows.append(Row(number, cells))
    return Sheet(name, rows)


def _kept(text: str) -> str:
    return text.strip()[: MAX_CELL + 1]  # enough to be known as too long
