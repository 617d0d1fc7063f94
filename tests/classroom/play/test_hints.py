"""The Hint button, which goes on from what is in its target's box."""

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.classroom import players
from tests.classroom.players import press, sit
from tests.classroom.seat import RefusedError, answers
from tests.routes import hold

PUZZLE = {"numbers": "75,10,7,6,4,2", "targets": "274,85"}


def test_hints_follow_the_working_and_are_marked_when_it_changes(page, course):
    sit(page, course, "ordinals", **PUZZLE)
    players.turn_numbers(page)
    box, button = page.locator("#answer-0"), page.locator("[data-hint]").first
    hints, stale = page.locator(".hints").first.locator("p"), page.locator(".stale")
    press(page, "Hint for 85")

    box.fill("75*4=301")
    button.click()
    expect(hints).to_contain_text(["Correct “301”"])
    expect(hints).to_contain_text(["300"])  # the marker's own words
    expect(button).to_be_disabled()

    box.fill("75*4=300\n300 -")
    expect(stale).to_have_count(1)
    assert_accessible(page)
    given = ["274 can be made exactly from here, in 3 more steps.", "Use 300, 10, 6 and 2."]
    for count in (1, 2):
        button.click()
        expect(hints).to_have_text(given[:count])
    expect(stale).to_have_count(0)

    page.reload()
    expect(hints).to_have_text(given)
    box.focus()
    box.press("Control+End")
    press(page, "6")  # the page's own keys change the working too
    expect(stale).to_be_visible()
    box.press("Backspace")
    expect(stale).to_have_count(0)

    press(page, "6")
    page.reload()
    expect(page.locator(".hints p")).to_have_text(["85 can be made exactly, with 2 numbers."])
    button.click()
    expect(hints).to_have_text(["274 can be made exactly from here, in 2 more steps."])


def test_a_hint_that_arrives_after_the_working_has_changed_is_stale(page, course):
    sit(page, course, "ordinals", **PUZZLE)
    players.turn_numbers(page)
    box, button = page.locator("#answer-0"), page.locator("[data-hint]").first
    box.fill("75*4=301")
    held = hold(page, "**/play/move", times=1)
    button.click()
    route = held()
    box.fill("75*4=300")
    route.continue_()
    expect(page.locator(".stale")).to_be_visible()
    expect(button).to_be_enabled()


def test_working_unlocks_nothing_while_solutions_are_hidden(course):
    seat = course.launch(variant="ordinals", **PUZZLE)
    seat.move("turn")
    written = answers("75*4=300\n10*2=20")
    for level in (1, 2):
        hint = seat.move("hint", {"level": level})["hint"]
        assert seat.move("hint", written | {"level": level})["hint"] == hint
    with pytest.raises(RefusedError, match="403 No hint"):
        seat.move("hint", written | {"level": 3})
