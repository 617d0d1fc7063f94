"""What a pupil's page says of the grade that they have already."""

import pytest

from tests.classroom.lti.courses import LIS, PUZZLE, User, pupil
from tests.classroom.seat import answers


@pytest.mark.parametrize("variant", ["countdown", "calculator-poker"])
def test_an_old_sheet_on_another_device_warns_that_one_was_handed_in(platform, seat_of, variant):
    link, user = platform.add_link(variant=variant, counts="last"), pupil()
    at_school, at_home = (seat_of(platform, user, link) for _ in range(2))
    for move in "look", "turn", "look":
        at_school.move(move)
    assert "already" not in at_school.text
    for move in "turn", "hand-in":
        at_home.move(move)
    at_school.move("look")
    assert "You have already handed in. Your last attempt counts" in at_school.text


def test_a_typed_zero_is_no_hand_in_and_unlocks_no_solution(platform, seat_of):
    link, user = platform.add_link(**PUZZLE, counts="first"), pupil()
    link.override(user, 0)
    seat = seat_of(platform, user, link)
    seat.move("look")
    assert ("handed in" in seat.text, "teacher may have typed" in seat.text) == (False, True)
    seat.move("turn")
    seat.move("hand-in", answers("75 + 10"))
    assert ("was not sent" in seat.text, 'class="solution"' in seat.html) == (True, False)
    link.untick_override(user)
    seat.move("resend")
    assert (link.grades[user.id], "is saved" in seat.text) == (1 / 3, True)


def test_a_sheet_that_moodle_has_erased_is_sent_again(platform, seat_of):
    link, user = platform.add_link(**PUZZLE), pupil()
    seat = seat_of(platform, user, link)
    seat.move("turn")
    seat.move("hand-in", answers("75 + 10"))
    link.override(user, 1)
    seat.move("look")
    assert ("saved" in seat.text, "now shows another grade" in seat.text) == (False, True)
    link.untick_override(user)
    platform.gradebook.let_a_second_pass()
    seat.move("look")
    assert "but not your answers" in seat.text
    seat.move("resend")
    assert ("is saved" in seat.text, "75 + 10" in link.comments[user.id]) == (True, True)


@pytest.mark.parametrize(("consent", "grade"), [("no", 0), ("yes", 1 / 3)])
def test_clearing_a_grade_is_no_consent_to_copying(platform, seat_of, consent, grade):
    link, user = platform.add_link(**PUZZLE, counts="first", retry_after_solutions=consent), pupil()
    seat = seat_of(platform, user, link)
    for move in "turn", "hand-in":
        seat.move(move)
    link.override(user, None)
    platform.gradebook.let_a_second_pass()
    seat.move("again")
    assert ("only practice" in seat.text) == (consent == "no")
    seat.move("turn")
    seat.move("hand-in", answers("75 + 10"))
    link.untick_override(user)
    assert (link.grades[user.id], "was practice" in seat.text) == (grade, consent == "no")
    assert 'class="solution"' in seat.html


@pytest.mark.parametrize(("closes_in", "grade"), [("2020", 1 / 3), ("2130", None)])
def test_nor_is_a_later_closing_date(platform, seat_of, closes_in, grade):
    """A sheet that was written before the solutions showed still counts."""
    choices = {"solutions": "after-closing", "retry_after_solutions": "no"}
    link, user, progress = platform.add_link(**PUZZLE, **choices), pupil(), ""
    for year, move in ("2130", "turn"), ("2130", "check"), ("2020", "look"), (closes_in, "hand-in"):
        link.custom["closes_at"] = f"{year}-01-01T00:00:00+00:00"
        seat = seat_of(platform, user, link)
        seat.progress = progress
        progress = seat.move(move, answers("75 + 10"))["progress"]
    assert link.grades.get(user.id) == grade


@pytest.mark.parametrize("consent", ["no", "yes"])
def test_saying_that_one_has_seen_the_solutions_does_not_show_them(platform, seat_of, consent):
    seat = seat_of(platform, pupil(), platform.add_link(**PUZZLE, retry_after_solutions=consent))
    seat.move("turn")
    platform.gradebook.mishaps["results"] = [403] * 9
    sent = {"ticket": seat.ticket, "progress": seat.progress, "move": "hand-in"}
    reply = seat.http.post(seat.endpoint, json=sent | {"saw_solutions": True}).json()
    assert reply["outcome"] == ("practice" if consent == "no" else "refused")
    assert 'class="solution"' not in reply["html"]


@pytest.mark.parametrize("choices", [{"caller": "player"}, {"variant": "poker-multiples"}])
def test_a_closed_page_that_showed_no_deal_showed_no_solution(platform, seat_of, choices):
    closed = {"solutions": "after-closing", "closes_at": "2020-01-01T00:00:00+00:00"}
    seat = seat_of(platform, pupil(), platform.add_link(**closed, **choices))
    assert not seat.move("look")["saw_solutions"]
    move = "call" if "caller" in choices else "multiply"
    assert seat.move(move, {"pile-0": 2, "multiplier": 9})["saw_solutions"]


@pytest.mark.parametrize("consent", ["no", "yes"])
def test_a_parent_gets_no_solutions_to_pass_on(platform, seat_of, consent):
    link = platform.add_link(**PUZZLE, retry_after_solutions=consent)
    seat = seat_of(platform, User([f"{LIS}membership#Mentor"]), link)
    for move in "turn", "hand-in":
        seat.move(move)
    assert ('class="solution"' in seat.html) == (consent == "yes")
