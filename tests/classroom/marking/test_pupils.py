"""Whose the rows are, which were finished, and which count."""

import pytest

from tests.classroom.marking.command import IN_ORDER, gradebook, refusal, report, totals
from tests.classroom.marking.exports import FOR_247, FOR_274, TOTALS, brightspace, moodle, quiz

NEAR = "75*4-10*2-7"
COUNTS = pytest.mark.parametrize(("attempt", "total"), [("best", 10), ("first", 9), ("last", 0)])


@COUNTS
def test_one_attempt_counts(tmp_path, attempt, total):
    rows = [
        ["Name", "Email", "Make 274"],
        ["A", "a@x", NEAR],
        ["a", "A@x", FOR_274],
        ["A", "a@x", "-"],
    ]
    written, said = gradebook(tmp_path, "moodle", rows, f"--attempt {attempt}")
    assert [row[2] for row in written[1:]] == [str(total)]
    assert f"has attempts in rows 2, 3 and 4. The {attempt} counts" in said


@COUNTS
@pytest.mark.parametrize(
    ("header", "when"),
    [
        ("attempt", ["1", "2", "10"]),
        (
            "Timestamp",
            [f"2030/03/04 {each} GMT+1" for each in ("9:05:00 am", "12:05:00 pm", "1:05:00 pm")],
        ),
        (
            "Started",
            ["28 February 2030  9:10 AM", "4 March 2030  9:10 AM", "4 March 2030 10:00 AM"],
        ),
        ("Begonnen", ["30. Januar 2030 09:10", "4. März 2030 09:10", "1. Mai 2030 08:00"]),
        (
            "Comenzado el",
            [f"{day} de 2030, 09:10" for day in ("9 de marzo", "10 de marzo", "2 de abril")],
        ),
        ("Start time", ["30.01.30 09:10:00", "01.02.30 09:10:00", "02.02.30 09:00:00"]),
        ("Start time", ["1/12/30 9:10:00", "2/1/30 9:10:00", "2/3/30 9:00:00"]),
    ],
)
def test_first_and_last_go_by_the_attempts_and_not_by_the_rows(header, when, attempt, total):
    first, second, third = (
        [w, "A", "a@x", a] for w, a in zip(when, [NEAR, FOR_274, "2"], strict=True)
    )
    rows = [[header, "Name", "Email", "Make 274"], third, first, second]
    assert totals(rows, f"--attempt {attempt}") == {"A": total}


@pytest.mark.parametrize(("attempt", "total"), [("best", 20), ("first", 19), ("last", 10)])
@pytest.mark.parametrize("step", [1, -1])
def test_all_tries_are_one_attempt_in_either_order(tmp_path, step, attempt, total):
    head = [
        "First name",
        "Email address",
        "Status",
        "Started",
        "Completed",
        "Response 1",
        "Response 2",
    ]
    tries = [
        ["Sam", "a@x", "", "10:00", "10:10", NEAR, FOR_247],
        ["Sam", "", "", "10:00", "10:10", FOR_274, "-"],
        ["Sam", "", "Finished", "10:00", "10:10", "2", "-"],
        ["Sam", "b@x", "", "10:00", "10:10", "2+4", "2"],
        ["Sam", "", "Finished", "10:00", "10:10", "4", "-"],
        ["Kim", "c@x", "", "10:00", "-", FOR_274, "-"],
        ["Kim", "", "In progress", "10:00", "-", "-", FOR_247],
    ]
    flags = f"{IN_ORDER} --attempt {attempt}"
    written, said = gradebook(tmp_path, "moodle", [head, *tries[::step]], flags)
    assert {row[0]: int(row[2]) for row in written[1:]} == {"a@x": total, "b@x": 0}
    assert said.count("Kim") == 1
    tries[0][0] = "Samuel"  # which parts this try from the later ones
    written, _ = gradebook(tmp_path, "moodle", [head, *tries[::step]], flags)
    assert [row[0] for row in written[1:]] == ["b@x"]


def test_pupils_with_one_name_are_merged_only_on_request():
    rows = [["Name", "Email", "Make 274"], *[["Pupil A", "anonymous", a] for a in ("", FOR_274)]]
    assert totals(rows) == {"Pupil A (row 2)": 0, "Pupil A (row 3)": 10}
    assert "marked as different pupils" in report(rows)
    assert totals(rows, "--merge-names") == {"Pupil A": 10}
    rows[1][1], rows[2][1] = "a@x", "b@x"
    assert totals(rows, "--merge-names") == {"Pupil A (a@x)": 0, "Pupil A (b@x)": 10}


@pytest.mark.parametrize("header", ["Email", "Username", "Student ID"])
@pytest.mark.parametrize("placeholder", ["n/a", "N/A", "-", "?", "0", "none", "keine", "anónimo"])
def test_pupils_who_share_a_placeholder_are_not_merged(header, placeholder):
    rows = [["Name", header, "Make 274"], ["Sam", placeholder, NEAR], ["Sam", placeholder, FOR_274]]
    assert totals(rows) == {"Sam (row 2)": 9, "Sam (row 3)": 10}


def test_an_id_that_comes_with_different_names_tells_nobody_apart(tmp_path):
    rows = [
        ["Name", "Email", "Make 274"],
        ["Ada Ash", "home@x", NEAR],
        ["Ben Ash", "home@x", FOR_274],
    ]
    rows += [["Cy Cedar", "cy@x", NEAR], ["cy", "cy@x", FOR_274]]
    assert totals(rows) == {"Ada Ash": 9, "Ben Ash": 10, "cy": 10}
    written, said = gradebook(tmp_path, "moodle", rows)
    assert [row[0] for row in written[1:]] == ["cy@x"]
    assert "different names share an ID: home@x" in said


def test_a_pupil_is_one_though_a_name_is_retyped_or_an_id_left_out(tmp_path):
    rows = [
        ["Name", "Email", "Student ID", "Make 274"],
        ["Ben Müller", "ben@x", "", NEAR],
        ["Benjamin Mueller", "ben@x", "", FOR_274],
        ["Ada Ash", "ada@x", "101", NEAR],
        ["Ada Ash", "", "101", FOR_274],
    ]
    written, _ = gradebook(tmp_path, "moodle", rows)
    assert [(row[0], row[2]) for row in written[1:]] == [("ben@x", "10"), ("ada@x", "10")]


@pytest.mark.parametrize("names", [("Maria Lopez", "Mark Long"), ("Pupil 1", "Pupil 12")])
def test_names_that_only_start_alike_are_two_pupils(names):
    rows = [["Name", "Student ID", "Make 274"], *([name, "1001", FOR_274] for name in names)]
    assert totals(rows) == dict.fromkeys(names, 10)


def test_a_teachers_own_ticks_do_not_say_who_finished():
    rows = [["Name", "Make 274", "Completed"], ["A", FOR_274, "yes"], ["B", NEAR, ""]]
    assert totals(rows) == {"A": 10, "B": 9}


@pytest.mark.parametrize("name", ["Overall average", "Gesamtdurchschnitt", "Moyenne globale", ""])
def test_a_row_of_averages_is_no_pupil(name):
    rows = [*moodle(), [name, "", "", "", "7.50", "", ""]]
    assert totals(rows, IN_ORDER) == TOTALS
    assert "get no grade" not in report(rows, IN_ORDER)


@pytest.mark.parametrize("kind", ["moodle", "canvas"])
@pytest.mark.parametrize("attempt", ["best", "first", "last"])
def test_an_unfinished_attempt_gets_no_grade_and_replaces_none(tmp_path, kind, attempt):
    unfinished = quiz(["A", "Make 274", FOR_274], ["B", "Make 274", "-"], status="In progress")
    never_began = quiz(["C", "-", "-"], status="-")
    finished = quiz(["A", "Make 274", NEAR], ["D", "Make 274", "-"])
    rows = [*unfinished, never_began[1], *finished[1:], unfinished[1]]
    assert totals(rows, f"--attempt {attempt}") == {"A": 9, "D": 0}
    written, said = gradebook(tmp_path, kind, rows, f"--attempt {attempt}")
    assert {cell for row in written for cell in row} & set("ABCD") == {"A", "D"}
    assert "get no grade: A (row 2), B (row 3), C (row 4) and A (row 7)." in said
    assert "Nobody in the file has finished" in refusal(unfinished) + refusal(never_began)


def test_moodles_dashes_tell_of_an_unfinished_attempt_in_any_language():
    rows = [
        ["Nome", "Stato", "Completato", "Tempo impiegato", "Risposta 1"],
        ["A", "In corso", "-", "-", "-"],
        ["B", "Completato", "4 marzo", "5 min", "-"],
    ]
    assert totals(rows, "--name A --answer E --target 274") == {"B": 0}


def test_brightspaces_attempts_are_kept_apart_and_need_an_end():
    rows = brightspace()
    second = [[*row[:4], 2, "", *row[6:10], "", "", 10] for row in rows[1:3]]
    assert totals([*rows, *second], "--attempt last") == TOTALS
    for row in second:
        row[5] = "2030-03-05 9:20 AM"
    assert totals([rows[0], *second, *rows[1:]], "--attempt last") == TOTALS | {"Pupil A": 0}
