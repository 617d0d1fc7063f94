"""A sheet is handed in only when the player means it or time runs out, and is never lost."""

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.classroom import players
from tests.classroom.players import press, sit

pytestmark = pytest.mark.whole_browser


def middle_of(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def stall(page, move):
    """Leave the next request for this move unanswered."""
    stalled = []

    def route(request):
        if stalled or request.request.post_data_json["move"] != move:
            request.fallback()
        else:
            stalled.append(request)

    page.route("**/move", route)


@pytest.mark.parametrize(
    ("variant", "move"), [("countdown", "hand-in"), ("calculator-poker", "record")]
)
def test_a_second_click_does_nothing_on_the_next_stage(page, course, variant, move):
    sit(page, course, variant)
    page.mouse.click(*middle_of(page.locator("[value=turn]")))
    button = page.locator(f"[value={move}]")
    button.scroll_into_view_if_needed()
    for under_pointer in [button, page.get_by_role("link", name="New deal")]:
        under_pointer.hover()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        expect(under_pointer).not_to_be_focused()
        expect(page.get_by_role("alertdialog")).to_be_hidden()
    button.click()
    expect(page.get_by_role("alertdialog")).to_be_visible()


def test_a_second_tap_does_nothing_on_the_next_stage(browser, course):
    with browser.new_context(has_touch=True) as tablet:
        page = tablet.new_page()
        page.clock.install(time=0)
        sit(page, course, "countdown", entry="type")
        page.locator("[value=turn]").wait_for()
        page.clock.pause_at(3600)
        page.locator("[value=turn]").tap()
        hand_in = middle_of(page.locator("[value=hand-in]"))
        page.touchscreen.tap(*hand_in)
        expect(page.get_by_role("alertdialog")).to_be_hidden()
        page.clock.run_for(1000)
        page.locator("[data-number]").first.tap()
        expect(page.locator("#answer-0")).to_have_value("100")


def test_blanks_are_asked_about_in_a_frame(page, course):
    table = course.open_in_frame(page, variant="ordinals")
    numbers, _ = players.turn_numbers(table)
    question = table.get_by_role("alertdialog")
    press(table, "Hand in")
    expect(question).to_contain_text("Hand in a blank sheet?")
    expect(question.get_by_role("button", name="No, go back")).to_be_focused()
    page.keyboard.press("Enter")
    expect(question).to_be_hidden()
    assert not course.grades

    players.write_answers(table, [str(numbers[0]), " \n"])
    press(table, "Hand in")
    expect(question).to_contain_text("no answer: 17 of 18")
    press(table, "Yes, go on")
    expect(table.locator("#result")).to_have_attribute("data-outcome", "saved")
    assert len(course.grades) == 1


def test_a_full_sheet_is_handed_in_at_once_and_its_link_can_be_played_again(page, course):
    sit(page, course, "countdown")
    first = players.turn_numbers(page)
    players.write_answers(page, ["75*4+25"])
    press(page, "Hand in")
    expect(page.get_by_role("button", name="Play again")).to_be_visible()
    expect(page.locator("#result")).not_to_contain_text("Time ran out")
    press(page, "Next round")
    expect(page.locator(".chips")).to_contain_text("7 points so far")
    assert players.turn_numbers(page) != first
    players.hand_in(page)

    page.goto(course.url)
    sit(page, course, "countdown")
    press(page, "Start again from round 1")
    expect(page.get_by_role("alertdialog")).to_contain_text("points so far will be lost")
    press(page, "Yes, go on")
    expect(page.locator(".chips span:visible")).to_have_text(["Countdown", "Round 1"])
    assert players.turn_numbers(page) == first
    expect(page.locator("#answer-0")).to_have_value("")


def test_no_question_holds_up_the_clock_and_the_page_says_that_time_ran_out(page, course):
    page.clock.install()
    sit(page, course, "countdown", time_limit=600)
    players.turn_numbers(page)
    press(page, "Hand in")
    expect(page.get_by_role("alertdialog")).to_be_visible()
    assert_accessible(page)
    course.wait(600)
    page.clock.fast_forward("10:00")
    expect(page.locator("#result")).to_contain_text("Time ran out")
    expect(page.get_by_role("alertdialog")).to_be_hidden()


def test_a_stalled_hand_in_says_so_and_can_be_tried_again(page, course):
    page.clock.install(time=0)
    sit(page, course, "countdown")
    players.turn_numbers(page)
    players.write_answers(page, ["75*4+25"])
    stall(page, "hand-in")
    page.clock.pause_at(3600)
    with page.expect_request("**/move"):
        press(page, "Hand in")
    page.clock.run_for(3000)
    expect(page.locator("#waiting")).to_contain_text("Waiting for the server")
    expect(page.locator("#waiting")).to_be_in_viewport(ratio=1)
    page.clock.run_for(27_000)
    press(page, "Try that again")
    expect(page.locator(".score b")).to_have_text("7")
    expect(page.locator("#waiting")).to_be_empty()


def test_a_stalled_check_does_not_hold_up_a_hand_in(page, course):
    page.clock.install(time=0)
    sit(page, course, "countdown")
    players.turn_numbers(page)
    players.write_answers(page, ["75*4+25"])
    stall(page, "check")
    page.clock.pause_at(3600)
    with page.expect_request("**/move"):
        press(page, "Check")
    press(page, "Hand in")
    expect(page.locator(".score b")).to_have_text("7")
    expect(page.locator("#trouble")).to_be_hidden()
