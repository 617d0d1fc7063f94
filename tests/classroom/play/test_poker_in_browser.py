"""Calculator Poker's keys, its row and its small screens, in Chromium on a real server."""

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.classroom import players
from tests.classroom.players import press

UPRIGHT = {"width": 360, "height": 640}
SIDEWAYS = {"width": 640, "height": 360}
ABOVE_A_KEYBOARD = {"width": 360, "height": 300}
LINES_OF_EACH = "all => all.map((each) => each.getClientRects().length)"


def turn(page, course, variant="poker-fractions"):
    page.goto(f"{course.url}/play?v=1&variant={variant}&seed=a")
    players.turn_poker_hand(page)
    return page.get_by_label("Display")


def test_typing_works_at_once_enter_is_equals_and_escape_clears(page, course):
    display = turn(page, course)
    page.keyboard.type("95/57\n")
    expect(display).to_have_text("1.6666666")
    page.keyboard.press("Escape")
    expect(display).to_have_text("0")

    page.reload()
    expect(display).to_be_visible()
    page.keyboard.type("12")
    expect(display).to_have_text("12")


def test_on_a_focused_key_enter_is_equals_and_space_presses_it(page, course):
    display = turn(page, course)
    press(page, "C, clear")
    page.keyboard.type("95/57\n")
    expect(display).to_have_text("1.6666666")
    page.keyboard.press("Space")
    expect(display).to_have_text("0")
    page.get_by_role("button", name="7", exact=True).press("Space")
    expect(display).to_have_text("7")


def test_the_row_and_the_buttons_keep_their_own_keys(page, course):
    display = turn(page, course)
    page.keyboard.type("5")
    page.get_by_label("Number", exact=True).focus()
    page.keyboard.type("48/93\n0.71")
    page.keyboard.press("Backspace")
    page.keyboard.press("Escape")
    expect(page.get_by_label("Number", exact=True)).to_have_value("48/93")
    expect(page.get_by_label("Root", exact=True)).to_have_value("0.7")

    page.get_by_role("button", name="Check my row").press("Enter")
    expect(page.get_by_role("alertdialog")).to_contain_text("Still blank: Combination, Points.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alertdialog")).to_be_hidden()
    expect(display).to_have_text("5")


def test_each_round_starts_with_a_calculator_that_takes_each_key_once(page, course):
    display = turn(page, course)
    page.keyboard.type("5")
    players.write_row(page, number="1")
    players.next_round(page)
    players.turn_poker_hand(page)
    page.keyboard.type("58")
    expect(display).to_have_text("58")


def test_an_empty_row_is_checked_only_after_asking(page, course):
    turn(page, course)
    page.get_by_label("Points", exact=True).press("Enter")
    expect(page.get_by_role("alertdialog")).to_contain_text("this round will score nothing")
    assert_accessible(page)
    page.keyboard.press("Escape")

    page.get_by_label("Number", exact=True).fill("48/93")
    page.get_by_label("Root", exact=True).fill("0.7184211")
    page.get_by_label("Combination").select_option("COMBINATION_THREE_OF_A_KIND")
    page.get_by_label("Points", exact=True).fill("30+1=31")
    press(page, "Check my row")
    expect(page.locator("h1")).to_have_text("Your whole row is right!")


def test_the_root_that_the_calculator_shows_without_equals_is_named(page, course):
    display = turn(page, course, "poker-neighbor")
    page.keyboard.type("451+983r")
    expect(display).to_have_text("31.35283")
    players.write_row(page, "1434", "31.35283", "COMBINATION_THREE_OF_A_KIND", 33)
    expect(page.locator("#table .notice")).to_contain_text(
        ["Press = before √", "without =", "without ="]
    )
    assert_accessible(page)


def test_when_time_runs_out_on_a_blank_sheet_nobody_wins(page, course):
    page.clock.install()
    turn(page, course, "calculator-poker&time_limit=600")
    page.clock.fast_forward("10:05")
    expect(page.locator("h1")).to_have_text("The sheet is blank, so nobody wins")
    expect(page.locator(".recording tfoot td")).to_have_text("0")
    assert_accessible(page)


@pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS, ABOVE_A_KEYBOARD], ids=str)
def test_on_a_phone_the_display_is_in_sight_while_it_is_copied(page, course, size):
    page.set_viewport_size(size)
    turn(page, course)
    page.keyboard.type("48/93\nr")
    copy = page.locator("#display-again")
    expect(copy).to_have_text("0.7184211")
    for column in ["Number", "Root", "Combination", "Points"]:
        page.get_by_label(column, exact=True).focus()
        expect(page.get_by_label(column, exact=True)).to_be_in_viewport()
        expect(copy).to_be_in_viewport(ratio=1)
    assert_accessible(page, sizes=[size])


def test_on_a_phone_no_number_breaks_across_lines(page, course):
    turn(page, course)
    players.write_row(page, "0.5161290", "0.7184211", "COMBINATION_SEVEN_DIFFERENT", "100+50=150")
    for language in ["English", "Deutsch"]:
        with page.expect_navigation():
            page.get_by_role("link", name=language).click()
        numbers = page.locator(".recording tbody td:not(:nth-child(4)) span:not(.unseen)")
        expect(numbers).to_have_text(["0.5161290", "0.7184211", "100", "50", "150"])
        assert_accessible(page, sizes=[UPRIGHT, {"width": 320, "height": 640}])
        assert numbers.evaluate_all(LINES_OF_EACH) == [1] * 5
