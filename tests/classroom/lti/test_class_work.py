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
    after_edit_grade,
    after_single_view,
    pupil,
    teacher,
)
from tests.servers import wait_until

SHEETS = [
    ["75 + 10", "75 × 4", "<b>75</b>"],
    ["75 + 10", "75 + 75", ""],
    ["10 + 75", "4 × 4 × 10", "75 × 4"],
]
SOLUTION = 'class="solution"'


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
        assert "75 10 7 6 4 2 20 of a possible 30" in page.said
        assert "<b>75</b>" in page.said
        assert "4 × 4" not in page.said
    assert (SOLUTION in teachers.response.text, SOLUTION in own.response.text) == (True, False)
    assert ("shows 67%" in teachers.said, "67%" in own.said) == (True, False)
    assert len(link.scores) == 2


def test_a_poker_sheet_is_shown_as_it_was_played(platform, visitor, hand_in_poker):
    link = platform.add_link(variant="calculator-poker", solutions="never")
    user, number = hand_in_poker(link)
    own = visitor.launch(platform.review(user, link, user)).said
    assert f"Round 1 Cards {' '.join(number)}" in own
    assert load_game("calculator-poker").press_root(number, 1) not in own
    page = visitor.launch(platform.review(teacher(), link, user)).said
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
    assert cards in visitor.launch(hosted.review(teacher(), link, user)).said


@pytest.mark.parametrize("roles", [[LEARNER], [f"{LIS}membership#Mentor"], []])
def test_nobody_else_sees_a_sheet(platform, visitor, hand_in, roles):
    link = platform.add_link(**PUZZLE)
    user = hand_in(link, *SHEETS[0])
    platform.gradebook.calls.clear()
    page = visitor.launch(platform.review(User(roles), link, user))
    assert (page.status, page.heading) == (403, "This is someone else's work")
    assert not platform.gradebook.calls


@pytest.mark.parametrize("user", [teacher(), pupil()], ids=["teacher", "pupil"])
def test_a_review_of_nobody_is_an_ordinary_launch(platform, visitor, school, user):
    link, review = platform.add_link(), {f"{LTI}message_type": "LtiSubmissionReviewRequest"}
    one, other = (visitor.launch(platform.visit(user, link, each)) for each in (review, {}))
    assert school.ticket(one) == school.ticket(other)


def test_a_pupil_learns_nothing_of_what_a_teacher_put_in_a_hidden_column(
    platform, visitor, hand_in
):
    link, absent = platform.add_link(**PUZZLE, solutions="never"), pupil()
    present = hand_in(link, *SHEETS[0])

    def pages():
        return [
            visitor.launch(platform.review(each, link, each)).said for each in (absent, present)
        ]

    before = pages()
    for user in absent, present:
        link.override(user, 0.31)
        link.comments[user.id] = link.comments.get(user.id, "") + " Copied?"
    assert pages() == before


@pytest.mark.parametrize("edit", [after_edit_grade, after_single_view])
def test_a_sheet_opens_after_moodle_has_saved_its_comment(platform, visitor, hand_in, report, edit):
    link = platform.add_link(**PUZZLE)
    user = hand_in(link, "75  +   10", "75 × 4 = 300\n\n300 < 301")
    before = visitor.launch(platform.review(teacher(), link, user)).said
    link.comments[user.id] = edit(f"Good & neat!\n{link.comments[user.id]}\nIs x<y?")
    assert visitor.launch(platform.review(teacher(), link, user)).said == before
    assert "1 pupil has handed in" in report(link).said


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
    assert ("no sheet to show" in own.text, 'class="card' in own.response.text) == (True, False)


@pytest.mark.parametrize(
    "edit",
    [lambda text: "", lambda text: text[:60], lambda text: text.replace("75 + 10", "75 < 10")],
    ids=["missing", "cut", "edited"],
)
def test_a_spoilt_comment_breaks_no_page_and_changes_no_grade(
    platform, visitor, hand_in, report, edit
):
    link = platform.add_link(**PUZZLE)
    user = hand_in(link, *SHEETS[0])
    hand_in(link, *SHEETS[1])
    comment = edit(link.comments[user.id])
    link.comments[user.id] = after_edit_grade(comment)
    page = visitor.launch(platform.review(teacher(), link, user))
    assert (page.status, "has none that can be shown" in page.text) == (200, True)
    assert "shows 67%" in page.text
    assert page.block == comment.strip()
    assert "no sheet to show" in visitor.launch(platform.review(user, link, user)).text
    assert "The mean is 50%" in report(link).said
    assert "1 grade has no sheet" in report(link).said
    hand_in(link, *SHEETS[1], user=user)
    assert link.grades[user.id] == 2 / 3


def test_a_teacher_sees_how_the_class_did(platform, hand_in, report):
    link = platform.add_link(**PUZZLE)
    assert report(link).said == "Nobody has a grade yet."
    for sheet in SHEETS:
        hand_in(link, *sheet)
    link.grades |= {"cleared": None, "full marks": 1.0, "none": 0}
    page = report(link).said
    assert "5 pupils have a grade. The mean is 47%, and the median 33%." in page
    assert "80–100% 1 60–79% 1 40–59% 0 20–39% 2 0–19% 1" in page
    solved = re.findall(r"(\d+) from 75 10 7 6 4 2: solved by (\d) of 3 pupils", page)
    assert solved == [("274", "0"), ("300", "1"), ("85", "3")]
    assert "A number used twice. In 2 answers, such as this one for 300: 75 + 75" in page


def test_pupils_with_their_own_cards_are_summed_up_too(platform, hand_in, report):
    link = platform.add_link(deals="one-each")
    for _ in range(3):
        hand_in(link, "1 +")
    page = report(link).said
    assert page.count("solved by 0 of 1 pupil.") == 3
    assert ("could not be read In 3 answers" in page, "had different cards" in page) == (True, True)


def test_a_poker_class_is_summed_up_by_columns(platform, hand_in_poker, report):
    link = platform.add_link(variant="calculator-poker")
    for _ in range(2):
        hand_in_poker(link)
    page = report(link).said
    assert "Hardest columns Round 1, Root: right on 0 of 2 sheets." in page
    assert "Round 1, Number" not in page
    assert "In 2 rows, under Root" in page


def test_a_long_column_is_counted_as_far_as_the_limit(platform, report):
    link = platform.add_link()
    link.grades |= {f"pupil-{seat}": 0.5 for seat in range(501)}
    platform.gradebook.page_size = 10  # as in Canvas
    assert "Only the first 500 are counted" in report(link).said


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
    assert "Nobody has a grade" in report(platform.add_link()).text


@pytest.mark.parametrize("address", ["javascript:alert(1)", "https://other.example/", 7, None])
def test_a_way_back_that_is_not_the_platforms_is_left_out(platform, visitor, school, address):
    claims = {f"{LTI}launch_presentation": {"return_url": address}}
    launched = visitor.launch(platform.visit(pupil(), platform.add_link(), claims))
    ticket = school.ticket(launched)
    assert (ticket["return_url"], ticket["name"]) == ("", "Zuleika")
