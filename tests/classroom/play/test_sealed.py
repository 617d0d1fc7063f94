import re

import pytest

from numdeck import v1
from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.play import moves
from tests.classroom.course import SEED
from tests.classroom.seat import RefusedError, answers, right_row


def turned(course, variant="countdown", **fields):
    """A seat with its cards turned over, and the model solutions."""
    seat = course.launch(variant=variant, **fields)
    seat.move("turn")
    request = v1.SolveTargetRequest(variant=variant, numbers=seat.numbers, targets=seat.targets)
    return seat, course.ask(request).solutions


def poker_hands(course):
    deal = course.ask(v1.DealRequest(variant="calculator-poker", seed=SEED)).poker_deal
    return course.ask(v1.ScoreGameRequest(players=deal.players)).players[0].hands


def test_a_round_is_graded_against_the_best_possible_total(course):
    seat, solutions = turned(course, "ordinals", seed="b")
    best = sum(solution.points for solution in solutions)
    assert best < 180
    seat.move("hand-in", answers(*(solution.expression for solution in solutions)))
    assert course.grades[-1] == ("Ada", best, best)


def test_a_round_with_nothing_to_score_is_never_dealt(course):
    passed_over = 0
    for seed in "abcdefghij":
        seat, [solution] = turned(course, "long-shot", seed=seed)
        assert solution.points
        first = course.ask(v1.DealRequest(variant="long-shot", seed=seed)).numbers_deal
        passed_over += (seat.numbers, seat.targets) != (first.numbers, first.targets)
    assert passed_over


def test_poker_is_graded_on_the_sheet_and_not_on_the_cards(course):
    seat = course.launch(variant="calculator-poker")
    slips = [{}, {"points": "lots"}, {"root": "", "number": "1"}]
    for hand, slip, then in zip(
        poker_hands(course), slips, ["next", "next", "hand-in"], strict=True
    ):
        seat.move("turn")
        seat.move("record", right_row(hand) | slip)
        assert "What if" not in seat.text
        assert "The hand scores" not in seat.text
        seat.move(then)
    assert course.grades == [("Ada", 9, 12)]
    assert "What if" in seat.text
    assert "The hand scores" in seat.text


def test_face_down_cards_are_in_neither_the_page_nor_its_progress(course):
    for variant in ["calculator-poker", "poker-neighbor", "twenty-four"]:
        seats = [course.launch(variant=variant, seed=seed) for seed in [SEED, "another seed"]]
        for seat in seats:
            seat.move("look")
            assert course.tokens.unseal(seat.progress)["progress"] == {}
        assert seats[0].html == seats[1].html


@pytest.mark.parametrize("move", ["check", "hint", "hand-in", "next", "resend", "root", "record"])
@pytest.mark.parametrize("variant", ["countdown", "calculator-poker"])
def test_nothing_is_given_before_the_cards_are_turned(course, variant, move):
    with pytest.raises(RefusedError, match="out of turn"):
        course.launch(variant=variant).move(move)


def test_the_dealers_split_cannot_be_called_and_no_round_follows(course):
    with pytest.raises(RefusedError, match="out of turn"):
        course.launch(variant="countdown").move("call", {"pile-0": 0})
    seat, _ = turned(course)
    seat.move("hand-in")
    for move in ["next", "hand-in", "resend", "check"]:
        with pytest.raises(RefusedError, match="out of turn"):
            seat.move(move)
    assert len(course.grades) == 1


def test_hints_stop_short_of_the_solution_and_competition_has_none(course):
    seat, _ = turned(course)
    assert seat.move("hint", {"level": 2})["is_last"]
    with pytest.raises(RefusedError, match="403 No hint"):
        seat.move("hint", {"level": 3})
    with pytest.raises(RefusedError, match="403 No hint"):
        turned(course, mode="competition")[0].move("hint")


@pytest.mark.parametrize(
    ("solutions", "at_hand_in", "after_closing"),
    [("after-hand-in", True, True), ("after-closing", False, True), ("never", False, False)],
)
@pytest.mark.parametrize("variant", ["countdown", "calculator-poker"])
def test_solutions_show_when_the_teacher_chose(
    course, variant, solutions, at_hand_in, after_closing
):
    seat = course.launch(variant=variant, solutions=solutions, closes_at=course.date_in(600))
    shown = []
    for move, wait in [("turn", 0), ("hand-in", 610), ("look", 0)]:
        seat.move(move)
        shown.append('class="solution"' in seat.html or "<mark>" in seat.html)
        course.wait(wait)
    assert shown == [False, at_hand_in, after_closing]


@pytest.mark.parametrize("variant", ["countdown", "calculator-poker", "poker-multiples"])
def test_a_closed_activity_cannot_be_started(course, variant):
    seat = course.launch(variant=variant, solutions="after-closing", closes_at=course.date_in(-60))
    with pytest.raises(RefusedError, match="has closed"):
        seat.move("turn")
    seat.move("look")
    if variant == "poker-multiples":
        seat.move("multiply", {"multiplier": 9})
    assert "This activity closed on" in seat.text
    assert "The solutions" in seat.text
    with pytest.raises(RefusedError, match="has closed"):
        seat.move("hand-in")


def test_the_solutions_after_closing_are_for_the_split_that_was_called(course):
    fields = {"caller": "player", "solutions": "after-closing", "closes_at": course.date_in(-60)}
    seat = course.launch(variant="countdown", **fields)
    seat.move("look")
    assert "The solutions" not in seat.text
    seat.move("call", {"pile-0": 4})
    assert "The solutions" in seat.text
    assert {"100", "75", "50", "25"} <= set(re.findall(r">(\d+)<", seat.html))


@pytest.mark.parametrize(("saved_in_time", "score"), [(True, 10), (False, 0)])
def test_nothing_written_after_the_closing_date_counts(course, saved_in_time, score):
    seat, [solution] = turned(course, time_limit=3600, closes_at=course.date_in(60))
    if saved_in_time:
        seat.move("check", answers(solution.expression))
    assert 0 < seat.move("look")["seconds_left"] <= 60
    course.wait(70)
    with pytest.raises(RefusedError, match="has closed"):
        seat.move("check", answers(solution.expression))
    seat.move("look")
    assert "Hand it in" in seat.text
    seat.move("hand-in", answers(solution.expression))
    assert course.grades == [("Ada", score, 10)]


@pytest.mark.parametrize("outcome", [Outcome.OVERRIDDEN, Outcome.SENDING])
def test_an_unsent_grade_is_not_thrown_away_and_shows_no_solutions(course, outcome):
    course.outcome = outcome
    seat, _ = turned(course)
    seat.move("hand-in")
    assert "Play again" not in seat.text
    assert 'class="solution"' not in seat.html
    with pytest.raises(RefusedError, match="out of turn"):
        seat.move("again")


def test_work_outlasts_a_new_closing_date(course):
    seat, _ = turned(course, closes_at=course.date_in(60))
    later = course.launch(variant="countdown", closes_at=course.date_in(600))
    assert later.move("look")["key"] == seat.move("look")["key"]


@pytest.mark.parametrize(("saved_in_time", "score"), [(True, 10), (False, 0)])
def test_only_what_arrived_in_time_is_marked(course, saved_in_time, score):
    seat, [solution] = turned(course, mode="competition")
    if saved_in_time:
        seat.move("check", answers(solution.expression))
    course.wait(40)
    with pytest.raises(RefusedError, match="Time is up"):
        seat.move("check", answers(solution.expression))
    seat.move("hand-in", answers(solution.expression))
    assert course.grades == [("Ada", score, 10)]
    assert "after the time was up" in seat.text


@pytest.mark.parametrize(("seconds", "score"), [(60, 4), (70, 0)])
def test_a_poker_row_counts_if_it_is_handed_in_as_time_runs_out(course, seconds, score):
    seat = course.launch(variant="calculator-poker", time_limit=60)
    seat.move("turn")
    course.wait(seconds)
    seat.move("hand-in", right_row(poker_hands(course)[0]))
    assert course.grades == [("Ada", score, 12)]


@pytest.mark.parametrize(
    ("outcome", "words"),
    [
        (Outcome.SAVED, "Your grade is saved"),
        (Outcome.KEPT_EARLIER, "keeps your earlier grade"),
        (Outcome.KEPT_LATER, "a later attempt"),
        (Outcome.CLEARED, "no longer shows"),
        (Outcome.PREVIEW, "No grade was sent"),
        (Outcome.UNCONFIRMED, "could not check that it shows"),
        (Outcome.SENDING, "even if you close this page"),
        (Outcome.FAILED, "may not have reached"),
        (Outcome.KEPT_OTHER, "already has a grade for you"),
        (Outcome.CHANGED, "now shows another grade"),
        (Outcome.NO_SHEET, "but not your answers"),
        (Outcome.OVERRIDDEN, "untick Override"),
        (Outcome.LOCKED, "whether it is locked"),
        (Outcome.NO_ATTEMPTS, "Allowed Attempts"),
        (Outcome.COURSE_ENDED, "reopen the course"),
        (Outcome.NOT_A_PUPIL, "switched to a pupil's role"),
        (Outcome.HELD_UP, "the reason in its log"),
        (Outcome.PRACTICE, "you had seen the solutions"),
    ],
)
def test_the_page_tells_what_became_of_the_grade(course, outcome, words):
    course.outcome = outcome
    seat, _ = turned(course)
    seat.move("hand-in")
    assert words in seat.text
    assert ("saved" in seat.text) == (outcome is Outcome.SAVED)
    assert ('value="resend"' in seat.html) == outcome.can_be_resent
    assert ('class="solution"' in seat.html) == (outcome.is_settled and outcome != "practice")
    assert ('value="again"' in seat.html) != outcome.is_pending


def test_sending_again_sends_the_same_marks_even_after_closing(course):
    course.outcome = Outcome.FAILED
    seat, [solution] = turned(course, closes_at=course.date_in(60))
    seat.move("hand-in")
    course.wait(600)
    course.outcome = Outcome.SAVED
    seat.move("resend", answers(solution.expression))
    assert course.grades == [("Ada", 0, 10)] * 2
    assert "Your grade is saved" in seat.text


@pytest.mark.parametrize("part", ["ticket", "progress"])
def test_an_altered_token_is_refused(course, part):
    seat, _ = turned(course)
    token = getattr(seat, part)
    setattr(seat, part, token[:-40] + ("B" if token[-40] == "A" else "A") + token[-39:])
    with pytest.raises(RefusedError, match="403 This page is not genuine"):
        seat.move("hand-in")


def test_tokens_do_not_pass_for_each_other(course):
    seat, _ = turned(course)
    others = course.launch(variant="countdown", pupil="Bo")
    for ticket, progress in [
        (others.ticket, seat.progress),
        (seat.ticket,) * 2,
        (seat.progress, ""),
    ]:
        seat.ticket, seat.progress = ticket, progress
        with pytest.raises(RefusedError, match="token does not fit"):
            seat.move("hand-in")


def test_answers_never_outgrow_the_token(course):
    seat, _ = turned(course, "ordinals")
    with pytest.raises(RefusedError, match="too long"):
        seat.move("check", answers(*["÷" * 1000] * 18))
    seat.move("check", answers(*["÷" * 290] * 18))
    seat.move("hand-in")
    assert len(course.grades) == 1


def test_a_long_hand_in_waits_for_room_to_be_read(course, monkeypatch):
    monkeypatch.setattr(moves, "_PAUSE_WHEN_BUSY", 0)
    seat, _ = turned(course, "ordinals")
    long_answers = answers(*["1+" * 500] * 18)
    seat.move("check", long_answers)
    course.is_busy = iter([True, True])
    seat.move("hand-in", long_answers)
    assert len(course.grades) == 1


def test_a_hand_in_waits_for_room_and_other_moves_do_not(course, monkeypatch):
    monkeypatch.setattr(moves, "_PAUSE_WHEN_BUSY", 0)
    seat, [solution] = turned(course)
    course.is_busy = iter([False, True])
    with pytest.raises(RefusedError, match="503 The table is busy"):
        seat.move("check")
    course.is_busy = iter([False, True, True, False, True])
    seat.move("hand-in", answers(solution.expression))
    assert course.grades == [("Ada", 10, 10)]
    assert "Your grade is saved" in seat.text
