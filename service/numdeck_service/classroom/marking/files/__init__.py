"""From a file's bytes to its sheets of text. A library is imported only once a file needs it."""

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.errors import FileError
from numdeck_service.classroom.marking.files.sheets import Sheet
from numdeck_service.classroom.marking.limits import Limits

__all__ = ["Sheet", "check_size", "read_sheets"]

_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_EXCEL = b"\xd0\xcf\x11\xe0"
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument"


def check_size(content: bytes, limits: Limits) -> None:
    if len(content) > limits.file:
        raise FileError("mark.file.too_large", limit=limits.file)


def read_sheets(content: bytes, encoding: str, limits: Limits, budget: Budget) -> list[Sheet]:
    """The visible sheets of an .xlsx, or a CSV as one sheet. A file's name plays no part."""
    check_size(content, limits)
    if content.startswith(_OLD_OR_LOCKED_EXCEL):
        raise FileError("mark.file.old_excel")
    if content.startswith(_ZIP):
        from numdeck_service.classroom.marking.files.archives import unzip

        parts = unzip(content, limits.unzipped)
        if parts.get("mimetype", b"").startswith(_OPEN_DOCUMENT):
            raise FileError("mark.file.ods")
        if [name.lower().endswith(".csv") for name in parts] != [True]:
            from numdeck_service.classroom.marking.files.workbooks import read_workbook

            return read_workbook(parts, limits, budget)
        [content] = parts.values()  # Google Forms zips its CSV
        check_size(content, limits)

    from numdeck_service.classroom.marking.files.delimited import read_csv

    return [read_csv(content, encoding, limits, budget)]
