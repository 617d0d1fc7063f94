"""Finding the table in a file: its sheet, its header row and its columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from numdeck_service import messages
from numdeck_service.budget import Budget
from numdeck_service.classroom.marking import cells, files
from numdeck_service.classroom.marking.choices import Choices
from numdeck_service.classroom.marking.errors import Choice, FileError, UnclearError
from numdeck_service.classroom.marking.headers import Kind, plain, read_headers
from numdeck_service.classroom.marking.limits import Limits
from numdeck_service.classroom.marking.lists import first_few
from numdeck_service.classroom.marking.wording import read_wording

MAX_ROWS_TO_THE_HEADER = 20
_START_OF_A_HEADER = 300
_LETTERS = [first + last for first in ["", *ascii_uppercase] for last in ascii_uppercase]


@dataclass(frozen=True, eq=False)
class Column:
    """A column, with a cell for each row under the header."""

    letter: str
    title: str
    kinds: frozenset[Kind]
    number: int | None
    cells: Sequence[str]

    def __str__(self) -> str:
        return self.named(self.title)

    def named(self, title: str) -> str:
        if not title:
            return self.letter
        return messages.word("mark.column", letter=self.letter, title=cells.as_label(title))


@dataclass(frozen=True)
class Table:
    """The columns of one sheet, and the numbers of its rows under the header."""

    sheet: str
    encoding: str
    columns: Sequence[Column]
    rows: Sequence[int]

    def of_kind(self, kind: Kind) -> list[Column]:
        return [column for column in self.columns if kind in column.kinds]

    def cells(self, kind: Kind) -> Sequence[str]:
        """Those of the first column of this kind that has any, or else blanks."""
        filled = (column.cells for column in self.of_kind(kind) if any(column.cells))
        return next(filled, [""] * len(self.rows))

    def find(self, choice: Choice, wanted: str) -> Column:
        """The column that a teacher gave, by its letter or its header."""
        found = [column for column in self.columns if column.letter == wanted]
        found = found or [each for each in self.columns if plain(each.title) == plain(wanted)]
        found = found or [each for each in self.columns if each.letter == wanted.upper()]
        if len(found) != 1:
            columns = first_few(found or self.columns)
            raise UnclearError(choice, "mark.column.unknown", sent=wanted, columns=columns)
        return found[0]


def read_table(content: bytes, choices: Choices, limits: Limits, budget: Budget) -> Table:
    sheets = files.read_sheets(content, choices.encoding, limits, budget)
    sheet = _choose_sheet([sheet for sheet in sheets if sheet.rows], choices.sheet, budget)
    _, at = _find_header(sheet, budget)
    head = sheet.rows[at]
    rows = [row for row in sheet.rows[at:] if row.cells != head.cells]  # exports may be joined
    width = max(len(row.cells) for row in sheet.rows)
    if width < 2:
        raise FileError("mark.file.one_column")
    if not rows:
        raise FileError("mark.file.no_answers")
    for row in rows:
        if row.cells[0] == head.cells[0] != "" and any(map(_asks, row.cells)):
            raise FileError("mark.file.second_header", row=row.number)
    titles = [cells.as_typed(head.cell(index)) for index in range(width)]
    columns = [
        Column(_LETTERS[index], titles[index], *header, [row.cell(index) for row in rows])
        for index, header in enumerate(read_headers(titles))
    ]
    used = [column for column in columns if column.title or any(column.cells)]
    return Table(sheet.name, sheet.encoding, used, [row.number for row in rows])


def _choose_sheet(sheets: Sequence[files.Sheet], name: str, budget: Budget) -> files.Sheet:
    if not sheets:
        raise FileError("mark.file.empty")
    if name and sheets[0].name:
        found = [sheet for sheet in sheets if plain(sheet.name) == plain(name)]
    else:
        found = [sheet for sheet in sheets if not sheets[1:] or _find_header(sheet, budget)[0]]
    if len(found) != 1:
        names = first_few(cells.as_label(sheet.name) for sheet in sheets)
        raise UnclearError(Choice.SHEET, "mark.sheet.unclear", sheets=names)
    return found[0]


def _find_header(sheet: files.Sheet, budget: Budget) -> tuple[int, int]:
    """The count of known headers in the likeliest row, and its index.

    It is above all the working. It names answers if any such row does, then has the most known
    headers, and then is the fullest.
    """
    ranked: list[tuple[bool, int, int, int]] = []
    for at, row in enumerate(sheet.rows[:MAX_ROWS_TO_THE_HEADER]):
        budget.check()
        filled = [cell[:_START_OF_A_HEADER] for cell in row.cells if cell]
        if ranked and any(cells.holds_working(each) and not _asks(each) for each in filled):
            break
        kinds = [header.kinds - {Kind.QUESTION} for header in read_headers(filled)]
        asked = sum(map(_asks, filled))
        known = asked + sum(map(bool, kinds)) if filled[1:] else 0
        names_answers = bool(asked) or any(Kind.RESPONSE in each for each in kinds)
        ranked.append((names_answers and known > 1, known, len(filled), -at))
    _, count, _, place = max(ranked)
    return count, -place


def _asks(text: str) -> bool:
    return not text.isdigit() and read_wording(text[:_START_OF_A_HEADER], 0).is_sure
