"""Finding the table in a file: its sheet, its header row and its columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from numdeck_service import messages
from numdeck_service.budget import Budget
from numdeck_service.checks import MAX_PLAYERS
from numdeck_service.classroom.marking import cells, files
from numdeck_service.classroom.marking.errors import Choice, FileError, UnclearError
from numdeck_service.classroom.marking.headers import Header, HeaderReader, Kind, plain

MAX_ROWS_TO_THE_HEADER = 20
_LONGEST_HEADER = 300
_MOST_LISTED = 20
_LETTERS = [first + last for first in ["", *ascii_uppercase] for last in ascii_uppercase]


@dataclass(frozen=True, eq=False)
class Column:
    """A column, with a cell as it was typed for each row under the header."""

    letter: str
    title: str
    header: Header
    cells: Sequence[str]

    def __str__(self) -> str:
        if not self.title:
            return self.letter
        return messages.word("mark.column", letter=self.letter, title=cells.as_label(self.title))


@dataclass(frozen=True)
class Table:
    """The columns of one sheet, and the numbers of its rows under the header."""

    sheet: str
    columns: Sequence[Column]
    rows: Sequence[int]
    reader: HeaderReader

    def of_kind(self, kind: Kind) -> list[Column]:
        return [column for column in self.columns if kind in column.header.kinds]

    def find(self, choice: Choice, wanted: str) -> Column:
        """The column that a teacher gave, by its letter or its header."""
        found = [column for column in self.columns if column.letter == wanted]
        found = found or [each for each in self.columns if plain(each.title) == plain(wanted)]
        found = found or [each for each in self.columns if each.letter == wanted.upper()]
        if len(found) != 1:
            columns = listed(found or self.columns)
            raise UnclearError(choice, "mark.column.unknown", sent=wanted, columns=columns)
        return found[0]


def read_table(content: bytes, hand: Sequence[int], sheet_name: str, budget: Budget) -> Table:
    sheets = [sheet for sheet in files.read_sheets(content, budget) if sheet.rows]
    if not sheets:
        raise FileError("mark.file.empty")
    sheet = _choose_sheet(sheets, sheet_name, hand, budget)
    _, at = _find_header(sheet, hand, budget)
    head, *rows = sheet.rows[at:]
    if _width(sheet) < 2:
        raise FileError("mark.file.one_column")
    if not rows:
        raise FileError("mark.file.no_answers")
    if len(rows) > MAX_PLAYERS:
        raise FileError("mark.file.too_many_attempts", limit=MAX_PLAYERS)
    reader = HeaderReader(hand, _width(sheet))
    titles = [head.cell(index)[:_LONGEST_HEADER] for index in range(_width(sheet))]
    columns = [
        Column(
            _LETTERS[index], titles[index], header, [cells.as_typed(r.cell(index)) for r in rows]
        )
        for index, header in enumerate(reader.read_row(titles))
    ]
    used = [column for column in columns if column.title or any(column.cells)]
    return Table(sheet.name, used, [row.number for row in rows], reader)


def listed(items: Iterable[object]) -> str:
    """Columns, targets or names as a list in a sentence, of bounded length."""
    every = list(items)
    if len(every) <= _MOST_LISTED:
        return messages.listed(every)
    first = ", ".join(map(str, every[:_MOST_LISTED]))
    return messages.word("mark.and_more", items=first, count=len(every) - _MOST_LISTED)


def _choose_sheet(
    sheets: Sequence[files.Sheet], name: str, hand: Sequence[int], budget: Budget
) -> files.Sheet:
    if name and sheets[0].name:
        found = [sheet for sheet in sheets if plain(sheet.name) == plain(name)]
    else:
        found = [
            sheet for sheet in sheets if not sheets[1:] or _find_header(sheet, hand, budget)[0]
        ]
    if len(found) != 1:
        names = listed(cells.as_label(sheet.name) for sheet in sheets)
        raise UnclearError(Choice.SHEET, "mark.sheet.unclear", sheets=names)
    return found[0]


def _find_header(sheet: files.Sheet, hand: Sequence[int], budget: Budget) -> tuple[int, int]:
    """The count of known headers in the row that has most, and its index. Then the fullest wins."""
    reader, ranked = HeaderReader(hand, _width(sheet)), []
    for at, row in enumerate(sheet.rows[:MAX_ROWS_TO_THE_HEADER]):
        budget.check()
        filled = [cell[:_LONGEST_HEADER] for cell in row.cells if cell]
        known = sum(map(_is_known, filled, reader.read_row(filled))) if filled[1:] else 0
        ranked.append((known, len(filled), -at))
    known, _, place = max(ranked)
    return known, -place


def _is_known(text: str, header: Header) -> bool:
    """Whether its words are a header's. Working and other cells with numbers could pass for one."""
    has_words = any(map(str.isalpha, text)) and "=" not in text
    return has_words and (header.is_sure or bool(header.kinds - {Kind.QUESTION}))


def _width(sheet: files.Sheet) -> int:
    return max(len(row.cells) for row in sheet.rows)
