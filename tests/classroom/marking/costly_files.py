"""The dearest files known: those that are refused, and the largest that are marked."""

import io
import random
import struct
import zlib
from string import ascii_uppercase
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

from tests.classroom.marking.exports import as_csv, as_xlsx, plain

SHEET, STRINGS, STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"
_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def zipped(parts, method=ZIP_DEFLATED):
    content = io.BytesIO()
    with ZipFile(content, "w", method) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def parts_of(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def workbook(changed, method=ZIP_DEFLATED):
    return zipped(parts_of(as_xlsx(plain())) | changed, method)


def sheet(rows, before=""):
    return workbook(
        {SHEET: f"{before}<worksheet {_MAIN}><sheetData>{rows}</sheetData></worksheet>"}
    )


def _understated_bomb():
    """200 MB that claim to be 100 bytes, with the checksum of those."""
    content = bytearray(zipped({"[Content_Types].xml": bytes(200_000_000)}))
    entry = content.rindex(b"PK\x01\x02")
    struct.pack_into("<I", content, entry + 16, zlib.crc32(bytes(100)))
    struct.pack_into("<I", content, entry + 24, 100)
    return bytes(content)


def _shared_formula():
    first = f'<c r="A1"><f t="shared" si="0">{"B1+" * 50_000}1</f></c>'
    return sheet("<row>" + first + '<c r="B1"><f t="shared" si="0"/></c>' * 10_000 + "</row>")


def whole_year(pupils=555, targets=18, answer="75*4=300\n10*2=20\n300-20-6=274"):
    header = ["Name", *(f"Make {200 + at}" for at in range(targets))]
    return [header, *([f"Pupil {at}", *[answer] * targets] for at in range(pupils))]


def all_wrong(pupils, lines):
    """A class in which each answer has its own slips, in so many lines."""
    pick, rows = random.Random(1).randint, whole_year(pupils)
    for row in rows[1:]:
        row[1:] = ["\n".join(f"75*4={pick(301, 999)}" for _ in range(lines)) for _ in row[1:]]
    return rows


def _formatted():
    """A year group's workbook, and 15,000 more rows of 26 cells that have only a format."""
    parts = parts_of(as_xlsx(whole_year()))
    cells = "".join(f'<c r="{letter}{{0}}" s="0"/>' for letter in ascii_uppercase)
    empty = "".join(f'<row r="{{0}}">{cells}</row>'.format(n) for n in range(600, 15_600))
    return zipped(
        parts | {SHEET: parts[SHEET].replace(b"</sheetData>", f"{empty}</sheetData>".encode())}
    )


_TOO_MANY = "at most 10,000 answers, blank ones included. Mark one class at a time."
_COMPLEX, _DAMAGED = "far more than a form's answers", "damaged"
REFUSED = {
    "too many bytes": (lambda: b"a,b\n" * 300_000, "at most 1,048,576 bytes"),
    "a zip bomb": (lambda: workbook({SHEET: bytes(50_000_000)}), "16,777,216 bytes once"),
    "a bomb that understates its size": (_understated_bomb, _DAMAGED),
    "bzip2": (lambda: workbook({}, ZIP_BZIP2), _DAMAGED),
    "5,000 parts": (lambda: zipped(dict.fromkeys(map(str, range(5_000)), "")), _COMPLEX),
    "entities": (lambda: sheet("&e9;", f'<!DOCTYPE a [<!ENTITY e0 "a">{_ENTITIES}]>'), _COMPLEX),
    "a far row": (lambda: sheet('<row r="999999999"><c><v>1</v></c></row>'), _COMPLEX),
    "a far column": (lambda: sheet('<row><c r="XFD1"><v>1</v></c></row>'), "200 columns"),
    "a million cells": (lambda: sheet(f"<row>{'<c/>' * 1_000_000}</row>"), _COMPLEX),
    "many shared strings": (
        lambda: workbook({STRINGS: f"<sst {_MAIN}>{'<si/>' * 700_000}</sst>"}),
        _COMPLEX,
    ),
    "a huge shared string": (
        lambda: workbook({STRINGS: f"<sst {_MAIN}><si><t>{'a' * 17_000_000}</t></si></sst>"}),
        "once it is unzipped",
    ),
    "one long text in many cells": (lambda: as_xlsx([["a" * 9_000] * 100] * 5), _COMPLEX),
    "many styles": (lambda: workbook({STYLES: f"<a>{'<xf/>' * 50_000}</a>"}), _COMPLEX),
    "a long namespace": (lambda: sheet(f'<row xmlns="{"a" * 1_000_000}"/>'), _COMPLEX),
    "a long shared formula": (_shared_formula, _COMPLEX),
    "half a million columns": (lambda: b"a," * 500_000, "200 columns"),
    "a million blank lines": (lambda: b"\n" * 1_000_000, "is empty"),
    "one long cell": (lambda: b"a" * 1_000_000, "far too long"),
    "too many rows": (lambda: b"a,b\n" * 200_000, _TOO_MANY),
    "too many answers": (lambda: as_csv(whole_year(556, 18, "1")), _TOO_MANY),
    "too many blanks": (lambda: as_csv([*whole_year(0, 199), *[["a"]] * 9_000]), _TOO_MANY),
    "too much working": (lambda: as_csv(all_wrong(555, lines=3)), "150,000 characters"),
    "a row of 99,000 cells": (lambda: sheet(f"<row>{'<c/>' * 99_000}</row>"), "is empty"),
}
"""A function that makes each file, and words of its refusal."""

LARGEST = {
    "a year group": lambda: as_csv(whole_year(answer="75×4=300\n300-20-6=274"), "cp1252"),
    "a year group's workbook": _formatted,
    "ten problems each": lambda: as_csv(whole_year(answer="+".join(map(str, range(300, 324))))),
}
