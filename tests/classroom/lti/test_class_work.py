"""What teachers and pupils see of work that has been handed in."""

import re

import pytest

from numdeck_service import load_game
from tests.classroom.lti.courses import (
    GRADES,
    LEARNER,
    LIS,
    LTI,
    PUZZLE,
    SCORE,
    User,
    pupil,
    teacher,
)
from tests.classroom.seat import answers, text_of
from tests.servers import wait_until

SHEETS = [
    ["75 + 10", "75 × 4", "<b>75</b>"],
    ["75 + 10", "75 + 75", ""],
    ["10 + 75", "4 × 4 × 10", "75 × 4"],
]
SOLUTION = 'class="solution"'


@pytest.fixture
def hand_in(platform, seat_of):
    def play(link, *sheet, user=None, on=platform):
        seat = seat_of(on, user := user or pupil(), link)
        seat.move("turn")
        seat.move("hand-in", answers(*sheet))
        wait_until(lambda: user.id in link.grades, seconds=60)
        return user

    return play


@pytest.fixture
def hand_in_poker(platform, seat_of):
    def play(link):
        """One round, reversed, with the right number and a wrong root."""
        seat = seat_of(platform, user := pupil(), link)
        seat.move("turn", {"order": "210"})
        number = "".join(map(str, seat.cards))
        seat.move("hand-in", {"number": number, "root": "0.5"})
        wait_until(lambda: user.id in link.grades, seconds=60)
        return user, number

    return play


@pytest.fixture
def report(platform, visitor, school):
    def fetch(link, user=None, changes=None):
        ticket = visitor.launch(platform.visit(user or teacher(), link, changes)).ticket
        return visitor.request("POST", f"{school.url}/lti/class", data={"ticket": ticket})

    return fetch


def said(page):
    return text_of(page.response.text.rpartition("</head>")[2])


def test_the_comment_has_the_answers_and_no_solution_or_name(platform, hand_in, school):
    link = platform.add_link(**PUZZLE)
    comment = link.comments[hand_in(link, *SHEETS[1]).id]
    assert "10 of 30" in comment
    assert "85: «75 + 10» ✓" in comment
    assert "300: «75 + 75» ✗" in comment
    assert not set(comment) & set("×−÷*")
    for name in "Zuleika", "Dobson", "zdobson":
        assert name not in comment + school.log


def test_a_poker_comment_gives_away_no_entry(platform, hand_in_poker):
    link = platform.add_link(variant="calculator-poker")
    user, number = hand_in_poker(link)
    comment = link.comments[user.id]
    assert f"number «{number}» ✓, root «0.5» ✗" in comment
    assert load_game("calculator-poker").press_root(number, 1) not in comment


def test_a_teacher_and_the_pupil_see_the_marked_sheet(platform, visitor, hand_in):
    link = platform.add_link(**PUZZLE, solutions="never")
    user = hand_in(link, *SHEETS[0])
    hand_in(link, *SHEETS[2])
    teachers, own = (
        visitor.launch(platform.review(each, link, user)) for each in (teacher(), user)
    )
    for page in teachers, own:
        assert "75 10 7 6 4 2 20 of a possible 30" in said(page)
        assert "<b>75</b>" in said(page)
        assert "4 × 4" not in said(page)
    assert (SOLUTION in teachers.response.text, SOLUTION in own.response.text) == (True, False)
    assert ("shows 67%" in said(teachers), "67%" in said(own)) == (True, False)
    assert len(link.scores) == 2


def test_a_poker_sheet_is_shown_as_it_was_played(platform, visitor, hand_in_poker):
    link = platform.add_link(variant="calculator-poker", solutions="never")
    user, number = hand_in_poker(link)
    own = said(visitor.launch(platform.review(user, link, user)))
    assert f"Round 1 Cards {' '.join(number)}" in own
    assert load_game("calculator-poker").press_root(number, 1) not in own
    page = said(visitor.launch(platform.review(teacher(), link, user)))
    assert ("1 of a possible 12" in page, "The gradebook shows 8%." in page) == (True, True)
    assert f"Right: {number} Wrong: 0.5" in page


def test_a_sheet_shows_the_cards_that_were_played_whatever_came_after(hosted, visitor, seat_of):
    link = hosted.add_link(caller="player")
    seat = seat_of(hosted, user := User([LEARNER], merged_into="another-id"), link)
    seat.move("call", {"pile-0": 4})
    seat.move("turn")
    cards = " ".join(map(str, seat.numbers))
    seat.move("hand-in")
    link.custom["level"] = "easy"
    assert cards in said(visitor.launch(hosted.review(teacher(), link, user)))


@pytest.mark.parametrize("roles", [[LEARNER], [f"{LIS}membership#Mentor"], []])
def test_nobody_else_sees_a_sheet(platform, visitor, hand_in, roles):
    link = platform.add_link(**PUZZLE)
    user = hand_in(link, *SHEETS[0])
    platform.gradebook.calls.clear()
    page = visitor.launch(platform.review(User(roles), link, user))
    assert (page.status, page.heading) == (403, "This is someone else's work")
    assert not platform.gradebook.calls


def test_a_review_must_say_whose_it_is(platform, visitor):
    claims = {f"{LTI}message_type": "LtiSubmissionReviewRequest"}
    page = visitor.launch(platform.visit(teacher(), platform.add_link(), claims))
    assert (page.status, "for_user" in page.text) == (400, True)


@pytest.mark.parametrize("variant", ["countdown", "calculator-poker"])
def test_before_a_hand_in_only_the_teacher_sees_the_deal(platform, visitor, seat_of, variant):
    link, user = platform.add_link(variant=variant), pupil()
    teachers, own = (
        visitor.launch(platform.review(each, link, user)) for each in (teacher(), user)
    )
    seat = seat_of(platform, user, link)
    seat.move("turn")
    cards = " ".join(map(str, seat.numbers or seat.cards))
    assert cards in " ".join(re.findall(r"<b>(\d+)</b>", teachers.response.text))
    assert ("has no grade here" in own.text, 'class="card' in own.response.text) == (True, False)


@pytest.mark.parametrize(
    "edit",
    [lambda text: "", lambda text: text[:60], lambda text: text.replace("75 + 10", "<i>75</i>")],
    ids=["missing", "cut", "edited"],
)
def test_a_spoilt_comment_breaks_no_page_and_changes_no_grade(
    platform, visitor, hand_in, report, edit
):
    link = platform.add_link(**PUZZLE)
    user = hand_in(link, *SHEETS[0])
    hand_in(link, *SHEETS[1])
    comment = link.comments[user.id] = edit(link.comments[user.id])
    page = visitor.launch(platform.review(teacher(), link, user))
    assert (page.status, "the sheet cannot be drawn" in page.text) == (200, True)
    assert "shows 67%" in page.text
    assert comment in page.text
    assert "cannot be drawn" in visitor.launch(platform.review(user, link, user)).text
    assert "2 pupils have handed in. The mean is 50%" in said(report(link))
    assert "1 grade has no sheet" in said(report(link))
    hand_in(link, *SHEETS[1], user=user)
    assert link.grades[user.id] == 2 / 3


def test_a_teacher_sees_how_the_class_did(platform, hand_in, report):
    link = platform.add_link(**PUZZLE)
    assert said(report(link)) == "Nobody has handed in yet."
    for sheet in SHEETS:
        hand_in(link, *sheet)
    link.grades |= {"cleared": None, "full marks": 1.0, "none": 0}
    page = said(report(link))
    assert "5 pupils have handed in. The mean is 47%, and the median 33%." in page
    assert "80–100% 1 60–79% 1 40–59% 0 20–39% 2 0–19% 1" in page
    solved = re.findall(r"(\d+) from 75 10 7 6 4 2: solved by (\d) of 3 pupils", page)
    assert solved == [("274", "0"), ("300", "1"), ("85", "3")]
    assert "A number used twice. In 2 answers, such as this one for 300: 75 + 75" in page


def test_pupils_with_their_own_cards_are_summed_up_too(platform, hand_in, report):
    link = platform.add_link(deals="one-each")
    for _ in range(3):
        hand_in(link, "1 +")
    page = said(report(link))
    assert page.count("solved by 0 of 1 pupil.") == 3
    assert ("could not be read In 3 answers" in page, "had different cards" in page) == (True, True)


def test_a_poker_class_is_summed_up_by_columns(platform, hand_in_poker, report):
    link = platform.add_link(variant="calculator-poker")
    for _ in range(2):
        hand_in_poker(link)
    page = said(report(link))
    assert "Hardest columns Round 1, Root: right on 0 of 2 sheets." in page
    assert "Round 1, Number" not in page
    assert "In 2 rows, under Root" in page


def test_a_long_column_is_counted_as_far_as_the_limit(platform, report):
    link = platform.add_link()
    link.grades |= {f"pupil-{seat}": 0.5 for seat in range(501)}
    platform.gradebook.page_size = 10  # as in Canvas
    assert "Only the first 500 are counted" in said(report(link))


def test_only_a_teachers_ticket_opens_the_report(platform, report):
    page = report(platform.add_link(), pupil())
    assert (page.status, page.heading) == (403, "This page is for teachers")


def test_a_gradebook_that_cannot_be_read_is_named(platform, visitor, report):
    link = platform.add_link(counts="last")
    platform.gradebook.mishaps["results"] = [503] * 6
    for page in report(link), visitor.launch(platform.review(teacher(), link, pupil())):
        assert (page.heading, "HTTP 503" in page.text) == ("The gradebook could not be read", True)
    scores_only = {GRADES: {"scope": [SCORE], "lineitem": platform.gradebook.line_item(link)}}
    assert "does not let numdeck read results" in report(link, changes=scores_only).text


@pytest.mark.parametrize("variant", ["countdown", "calculator-poker"])
@pytest.mark.parametrize(
    ("counts", "words"),
    [("first", "will not change"), ("best", "can only raise"), ("last", "even if it is lower")],
)
def test_a_pupil_is_told_beforehand_what_counts(platform, seat_of, variant, counts, words):
    link, user = platform.add_link(variant=variant, counts=counts), pupil()
    seat = seat_of(platform, user, link)
    seat.move("look")
    assert (f"Your {counts} attempt counts." in seat.text, "already" in seat.text) == (True, False)
    for move in "turn", "hand-in", "again":
        seat.move(move)
    elsewhere = seat_of(platform, user, link)
    elsewhere.move("look")
    for text in seat.text, elsewhere.text:
        assert ("You have already handed in." in text, words in text) == (True, True)


def test_a_gradebook_that_is_down_keeps_nobody_from_playing(platform, seat_of):
    platform.gradebook.mishaps["results"] = [503]
    seat = seat_of(platform, pupil(), platform.add_link())
    seat.move("look")
    assert "Turn the cards over" in seat.text
    assert "could not see whether you have handed in" in seat.text


def test_a_cell_that_has_been_cleared_since_is_no_longer_called_saved(platform, seat_of):
    link, user = platform.add_link(counts="first"), pupil()
    seat = seat_of(platform, user, link)
    seat.move("turn")
    seat.move("hand-in")
    wait_until(lambda: "is saved" in seat.text or not seat.move("resend"), seconds=60)
    link.override(user, None)
    seat.move("look")
    assert ("saved" in seat.text, "no longer shows" in seat.text) == (False, True)
    seat.move("again")
    assert "already" not in seat.text


def test_a_grade_that_is_not_the_sheets_is_pointed_out(platform, visitor, hand_in):
    link = platform.add_link(**PUZZLE)
    user = hand_in(link, *SHEETS[0])
    assert "not this sheet's" not in visitor.launch(platform.review(teacher(), link, user)).text
    link.override(user, 1.0)
    assert "not this sheet's" in visitor.launch(platform.review(teacher(), link, user)).text


def test_the_report_outlasts_a_passing_failure(platform, report):
    platform.gradebook.mishaps["results"] = [429, 503]
    assert "Nobody has handed in" in report(platform.add_link()).text


@pytest.mark.parametrize("address", ["javascript:alert(1)", "https://other.example/", 7, None])
def test_a_way_back_that_is_not_the_platforms_is_left_out(platform, visitor, school, address):
    claims = {f"{LTI}launch_presentation": {"return_url": address}}
    launched = visitor.launch(platform.visit(pupil(), platform.add_link(), claims))
    ticket = school.ticket(launched)
    assert (ticket["return_url"], ticket["name"]) == ("", "Zuleika")
