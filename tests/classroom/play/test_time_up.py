"""The clock never takes a score away: when it runs out, the best that was complete is marked."""

import re

import pytest

from numdeck_service.budget import UNLIMITED
from numdeck_service.classroom.activity import Activity
from numdeck_service.classroom.play import comments
from numdeck_service.classroom.play.attempt import Attempt, Ticket
from numdeck_service.classroom.play.controller import controller_for
from numdeck_service.classroom.play.report import Report
from numdeck_service.classroom.site import Site
from tests.classroom.seat import RefusedError, Seat, answers, text_of

PUZZLE = {"variant": "countdown", "entry": "type", "numbers": "100 75 50 25 4 2", "targets": "329"}
NEAR = "75×4+25"  # 7 points
LINES = "75 × 4 = 300\n300 + 25 = 325"
RIGHT_ROW = {
    "number": "451",
    "root": "21.23676",
    "combination": "COMBINATION_TWO_PAIRS",
    "points": "26",
}
RESTORED = "the best that you had finished"


def at_the_table(course, way, **fields):
    fields = {"time_limit": 30, "seed": "a", **(fields or PUZZLE)}
    seat = Seat.at_link(course.http, **fields) if way == "open" else course.launch(**fields)
    seat.move("turn")
    return seat


def run_out(course, seat, way, fields):
    """Hand in at zero. A late sheet's last words are saved in time, and it arrives with others."""
    if way == "late":
        seat.move("save", fields)
    course.wait(40 if way == "late" else 30)
    seat.move("hand-in", answers("100×4−75+2") if way == "late" else fields)


@pytest.mark.parametrize("way", ["open", "graded", "late"])
@pytest.mark.parametrize(
    ("checked", "last", "counted", "points"),
    [
        (LINES, f"{LINES}\n325-", LINES, 7),
        ("", f"{LINES}\n325-", LINES, 7),
        ("", f"{NEAR}+", NEAR, 7),
        ("", f"{NEAR}+(2×", NEAR, 7),
        ("", f"{NEAR}=32", NEAR, 7),
        ("", "(100−25)×4+(50÷2)+", "(100−25)×4+(50÷2)", 7),
        ("", f"{LINES}\n325 − 2 = 323", LINES, 7),
        ("", f"{LINES}\n100 + 2 = 102", LINES, 7),
        (NEAR, "75×4+", NEAR, 7),
        (NEAR, "", NEAR, 7),
        (NEAR, "100×2", NEAR, 7),
        (NEAR, "75×4+250", NEAR, 7),
        (LINES, "75 × 4 = 300", LINES, 7),
        (NEAR, f"{NEAR}+2", f"{NEAR}+2", 7),
        (NEAR, "(75+2+4)×", NEAR, 7),
        ("75×4", "75×4+", "75×4+", 0),
    ],
)
def test_the_best_complete_answer_is_marked(course, way, checked, last, counted, points):
    seat = at_the_table(course, way)
    if checked:
        seat.move("check", answers(checked))
    run_out(course, seat, way, answers(last))
    assert f"{points} of a possible 10" in seat.text
    shown = re.search(r'class="feedback">.*?<code>(.*?)</code>', seat.html, re.DOTALL)
    assert text_of(shown[1]) == text_of(counted)
    assert (RESTORED in seat.text) == (counted != last)
    assert course.grades == ([] if way == "open" else [("Ada", points, 10)])


def test_the_best_answer_outlasts_worse_ones_for_each_target(course):
    seat = at_the_table(course, "open", **PUZZLE | {"targets": "329 175"})
    for sheet in [(NEAR, "100+75"), ("75×4+25−2", "100+75+2"), ("", "100+75+"), ("7", "")]:
        seat.move("save", answers(*sheet))
    run_out(course, seat, "open", answers("75", "4"))
    assert "17 of a possible 20" in seat.text


def test_an_answer_that_was_erased_between_two_saves_counts(course):
    seat = at_the_table(course, "graded")
    seat.move("hand-in", answers("75"), erased=[["answer-0", NEAR], ["x", "y"]], time_up=True)
    assert course.grades == [("Ada", 7, 10)]


def test_nothing_that_arrives_late_counts_as_erased_in_time(course):
    seat = at_the_table(course, "graded")
    course.wait(40)
    with pytest.raises(RefusedError, match="Time is up"):
        seat.move("save", erased=[["answer-0", NEAR]])
    seat.move("look", erased=[["answer-0", NEAR]])
    seat.move("hand-in", erased=[["answer-0", NEAR]], time_up=True)
    assert course.grades == [("Ada", 0, 10)]


@pytest.mark.parametrize(("time_limit", "time_up"), [(30, False), ("", True)])
def test_a_sheet_that_is_handed_in_by_choice_is_marked_as_it_stands(course, time_limit, time_up):
    seat = at_the_table(course, "graded", **PUZZLE, time_limit=time_limit)
    seat.move("check", answers(NEAR))
    seat.move("hand-in", answers(f"{NEAR}+"), time_up=time_up)
    assert course.grades == [("Ada", 0, 10)]


def test_the_closing_date_takes_no_score_away(course):
    seat = at_the_table(course, "graded", **PUZZLE, time_limit="", closes_at=course.date_in(20))
    seat.move("check", answers(NEAR))
    run_out(course, seat, "late", answers("75×"))
    assert course.grades == [("Ada", 7, 10)]


@pytest.mark.parametrize("way", ["graded", "late"])
def test_the_comment_the_review_and_the_report_have_what_was_counted(course, way):
    seat = at_the_table(course, way)
    run_out(course, seat, way, answers(f"{LINES}\n325 + 2 = 327\n327 +"))
    [comment] = course.comments
    assert "«75 × 4 = 300 ↵ 300 + 25 = 325 ↵ 325 + 2 = 327» That makes 327: 7 points." in comment
    assert "the best that was finished" in comment

    site = Site(course.service.catalogue, run=None)
    ticket = Ticket(Activity.from_fields(PUZZLE, site.games), "a", key="")
    review = controller_for(site, Attempt(ticket, comments.read(comment, ticket), 0), {}, UNLIMITED)
    assert review.result().values["marks"] == course.grades[0][1:] == (7, 10)
    summary = Report.of(review.game).summarise([review], UNLIMITED)
    assert not summary.mistakes
    assert not summary.unread


def test_the_longest_sheets_are_marked_at_zero(course):
    seat = at_the_table(course, "graded", variant="ordinals")
    course.work_seconds = 10
    for card in seat.numbers[:2]:
        seat.move("save", answers(*[f"{card}=" * 240] * 18))
    run_out(course, seat, "graded", answers(*["1+" * 500] * 18))
    assert len(course.grades) == 1


@pytest.mark.parametrize("way", ["open", "graded", "late"])
@pytest.mark.parametrize(
    ("saved", "last", "right"),
    [
        ({}, {"root": "21.2", "combination": "", "points": ""}, 1),
        ({}, {"number": "451 = 400 +"}, 4),
        ({}, {"points": "26 +"}, 4),
        ({}, {"number": "451+4"}, 4),
        ({}, {"points": "20 + 6 = 2"}, 4),
        (RIGHT_ROW, {"root": "21.23", "combination": "", "number": ""}, 4),
        (RIGHT_ROW | {"number": "4510"}, {}, 4),
        # The page never says which entry is right, so trying them in turn earns nothing.
        (RIGHT_ROW, {"combination": "COMBINATION_TWO_TRIOS", "points": "7"}, 2),
    ],
)
def test_a_half_written_poker_row_keeps_its_complete_columns(course, way, saved, last, right):
    seat = at_the_table(course, way, variant="calculator-poker")
    if saved:
        seat.move("save", saved)
    run_out(course, seat, way, RIGHT_ROW | last)
    assert f"{right} of 12" in seat.text
    assert course.grades == ([] if way == "open" else [("Ada", right, 12)])


def test_a_poker_row_owes_nothing_to_the_row_before(course):
    seat = at_the_table(course, "graded", variant="calculator-poker")
    for move in ["save", "record", "next", "turn"]:
        seat.move(move, RIGHT_ROW)
    course.wait(40)
    seat.move("hand-in")
    assert course.grades == [("Ada", 4, 12)]
    assert "Round 2" not in course.comments[0]
