"""From a file's bytes to its sheets of text. A library is imported only once a file needs it."""

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.errors import FileError
from numdeck_service.classroom.marking.files.sheets import Row, Sheet

__all__ = ["MAX_FILE", "Row", "Sheet", "check_size", "read_sheets"]

MAX_FILE = 1024 * 1024

_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_EXCEL = b"\xd0\xcf\x11\xe0"


def check_size(content: bytes) -> None:
    if len(content) > MAX_FILE:
        raise FileError("mark.file.too_large", limit=MAX_FILE)


def read_sheets(content: bytes, budget: Budget) -> list[Sheet]:
    """The visible sheets of an .xlsx, or a CSV as one sheet. A file's name plays no part."""
    check_size(content)
    if content.startswith(_OLD_OR_LOCKED_EXCEL):
        raise FileError("mark.file.old_excel")
    if content.startswith(_ZIP):
        from numdeck_service.classroom.marking.files.archives import unzip

        parts = unzip(content)
        if [name.lower().endswith(".csv") for name in parts] != [True]:
            from numdeck_service.classroom.marking.files.workbooks import read_workbook

            return read_workbook(parts, budget)
        [content] = parts.values()  # Google Forms zips its CSV
        check_size(content)

    from numdeck_service.classroom.marking.files.delimited import read_csv

    return [read_csv(content, budget)]
