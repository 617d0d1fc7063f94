"""Reading a CSV, whatever its separator and encoding."""

import csv
import io
import threading

import chardet
from clevercsv import Detector

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.errors import Choice, FileError, UnclearError
from numdeck_service.classroom.marking.files.sheets import Sheet, sheet_of
from numdeck_service.classroom.marking.limits import Limits

# Among all encodings, a few lines of × and ÷ can pass for another alphabet.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]
_SAMPLE = 4_096

_detecting = threading.Lock()  # CleverCSV changes a global limit while it detects


def read_csv(content: bytes, encoding: str, limits: Limits, budget: Budget) -> Sheet:
    encoding = encoding or _encoding(content)
    try:
        text = content.decode(encoding).removeprefix("\ufeff").replace("\0", "")
    except (UnicodeError, LookupError):
        raise UnclearError(Choice.ENCODING, "mark.file.bad_encoding", sent=encoding) from None
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=_separator(text), skipinitialspace=True, strict=True)
    try:
        sheet = sheet_of("", reader, limits, budget)
    except csv.Error:
        raise FileError("mark.file.bad_csv", line=reader.line_num) from None
    is_unicode = text.isascii() or encoding.lower().startswith("utf")
    return sheet if is_unicode else sheet._replace(encoding=encoding)


def _encoding(content: bytes) -> str:
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
    return found["encoding"] or "utf-8"


def _separator(text: str) -> str:
    sample = text[:_SAMPLE].replace(", ", " ")  # the commas of "75, 10, 7" part no cells
    with _detecting:
        dialect = Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    return (dialect and dialect.delimiter) or ","
