"""Finding the table in a file: its sheet, its header row and its columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from numdeck_service import messages
from numdeck_service.budget import Budget
from numdeck_service.checks import MAX_PLAYERS
from numdeck_service.classroom.marking import cells, files
from numdeck_service.classroom.marking.errors import Choice, FileError, UnclearError
from numdeck_service.classroom.marking.headers import Header, HeaderReader, Kind, plain
from numdeck_service.classroom.marking.lists import first_few

MAX_ROWS_TO_THE_HEADER = 20
_LONGEST_HEADER = 300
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
            columns = first_few(found or self.columns)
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
        names = first_few(cells.as_label(sheet.name) for sheet in sheets)
        raise UnclearError(Choice.SHEET, "mark.sheet.unclear", sheets=names)
    return found[0]


def _find_header(sheet: files.Sheet, hand: Sequence[int], budget: Budget) -> tuple[int, int]:
    """The count of known headers in the likeliest row, and its index.

    It is above all the working. It names answers if any such row does, then has the most known
    headers, and then is the fullest.
    """
    reader = HeaderReader(hand, _width(sheet))
    ranked: list[tuple[bool, int, int, int]] = []
    for at, row in enumerate(sheet.rows[:MAX_ROWS_TO_THE_HEADER]):
        budget.check()
        filled = [cell[:_LONGEST_HEADER] for cell in row.cells if cell]
        if ranked and any(map(cells.looks_like_working, filled)):
            break
        headers = reader.read_row(filled) if filled[1:] else []
        known = [each for text, each in zip(filled, headers, strict=False) if _is_known(text, each)]
        names_answers = any(each.is_sure or Kind.RESPONSE in each.kinds for each in known)
        ranked.append((names_answers and len(known) > 1, len(known), len(filled), -at))
    _, count, _, place = max(ranked)
    return count, -place


def _is_known(text: str, header: Header) -> bool:
    """Whether its words are a header's. Working and other cells with numbers could pass for one."""
    has_words = any(map(str.isalpha, text)) and "=" not in text
    return has_words and (header.is_sure or bool(header.kinds - {Kind.QUESTION}))


def _width(sheet: files.Sheet) -> int:
    return max(len(row.cells) for row in sheet.rows)
