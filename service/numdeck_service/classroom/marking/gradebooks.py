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
from numdeck_service.classroom.marking.pupils import Pupil
from numdeck_service.messages import listed, word

_MOODLE_FIELDS = {
    Kind.EMAIL: "mark.moodle.email",
    Kind.USERNAME: "mark.moodle.username",
    Kind.ID_NUMBER: "mark.moodle.id_number",
    Kind.SIS_ID: "mark.moodle.id_number",
}
_CANVAS_IDS = {
    "ID": [Kind.CANVAS_ID],
    "SIS User ID": [Kind.SIS_ID, Kind.ID_NUMBER],
    "SIS Login ID": [Kind.USERNAME, Kind.EMAIL],
}
_CANVAS_MAXIMUM = "Points Possible"
# Canvas drops such a column, or takes it for one of its own, or for the assignment with that ID.
_CANVAS_RESERVED = re.compile(
    r"(Current|Final|Override) (Score|Points|Grade)|\(\d+\)$"
    r"|^(Student|Section|Root Account|(SIS User |SIS Login |Integration )?ID)$"
)

# A spreadsheet that expects another separator starts a cell after each of those too.
_FORMULA = re.compile(r"""(?:\A|(?<=[;,]))(?=[\s"]*[=+\-@＝＋－＠])""")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class GradebookFile(NamedTuple):
    """A file to import, and what the teacher needs to know to import it."""

    content: bytes
    advice: Sequence[str]


def for_moodle(marks: Marks, title: str = "") -> GradebookFile:
    """Moodle stops at a user whom it cannot find, and by default at a grade above 100."""
    graded, notes = _graded(marks)
    kind = next((each for each in marks.register.id_columns if each in _MOODLE_FIELDS), Kind.EMAIL)
    rows, unknown = [], []
    for pupil in graded:
        if (id_ := pupil.ids.get(kind)) and id_ == _as_text(id_):
            rows.append([id_, pupil.name, pupil.sheet.total, _percent(pupil)])
        else:
            unknown.append(pupil.label)
    if not rows:
        raise UnclearError(Choice.ID, "mark.moodle.no_ids")
    if unknown:
        notes.append(word("mark.moodle.left_out", count=len(unknown), names=first_few(unknown)))
    title, field = _title(marks, title), word(_MOODLE_FIELDS[kind])
    points = word("mark.moodle.own_points", title=title)
    if marks.best_possible:
        points = word("mark.moodle.points", title=title, best=marks.best_possible)
    percent = word("mark.moodle.percent", title=title)
    advice = word("mark.moodle.advice", id=field, grade=percent)
    return GradebookFile(
        _csv([[field, word("mark.pupil"), points, percent], *rows]), [advice, *notes]
    )


def for_canvas(marks: Marks, title: str = "") -> GradebookFile:
    """Canvas matches by each ID in turn, then by exact name, and asks about anyone who is left."""
    graded, notes = _graded(marks)
    if not any(pupil.ids or pupil.name for pupil in graded):
        raise FileError("mark.canvas.no_names")
    if _CANVAS_RESERVED.search(title := _title(marks, title)):
        raise UnclearError(Choice.TITLE, "mark.canvas.reserved", title=title)
    rows: list[Sequence[object]] = [
        ["Student", *_CANVAS_IDS, "Section", title],
        [_CANVAS_MAXIMUM, "", "", "", "", marks.best_possible or 100],
    ]
    for pupil in graded:
        # A namesake's label matches nobody, so Canvas asks, where it would take the first.
        name = pupil.label.replace(_CANVAS_MAXIMUM, _CANVAS_MAXIMUM.lower())
        ids = [next(filter(None, map(pupil.ids.get, kinds)), "") for kinds in _CANVAS_IDS.values()]
        rows.append([name, *ids, "", pupil.sheet.total if marks.best_possible else _percent(pupil)])
    filled = [each for at, each in enumerate(_CANVAS_IDS, 1) if any(row[at] for row in rows[1:])]
    advice = word("mark.canvas.by_name", title=title)
    if filled:
        advice = word("mark.canvas.by_id", ids=listed(filled), title=title)
    if not marks.best_possible:
        notes.append(word("mark.canvas.percent"))
    return GradebookFile(_csv(rows), [advice, *notes])


def _graded(marks: Marks) -> tuple[list[Pupil], list[str]]:
    """The pupils whose totals are fit for a gradebook, and what to say of the others."""
    unsure = [p.label for p in marks.pupils if p.may_be_short and not marks.choices.is_confirmed]
    hopeless = [p.label for p in marks.pupils if not p.sheet.best_possible]
    notes = [word("mark.gradebook.unsure", names=listed(unsure))] if unsure else []
    notes += [word("mark.gradebook.hopeless", names=listed(hopeless))] if hopeless else []
    left_out = {*unsure, *hopeless}
    if graded := [pupil for pupil in marks.pupils if pupil.label not in left_out]:
        return graded, notes
    raise FileError("mark.gradebook.nobody", reasons=" ".join(notes))


def _percent(pupil: Pupil) -> str:
    return f"{100 * pupil.sheet.share:.2f}"


def _title(marks: Marks, chosen: str) -> str:
    """By default a hand is in it, so that one round does not overwrite another."""
    hand = " ".join(map(str, min(marks.hands))) + (" …" if marks.hands[1:] else "")
    return as_label(chosen) or word("mark.gradebook.title", hand=hand)


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    written = io.StringIO()
    csv.writer(written).writerows([_as_text(str(cell)) for cell in row] for row in rows)
    return written.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the mark


def _as_text(cell: str) -> str:
    """The cell with a ' wherever a spreadsheet could start a formula."""
    return _FORMULA.sub("'", _CONTROLS.sub(" ", cell))
