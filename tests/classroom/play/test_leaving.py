"""A launched page leaves nothing for the next person at the computer, and loses no work."""

import pytest
from playwright.sync_api import expect

from numdeck_service.classroom.gradebook import Outcome
from tests.accessibility import assert_accessible
from tests.classroom import players
from tests.classroom.players import DENY_STORAGE, press

pytestmark = pytest.mark.whole_browser


def begin(table):
    players.turn_numbers(table)
    players.write_answers(table, ["75*4+25"])


def expect_closed(table):
    expect(table.get_by_role("heading")).to_have_text("This page has been closed")
    assert "Ada" not in table.content()
    assert table.evaluate("history.state") is None


def test_no_address_or_entry_in_the_history_reopens_a_window(page, course):
    launch, addresses = f"{course.url}/launch?variant=countdown", []
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    page.goto(launch)
    begin(page)
    ticket = page.evaluate("history.state.ticket")
    assert ticket not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    page.goto(course.url)
    page.go_back()
    expect_closed(page)

    (remembered,) = {address for address in addresses if "#" in address}
    assert ticket not in remembered
    page.goto(course.url)
    page.goto(remembered)
    expect_closed(page)

    page.goto(launch)
    expect(page.locator("#answer-0")).to_have_value("75*4+25")
    # Playwright turns the back-forward cache off.
    page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))")
    assert "Ada" not in page.content()
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect_closed(page)


def test_only_a_page_that_was_open_a_moment_ago_survives_a_reload(page, course):
    age = "history.replaceState({ ...history.state, seenAt: Date.now() - 61_000 }, '')"
    page.add_init_script("setInterval = (tick) => (window.tick = tick)")
    page.goto(f"{course.url}/launch?variant=countdown")
    page.locator("[value=turn]").wait_for()
    for sign_of_life in "tick()", "dispatchEvent(new Event('focus'))":
        page.evaluate(f"{age}; {sign_of_life}")
        page.reload()
        page.locator("[value=turn]").wait_for()
    page.evaluate(age)
    page.reload()
    expect_closed(page)


def test_finish_asks_first_and_the_work_comes_back_in_a_frame(page, course):
    page.add_init_script(DENY_STORAGE)
    table = course.open_in_frame(page, variant="countdown")
    begin(table)
    table.get_by_role("button", name="Finish").press("Enter")
    expect(table.get_by_role("alertdialog")).to_contain_text("You have not handed in")
    press(table, "Yes, go on")
    expect_closed(table)
    expect(table.get_by_role("heading")).to_be_focused()
    expect(table.locator("main")).to_contain_text("you will find your work")
    assert_accessible(page, table)

    table = course.open_in_frame(page, variant="countdown")
    expect(table.locator("#answer-0")).to_have_value("75*4+25")
    page.goto(course.url)
    page.go_back()
    expect_closed(page.frame("tool"))
    assert not course.grades


def test_the_link_to_the_course_asks_too_and_closes_the_pupils_other_pages(page, course):
    activity = {"variant": "countdown", "time_limit": "600", "return_url": "/"}
    table = course.open_in_frame(page, **activity)
    begin(table)
    tabs = [page.context.new_page() for _ in range(3)]
    tabs[0].add_init_script("BroadcastChannel.prototype.addEventListener = () => {}")
    discarded, other = (course.open_in_frame(tab, **activity) for tab in tabs[:2])
    bos = course.open_in_frame(tabs[2], **activity, pupil="Bo")
    for each in discarded, other:
        expect(each.locator("#answer-0")).to_have_value("75*4+25")
    table.get_by_role("link", name="Back to the course").click()
    expect(table.get_by_role("alertdialog")).to_contain_text("anyway? The clock keeps running.")
    press(table, "Yes, go on")
    page.wait_for_url(f"{course.url}/")
    expect_closed(other)
    discarded.evaluate("location.reload()")
    expect_closed(discarded)
    players.turn_numbers(bos)


def test_finish_waits_for_a_hand_in_and_keeps_a_sheet_whose_grade_is_not_saved(page, course):
    puzzle = "variant=countdown&numbers=75+4+25+1+2+3&targets=325"
    launch, held = f"{course.url}/launch?{puzzle}&return_url=/", []
    course.outcome = Outcome.FAILED
    page.goto(launch)
    begin(page)
    page.route(
        "**/move",
        lambda route: (
            held.append(route) if '"hand-in"' in route.request.post_data else route.fallback()
        ),
    )
    press(page, "Hand in")
    press(page, "Finish")
    expect(page.locator("#answer-0")).to_be_visible()
    held.pop().fallback()
    page.wait_for_url(f"{course.url}/")

    course.outcome = Outcome.SAVED
    page.goto(launch)
    press(page, "Send again")
    expect(page.get_by_text("Your grade is saved")).to_be_visible()
    assert course.grades == [("Ada", 10, 10)] * 2
    assert "75*4" not in page.evaluate("JSON.stringify(localStorage)")


def test_finish_warns_where_the_work_cannot_be_kept(page, course):
    page.add_init_script(DENY_STORAGE)
    page.add_init_script("Object.defineProperty(document, 'cookie', { get: () => '', set() {} })")
    table = course.open_in_frame(page, variant="countdown")
    begin(table)
    press(table, "Finish")
    expect(table.get_by_role("alertdialog")).to_contain_text("so they will be lost")
