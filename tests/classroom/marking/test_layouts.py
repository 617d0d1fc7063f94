"""What the readers of the layouts make of cells. The command's tests run every whole export."""

import pytest

from tests.classroom.marking.command import NO_HAND, report, scored, totals
from tests.classroom.marking.exports import (
    FOR_247,
    FOR_274,
    TOTALS,
    brightspace,
    canvas,
    cloze,
    plain,
    quiz,
)


def test_each_blank_of_a_cloze_question_is_a_question():
    assert list(totals(cloze()).values()) == list(TOTALS.values())


@pytest.mark.parametrize("part", ["part 1:", "Teil 1:", "parte 1:", "partie 1\u00a0:"])
def test_a_cloze_answer_loses_its_label(part):
    rows = quiz(["A", "Make 274: _____", f"{part} {FOR_274}"], ["B", "Make 274: _____", "-"])
    assert totals(rows) == {"A": 10, "B": 0}


def test_an_essays_six_spaces_are_line_breaks():
    essay = "      ".join(["10*7", "70*4", "280-6"])
    assert totals(quiz(["A", "Make 274. Show your working.", essay])) == {"A": 10}


@pytest.mark.parametrize(
    ("cell", "result"),
    [
        ("<p>10&times;7=70</p><p>70&nbsp;&times;&nbsp;4</p>", "280"),
        ('<div dir="ltr">10*7<br>70*4<br/></div>', "280"),
        ("<ol><li>10*7</li><li>70*4</li></ol>", "280"),
        (f'<p><span style="{"color: red; " * 200}"><b>7</b>5</span> + 4</p>', "79"),
        ("<p><s>75*2</s>75&#43;4<!-- 6 --></p><style>p {top: 2}</style>", "79"),
        ("<p>7<sup>5</sup></p>", ""),
        ("<math><msup><mn>7</mn><mn>5</mn></msup></math>", ""),
        ("<table><tr><td>7</td><td>5</td></tr></table>", ""),
    ],
    ids=range(8),
)
def test_html_is_read_as_it_would_be_shown(cell, result):
    [player] = scored([["Name", "<b>Make</b>&nbsp;274"], ["A", cell]])["players"]
    assert player["verdicts"][0]["result"] == result


def test_a_picture_is_an_unread_answer_and_an_empty_paragraph_is_none():
    rows = [["Name", "Make 274"], ["A", '<p><img src="working.png"></p>'], ["B", "<p>&nbsp;</p>"]]
    assert "A ? 0 B - 0" in report(rows)


def test_a_canvas_question_that_a_pupil_did_not_draw_does_not_count():
    rows = canvas()[:3]
    rows[1][9:11], rows[2][7:11] = ["", ""], ["", "", "6*4*10", 0]
    assert "Pupil Q1 Total (of 10) Pupil A 10 10 Élève B 3 3" in report(rows)


def test_a_canvas_text_is_no_question():
    head, *rows = canvas()
    text = ["870: Example: to make 300, write 75 x 4", "0.0"]
    assert totals([head + text, *([*row, "", "0.0"] for row in rows)]) == TOTALS


def test_brightspaces_rows_for_the_options_of_a_question_are_one_attempt():
    head, *rows = brightspace()
    options = [[*rows[1][:6], 3, "MC", "", "How hard?", each, "", 1] for each in ("Easy", "Hard")]
    assert totals([head, *rows[:2], *options, *rows[2:]], "--attempt last") == TOTALS


def test_a_brightspace_row_that_is_missing_is_a_blank():
    rows = [row for row in brightspace() if row[2:4] + row[6:7] != ["Élève", "B", 2]]
    assert "Total (of 20) Pupil A 10 10 20 Élève B 10 - 10" in report(rows)


def test_brightspaces_key_is_not_taken_for_a_short_answer_that_was_left_blank():
    rows = brightspace()
    rows[4][9:11] = ["Make 300", "75*4"]
    assert totals(rows) == TOTALS


@pytest.mark.parametrize(
    "rows",
    [
        [["Name", "Numbers", "Make 24"], ["A", "3 3 8 8", "8/(3-8/3)"], ["B", "1,2,3,4", "4*3*2"]],
        [
            ["Name", "Cards", "Target", "Answer"],
            ["A", "3 3 8 8", 24, "8/(3-8/3)"],
            ["B", "1,2,3,4", 24, "4*3*2"],
        ],
    ],
)
def test_a_row_may_give_its_own_numbers(rows):
    assert totals(rows, "--variant twenty-four", NO_HAND) == {"A": 10, "B": 0}


def test_other_questions_are_passed_over_and_named():
    others = {"How hard was it, from 1 to 5?": "4", "Class": "7B", "Date (week 3)": "4/3/2030"}
    rows = plain()
    rows = [[*rows[0], *others], *([*row, *others.values()] for row in rows[1:])]
    assert totals(rows) == TOTALS
    assert "questions of the game: D “How hard was it, from 1 to 5?”, E “Class”" in report(rows)
    shuffled = quiz(
        ["A", "Any comments?", "Fun", "Make 274", FOR_274],
        ["B", "Make 247", FOR_247, "Any comments?", "-"],
    )
    assert totals(shuffled) == {"A": 10, "B": 10}
