"""A sheet of text, whichever kind of file it came from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.errors import FileError
from numdeck_service.numbers_game.answers.problems import MAX_CHARACTERS

MAX_ROWS = 5_000
MAX_COLUMNS = 200
_KEPT_OF_A_CELL = MAX_CHARACTERS + 1  # enough for an answer to be marked as too long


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


def sheet_of(name: str, lines: Iterable[Sequence[object]], budget: Budget) -> Sheet:
    """Gather lines of values, in which None is an empty cell. Reading stops at a limit."""
    rows = []
    for number, values in enumerate(lines, start=1):
        budget.check()
        if number > MAX_ROWS:
            raise FileError("mark.file.too_many_rows", limit=MAX_ROWS)
        if any(values[MAX_COLUMNS:]):
            raise FileError("mark.file.too_many_columns", limit=MAX_COLUMNS)
        cells = ["" if value is None else _kept(str(value)) for value in values[:MAX_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        if any(character.isalnum() for cell in cells for character in cell):
            rows.append(Row(number, cells))
    return Sheet(name, rows)


def _kept(text: str) -> str:
    return text[:_KEPT_OF_A_CELL] if len(text) > MAX_CHARACTERS else text.strip()
