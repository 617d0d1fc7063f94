"""The CSV files that Moodle's and Canvas's gradebooks import."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from numdeck_service.classroom.marking.cells import as_label
from numdeck_service.classroom.marking.errors import Choice, FileError, UnclearError
from numdeck_service.classroom.marking.headers import Kind
from numdeck_service.classroom.marking.lists import first_few
from numdeck_service.classroom.marking.marks import Marks
from numdeck_service.messages import word

_CANVAS_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_CANVAS_MAXIMUM = "Points Possible"

# A spreadsheet that expects another separator starts a cell after each of those too.
_FORMULA = re.compile(r"""(?:\A|(?<=[;,]))(?=[\s"]*[=+\-@＝＋－＠])""")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class GradebookFile(NamedTuple):
    """A file to import, and what the teacher needs to know to import it."""

    content: bytes
    advice: Sequence[str]


def for_moodle(marks: Marks, title: str = "") -> GradebookFile:
    """Moodle stops at a user whom it cannot find, and by default at a grade above 100."""
    column, best = marks.identity.id, marks.scored.best_possible
    rows, left_out = [], []
    for pupil, sheet in zip(marks.pupils, marks.scored.players, strict=True):
        if pupil.attempt.id and pupil.attempt.id == _as_text(pupil.attempt.id):
            percent = f"{100 * sheet.total / best if best else 0:.2f}"
            rows.append([pupil.attempt.id, pupil.attempt.name, sheet.total, percent])
        else:
            left_out.append(pupil.label)
    if not column or not rows:
        raise UnclearError(Choice.ID, "mark.moodle.no_ids")
    title, id_title = _title(marks, title), as_label(column.title) or column.letter
    points = word("mark.moodle.points", title=title, best=best)
    percent = word("mark.moodle.percent", title=title)
    advice = [word("mark.moodle.advice", id=id_title, grade=percent)]
    if left_out:
        advice.append(word("mark.moodle.left_out", count=len(left_out), names=first_few(left_out)))
    return GradebookFile(_csv([[id_title, word("mark.pupil"), points, percent], *rows]), advice)


def for_canvas(marks: Marks, title: str = "") -> GradebookFile:
    """Canvas matches by SIS ID, then login, then exact name, and asks about anyone who is left."""
    if not any(pupil.attempt.id or pupil.attempt.name for pupil in marks.pupils):
        raise FileError("mark.canvas.no_names")
    column, title = marks.identity.id, _title(marks, title)
    is_sis_id = column is not None and Kind.ID_NUMBER in column.header.kinds
    rows: list[Sequence[object]] = [
        [*_CANVAS_COLUMNS, title],
        [_CANVAS_MAXIMUM, "", "", "", "", marks.scored.best_possible],
    ]
    for pupil, sheet in zip(marks.pupils, marks.scored.players, strict=True):
        # A namesake's label matches nobody, so Canvas asks, where it would take the first.
        name = pupil.label.replace(_CANVAS_MAXIMUM, _CANVAS_MAXIMUM.lower())
        ids = [pupil.attempt.id, ""] if is_sis_id else ["", pupil.attempt.id]
        rows.append([name, "", *ids, "", sheet.total])
    if column:
        return GradebookFile(_csv(rows), [word("mark.canvas.by_id", column=column, title=title)])
    return GradebookFile(_csv(rows), [word("mark.canvas.by_name", title=title)])


def _title(marks: Marks, chosen: str) -> str:
    """By default the hand is in it, so that one round does not overwrite another."""
    hand = " ".join(map(str, marks.round.numbers))
    return as_label(chosen) or word("mark.gradebook.title", hand=hand)


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    written = io.StringIO()
    csv.writer(written).writerows([_as_text(str(cell)) for cell in row] for row in rows)
    return written.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the mark


def _as_text(cell: str) -> str:
    """The cell with a ' wherever a spreadsheet could start a formula."""
    return _FORMULA.sub("'", _CONTROLS.sub(" ", cell))
