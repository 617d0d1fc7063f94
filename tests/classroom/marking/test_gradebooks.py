"""The files for Moodle's and Canvas's gradebooks."""

import re

import pytest

from tests.classroom.marking.command import IN_ORDER, NO_HAND, gradebook, refusal
from tests.classroom.marking.exports import (
    FOR_247,
    FOR_274,
    as_csv,
    blackboard,
    brightspace,
    canvas,
    microsoft,
    moodle,
    quiz,
)


def test_moodles_file_has_only_pupils_whom_it_can_match(tmp_path):
    export = moodle()
    export[1][2] = ""
    rows, said = gradebook(tmp_path, "moodle", export, IN_ORDER)
    assert rows == [
        ["Email address", "Pupil", "Week (points of 20)", "Week (percent)"],
        ["b@school.example", "Élève B", "10", "50.00"],
        ["c@school.example", "Schüler C", "3", "15.00"],
    ]
    assert "is left out: Pupil A" in said


def test_no_file_is_written_that_moodle_would_refuse(tmp_path):
    assert "never by name" in refusal(microsoft(), f"--moodle {tmp_path / 'grades.csv'}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("file", "ids"),
    [
        (moodle(), ["", "", "a@school.example"]),
        (moodle(email="ID number"), ["", "a@school.example", ""]),
        (canvas(), ["70", "S0", ""]),
        (brightspace(), ["", "500", "user0"]),
        (microsoft(), ["", "", ""]),
    ],
)
def test_canvass_file_has_its_own_columns(tmp_path, file, ids):
    rows, _ = gradebook(tmp_path, "canvas", file, IN_ORDER)
    assert rows[:3] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week"],
        ["Points Possible", "", "", "", "", "20"],
        ["Pupil A", *ids, "", "20"],
    ]


@pytest.mark.parametrize("kind", ["moodle", "canvas"])
def test_a_pupils_text_stays_text(tmp_path, kind):
    names = ["=1+1", "+1", "'-1", "@A1", "\t=2", "\x01=3", "A;=1", "A\n=1", "\x1b[31mA"]
    export = [[name, f"{at}@x", "\x1b[2J"] for at, name in enumerate(names)]
    rows, said = gradebook(
        tmp_path, kind, [["Name", "Email", "Make 274"], *export, ["Points Possible", "=1@x", ""]]
    )
    assert len(rows) > len(names)
    assert not [cell for row in rows for cell in row if re.search(r"(^|;)\s*[=+\-@]", cell)]
    assert not [row for row in rows[2:] if "Points Possible" in row[0]]
    assert "\x1b" not in said


@pytest.mark.parametrize(
    ("file", "field", "first"),
    [
        (moodle(email="Username"), "Email address", "a@school.example"),
        (blackboard(), "Username", "user1"),
        (canvas(), "ID number", "S0"),
    ],
)
def test_an_id_is_named_by_what_it_holds(tmp_path, file, field, first):
    rows, said = gradebook(tmp_path, "moodle", file, IN_ORDER)
    assert (rows[0][0], rows[1][0]) == (field, first)
    assert f"change “Map to” from the user ID to “{field}”" in said


def test_canvass_advice_names_the_ids_that_it_will_match(tmp_path):
    _, said = gradebook(tmp_path, "canvas", canvas())
    assert "SIS User IDs are from column C “sis_id”" in said
    assert "matches pupils by ID and SIS User ID" in said


@pytest.mark.parametrize("title", ["Term 1 Final Score", "Current Grade", "Week (3)", "Section"])
def test_a_title_that_canvas_would_drop_or_mistake_is_refused(tmp_path, title):
    said = refusal(canvas(), f"--title '{title}' --canvas {tmp_path / 'grades.csv'}")
    assert (said.endswith("Use --title."), list(tmp_path.iterdir())) == (True, [])


def test_each_grade_is_out_of_the_pupils_own_best_possible(tmp_path):
    rows = quiz(
        ["A", "Make 274 from 75, 10, 7, 6, 4, 2", "75*4-10*2-7"],
        ["B", "Make 85 from 3, 3, 2, 2, 1, 1", "3*3*(2+1)*(2+1)"],  # 81 is as near as can be
        ["C", "Make 999 from 3, 3, 2, 2, 1, 1", "3"],
    )
    for_moodle, said = gradebook(tmp_path, "moodle", rows, line=NO_HAND)
    assert [row[2:] for row in for_moodle] == [
        ["Week (points)", "Week (percent)"],
        ["9", "90.00"],
        ["6", "100.00"],
    ]
    assert "Pupil Q1 Total A 9 9/10 B 6 6/6 C 0 0/0" in said
    assert "no points could be won on their questions: C." in said
    for_canvas, _ = gradebook(tmp_path, "canvas", rows, line=NO_HAND)
    assert [row[-1] for row in for_canvas[1:]] == ["100", "90.00", "100.00"]


@pytest.mark.parametrize("kind", ["moodle", "canvas"])
@pytest.mark.parametrize(
    "answers", [[FOR_274, "06-Feb"], [FOR_274, "(75+7)*6÷2"], [FOR_247, FOR_274]], ids=str
)
def test_a_total_that_the_file_may_have_spoilt_needs_confirming(tmp_path, kind, answers):
    rows = [["Name", "Email", "Response 1", "Response 2"], ["Spoilt", "s@x", *answers]]
    rows += [[name, f"{name}@x", FOR_274, FOR_247] for name in "AB"]
    file = as_csv(rows, "mac-roman")
    written, said = gradebook(tmp_path, kind, file, IN_ORDER)
    assert ("Spoilt" in str(written), "or confirm the marks: Spoilt." in said) == (False, True)
    assert "Spoilt" in str(gradebook(tmp_path, kind, file, f"{IN_ORDER} --confirm")[0])
