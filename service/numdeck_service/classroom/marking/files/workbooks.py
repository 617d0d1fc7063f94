"""Reading an .xlsx."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.worksheet.formula import ArrayFormula

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.errors import FileError
from numdeck_service.classroom.marking.files.sheets import MAX_COLUMNS, Sheet, sheet_of
from numdeck_service.classroom.marking.files.xml_limits import check_xml
from numdeck_service.classroom.marking.limits import Limits
from numdeck_service.errors import GameError

MAX_SHEETS = 20

# A sheet may keep thousands of these for their format alone. The others state their own places.
_EMPTY_CELL = re.compile(rb'<c r="[^<>]*(?:/>|></c>)')
_EMPTY_ROW = re.compile(rb'<row r="[^<>]*(?:/>|></row>)')

# It warns of each style and extension that it passes over.
warnings.filterwarnings("ignore", module="openpyxl")


def read_workbook(parts: Mapping[str, bytes], limits: Limits, budget: Budget) -> list[Sheet]:
    """The visible sheets of an unzipped workbook. A formula is its text, and not its value."""
    xml = {
        name: _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", part))
        for name, part in parts.items()
        if name.endswith((".xml", ".rels"))
    }
    try:
        check_xml(xml, limits.elements, budget)
        book = load_workbook(_Package(xml, budget), read_only=True, keep_links=False)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        if len(visible) > MAX_SHEETS:
            raise FileError("mark.file.too_complex")
        return [sheet_of(sheet.title, _lines(sheet), limits, budget) for sheet in visible]
    except (FileError, GameError):
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise FileError("mark.file.unreadable") from None


class _Package(io.BytesIO):
    """The checked parts as a zip for openpyxl, which it can read only while the budget lasts."""

    def __init__(self, parts: Mapping[str, bytes], budget: Budget) -> None:
        super().__init__()
        self._budget = budget
        with ZipFile(self, "w") as archive:
            for name, part in parts.items():
                archive.writestr(name, part)

    def read(self, size: int | None = -1, /) -> bytes:
        self._budget.check()
        return super().read(size)


def _lines(sheet: Any) -> Iterator[Sequence[object]]:
    sheet.reset_dimensions()  # the size that a sheet states is often wrong
    for values in sheet.iter_rows(values_only=True):
        yield values and [
            *map(_as_shown, values[:MAX_COLUMNS]),
            *filter(None, values[MAX_COLUMNS:]),
        ]


def _as_shown(value: object) -> object:
    """A value whose text is what a CSV of the sheet would hold."""
    match value:
        case str():
            return value.replace("_x000D_", "")  # Excel's escape for the CR of a line break
        case ArrayFormula():
            return value.text
        case float() if value.is_integer():
            return int(value)
        case datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case time():
            return value.isoformat("seconds")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case _:
            return value
