"""Sealed play in Chromium, mostly in another site's frame with third-party cookies blocked."""

import pytest
from playwright.sync_api import expect

from numdeck_service.classroom.gradebook import Outcome
from tests.accessibility import assert_accessible
from tests.classroom import players
from tests.classroom.course import SEED
from tests.classroom.players import DENY_STORAGE
from tests.servers import wait_until

pytestmark = pytest.mark.whole_browser

DENY_COOKIES = "Object.defineProperty(document, 'cookie', { get: () => '', set() {} });"
WORKING = "75×4=300\n300−6"


def test_a_reload_of_the_frame_needs_neither_storage_nor_cookies(page, course):
    page.add_init_script(DENY_STORAGE + DENY_COOKIES)
    table = course.open_in_frame(page, variant="ordinals")
    players.turn_numbers(table)
    players.write_answers(table, ["", WORKING])
    with table.expect_navigation():
        table.evaluate("location.reload()")
    expect(table.locator("#answer-1")).to_have_value(WORKING)
    assert table.url == f"{course.url}/class"  # the ticket cannot be copied from the address


@pytest.mark.parametrize(
    ("denied", "working"),
    [("", WORKING), (DENY_STORAGE, WORKING), (DENY_STORAGE, "\n".join([WORKING] * 4))],
    ids=["storage", "no storage", "more than a cookie holds"],
)
def test_a_reload_of_the_course_page_keeps_the_work_and_the_clock(page, course, denied, working):
    page.add_init_script(denied)
    activity = {"variant": "ordinals", "mode": "competition"}
    table = course.open_in_frame(page, **activity)
    players.turn_numbers(table)
    players.write_answers(table, [working] * 18)
    table.locator("#answer-17").press("Enter")
    expect(table.locator("#feedback-17")).not_to_be_empty()
    course.wait(20 * 60)
    page.reload()
    table = page.frame("tool")
    expect(table.locator("#answer-17")).to_have_value(working)
    assert int(table.get_by_role("timer").text_content().split(":")[0]) <= 10
    assert SEED not in table.content()

    table = course.open_in_frame(page, **activity, pupil="Bo")
    players.turn_numbers(table)
    expect(table.locator("#answer-0")).to_have_value("")


def test_a_second_activity_leaves_the_first_ones_work(page, course):
    page.add_init_script(DENY_STORAGE)
    for variant in ("countdown", "twenty-four"):
        table = course.open_in_frame(page, variant=variant)
        players.turn_numbers(table)
        players.write_answers(table, [WORKING])
    table = course.open_in_frame(page, variant="countdown")
    expect(table.locator("#answer-0")).to_have_value(WORKING)


def test_a_grade_that_failed_can_be_sent_again(page, course):
    course.outcome = Outcome.FAILED
    page.goto(f"{course.url}/launch?variant=countdown&solutions=never")
    players.turn_numbers(page)
    assert players.hand_in(page) == "failed"
    expect(page.get_by_role("button", name="Send again")).to_be_focused()
    assert_accessible(page)
    page.reload()
    course.outcome = Outcome.SAVED
    players.press(page, "Send again")
    expect(page.get_by_text("Your grade is saved")).to_be_visible()
    assert course.grades == [("Ada", 0, 10)] * 2
    assert_accessible(page)


def test_a_result_page_follows_the_gradebook_and_asks_before_it_loses_a_sheet(page, course):
    comes_back = "void dispatchEvent(new Event('focus'));" * 2
    page.goto(f"{course.url}/launch?variant=countdown")
    players.turn_numbers(page)
    players.hand_in(page)
    again, looks = page.get_by_role("button", name="Play again"), []
    again.focus()
    page.on("request", lambda request: looks.append(request.post_data_json["progress"]))
    course.later_outcome = Outcome.UNCONFIRMED
    with page.expect_request_finished():
        page.evaluate(comes_back)
    assert len(looks) == 1
    course.later_outcome = Outcome.NO_SHEET
    assert page.locator("#result").get_attribute("data-outcome") == "saved"
    wait_until(lambda: len(looks) > 1 or page.evaluate(comes_back))
    expect(page.locator("#result")).to_have_attribute("data-outcome", "no-sheet")
    expect(again).to_be_focused()
    assert set(looks) == {looks[0]}  # the failed read has left the progress as it was

    again.click()
    expect(page.get_by_role("alertdialog")).to_contain_text("does not have this sheet")
    players.press(page, "Yes, go on")
    expect(page.locator("[value=turn]")).to_be_visible()


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("/class#made-up", "This page is not genuine"),
        ("/class", "Open the activity from your course"),
        ("/launch?variant=countdown&closes_at=2020-01-01", "This activity has closed"),
        ("/nowhere", "There is no page here"),
    ],
)
def test_a_refusal_is_clear(page, course, address, words):
    page.goto(course.url + address)
    expect(page.locator("main")).to_contain_text(words)
    assert_accessible(page)
