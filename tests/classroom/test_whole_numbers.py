"""On a phone, a line breaks between numbers and never inside one."""

import pytest
from playwright.sync_api import expect

from numdeck_service.classroom import wording
from numdeck_service.classroom.games.poker.wording import cell
from tests.classroom import players
from tests.classroom.fitting import broken_numbers
from tests.classroom.marking.exports import as_csv
from tests.classroom.seat import text_of

HAND = "100 75 50 25 10 10"
RUNNING_ON = "100×75=7500+50=7550−25=7525×10=75250÷10=7525"
FAULTY = "100*75+50*25+10*10+100*75+50*25+10*10+100*75+50*25"


def assert_whole_on_phones(page):
    """At so many widths, the end of a line falls at every place in a number."""
    for width in range(320, 400, 8):
        page.set_viewport_size({"width": width, "height": 640})
        assert broken_numbers(page) == [], width


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("(75+4)×6=474", ["(75+", "4)×", "6=", "474"]),
        ("2−7=−5", ["2−", "7=", "−5"]),
        ("12/43x0,5", ["12/43x", "0,5"]),
        ("", [""]),
    ],
)
def test_working_may_break_after_a_sign_between_numbers(text, pieces):
    assert wording.working(text).split("<wbr>") == pieces


def test_working_stays_text():
    assert wording.working("1+<b>&") == "1+<wbr>&lt;b&gt;&amp;"
    assert text_of(cell("<b>'1'+2")) == "<b>'1'+2"


def test_in_feedback_and_hints(page, course):
    players.sit(page, course, "countdown", numbers=HAND, targets="7525 999")
    players.turn_numbers(page)
    players.write_answers(page, [RUNNING_ON, FAULTY])
    players.press(page, "Hint for 7525")
    players.press(page, "Check")
    expect(page.locator(".hints p")).to_be_visible()
    expect(page.locator(".feedback code")).to_have_count(3)
    assert_whole_on_phones(page)


def test_on_a_marked_sheet(page, course):
    players.sit(page, course, "countdown", numbers=HAND, targets="7525 999")
    players.turn_numbers(page)
    players.write_answers(page, [RUNNING_ON, FAULTY])
    players.hand_in(page)
    assert_whole_on_phones(page)


def test_in_the_largest_cards_and_targets(page, course):
    players.sit(page, course, "ordinals", numbers="10000 9999 1000 999 100", targets="1000000 1234")
    page.locator("[value=turn]").wait_for()
    assert_whole_on_phones(page)
    players.turn_numbers(page)
    assert_whole_on_phones(page)
    players.hand_in(page)
    assert_whole_on_phones(page)


@pytest.mark.parametrize("number", ["3921×1417=5556057", "it is 5556057 I think"])
def test_on_pokers_sheet(page, course, number):
    players.sit(page, course, "poker-multiples", multiplier=9999)
    players.turn_poker_hand(page)
    players.write_row(page, number, "√=2357.1289", "COMBINATION_SEVEN_DIFFERENT", "150points")
    assert_whole_on_phones(page)


def test_in_the_marks_of_a_file(page, course):
    page.goto(f"{course.url}/mark")
    rows = [["Name", 7525, 999, 998], ["Ada", RUNNING_ON, f"({FAULTY}", FAULTY]]
    file = {"name": "answers.csv", "mimeType": "text/csv", "buffer": as_csv(rows)}
    page.get_by_label("Answers, as CSV").set_input_files(file)
    page.get_by_label("Numbers (such").fill(HAND)
    players.press(page, "Mark")
    for answer in range(2):
        page.locator(".marks button").nth(answer).click()
        assert_whole_on_phones(page)
        page.keyboard.press("Escape")


@pytest.mark.parametrize(
    "sheet",
    [
        "long-poker&multiplier=9",
        "school-poker&multiplier=9999",
        "ordinals&numbers=10000+9999+1000+999+100&targets=1000000+123456",
    ],
)
def test_on_paper(page, course, sheet):
    for paper in ["sheets", "key"]:
        page.goto(f"{course.url}/print/{paper}?variant={sheet}&fill=deal&seed=a&lang=de")
        expect(page.locator(".paper")).to_be_visible()
        assert broken_numbers(page) == [], paper
