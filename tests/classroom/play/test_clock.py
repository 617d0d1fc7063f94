"""The clock in a browser: it keeps the server's time, and costs neither a score nor a result."""

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.classroom import players
from tests.classroom.players import press, sit
from tests.routes import hold

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
TIMED = {"time_limit": 600, "entry": "type"}


def stop_the_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def let_pass(page, course, seconds):
    course.wait(seconds)
    page.clock.fast_forward(seconds * 1000)


def seconds_shown(page):
    minutes, seconds = page.get_by_role("timer").inner_text().split(":")
    return 60 * int(minutes) + int(seconds)


@pytest.fixture
def still(page, course, monkeypatch):
    """A page whose clock, like the server's, moves only when time is let pass."""
    monkeypatch.setattr("tests.classroom.course.time", type("Still", (), {"time": lambda: 1e9}))
    stop_the_clock(page)
    return page


@pytest.mark.parametrize(("slow", "left"), [("request", 600), ("reply", 580)])
def test_a_slow_network_does_not_skew_the_clock(still, course, slow, left):
    sit(still, course, "countdown", **TIMED)
    still.locator("[value=turn]").wait_for()
    held = hold(still, "**/move", times=1)
    press(still, "Turn the cards over")
    response = held().fetch() if slow == "reply" else None
    let_pass(still, course, 20)
    held().fulfill(response=response or held().fetch())
    assert seconds_shown(still) == left


@pytest.mark.parametrize("by", [-3000, 3000])
def test_the_clock_recovers_when_the_browsers_is_set(still, course, by):
    sit(still, course, "countdown", **TIMED)
    still.locator("[value=turn]").wait_for()
    still.clock.set_system_time(3600 + by)
    players.turn_numbers(still)
    assert seconds_shown(still) == 600


def test_an_answer_that_was_never_checked_or_saved_counts_once_it_is_erased(still, course):
    sit(still, course, "countdown", **TIMED)
    players.turn_numbers(still)
    still.keyboard.type("75*4+25")
    for _ in "75*4+25":
        still.keyboard.press("Backspace")
    still.keyboard.type("100*(")
    held = hold(still, "**/move", times=1)
    still.clock.run_for(2000)
    held()  # the save is lost on its way
    let_pass(still, course, 600)
    expect(still.locator(".score b")).to_have_text("7")
    expect(still.locator(".marked .feedback code")).to_have_text("75*4+25")
    expect(still.locator("#result")).to_contain_text("the best that you had finished")


def test_a_tapped_answer_counts_after_it_is_undone(still, course):
    sit(still, course, "countdown", time_limit=600)
    players.turn_cards(still)
    players.tap(still, "75 * 4", "300 + 25")
    press(still, "Undo")
    let_pass(still, course, 600)
    expect(still.locator(".score b")).to_have_text("7")


def test_a_late_poker_sheet_has_the_row_that_was_being_written(still, course):
    still.goto(f"{course.url}/launch?variant=calculator-poker&time_limit=600&seed=a")
    players.turn_poker_hand(still)
    still.get_by_label("Number", exact=True).fill("451")
    with still.expect_request_finished():
        still.clock.run_for(2000)
    with still.expect_request_finished():  # moves take turns, so this one follows the save's reply
        press(still, "9")
        press(still, "square root")
    let_pass(still, course, 700)
    expect(still.locator("#result")).to_contain_text("after the time was up")
    assert course.grades == [("Ada", 1, 12)]


def test_a_move_that_fails_as_time_runs_out_does_not_stop_the_hand_in(still, course):
    still.goto(f"{course.url}/launch?variant=calculator-poker&time_limit=10&seed=a")
    players.turn_poker_hand(still)
    still.get_by_label("Number", exact=True).fill("451")
    held = hold(still, "**/move", times=1)
    players.insist(still, "Check my row")
    held()
    let_pass(still, course, 10)
    held().abort()
    expect(still.locator(".score")).to_contain_text("1 of 12")


@pytest.mark.parametrize("ending", ["time runs out", "a tap on Hand in"])
def test_no_tap_that_was_meant_for_the_sheet_costs_the_result(browser, course, ending):
    with browser.new_context(**PHONE) as phone:
        page = phone.new_page()
        stop_the_clock(page)
        sit(page, course, "countdown", **TIMED)
        players.turn_numbers(page)
        players.write_answers(page, ["75*4+25"])
        if ending == "time runs out":
            let_pass(page, course, 600)
        else:
            page.locator("[value=hand-in]").tap()
        expect(page.locator(".score b")).to_have_text("7")
        moves = []
        page.on("request", lambda request: moves.append(request.url))
        for selector in ["[value=again]", "[value=next]", "header a >> nth=1"]:
            page.clock.run_for(900)
            page.locator(selector).evaluate("(each) => each.scrollIntoView()")
            box = page.locator(selector).bounding_box()
            page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.get_by_role("alertdialog")).to_be_hidden()

        page.clock.run_for(1000)
        page.locator("[value=again]").tap()
        expect(page.get_by_role("alertdialog")).to_contain_text("Play again?")
        expect(page.locator(".score b")).to_have_text("7")
        assert not moves


def test_the_result_says_which_answers_went_back(page, course):
    page.clock.install()
    sit(page, course, "countdown", numbers="100 75 50 25 4 2", targets="329 175", **TIMED)
    players.turn_numbers(page)
    players.write_answers(page, ["75*4=300\n300+25=325\n325-", "100+75"])
    let_pass(page, course, 600)
    expect(page.locator(".score b")).to_have_text("17")
    expect(page.locator("tr:has-text('Your best finished answer') th")).to_have_text(["329"])
    assert_accessible(page)


def test_a_win_is_saved_without_waiting_for_the_celebration(still, course):
    sit(still, course, "twenty-four", numbers="1 2 3 4", time_limit=600)
    players.turn_cards(still)
    with still.expect_request(lambda sent: '"move":"save"' in (sent.post_data or "")) as saved:
        players.tap(still, "1 * 2", "2 * 3", "6 * 4")
    assert saved.value.post_data_json["fields"]["answer-0"].endswith("= 24")


def test_a_hand_in_that_fails_at_zero_is_sent_again_unasked(still, course):
    table = course.open_in_frame(still, variant="twenty-four", numbers="1 2 3 4", **TIMED)
    players.turn_numbers(table)
    still.route("**/move", lambda route: route.abort())
    players.write_answers(table, ["1*2*3*4"])
    let_pass(still, course, 600)
    expect(table.locator("#table.time-up:not([aria-busy]) ~ #trouble")).to_be_visible()
    still.unroute("**/move")
    let_pass(still, course, 1)
    expect(table.locator(".score b")).to_have_text("10")
    assert course.grades == [("Ada", 10, 10)]


def test_so_is_one_that_was_sent_before_zero_and_fails_after_it(still, course):
    table = course.open_in_frame(still, variant="twenty-four", numbers="1 2 3 4", **TIMED)
    players.turn_numbers(table)
    let_pass(still, course, 599)
    players.write_answers(table, ["1*2*3*4"])
    held = hold(still, "**/move", times=1)
    press(table, "Hand in")
    held()
    let_pass(still, course, 1)
    expect(table.locator("#table.time-up")).to_be_visible()
    held().abort()
    expect(table.locator("#table:not([aria-busy]) ~ #trouble")).to_be_visible()
    let_pass(still, course, 1)
    expect(table.locator(".score b")).to_have_text("10")
