"""Tapping a card, a sign and a card."""

from itertools import product

import pytest
from playwright.sync_api import expect

from numdeck_service import load_game
from numdeck_service.classroom.games.numbers.tapping import refused_results
from tests.accessibility import assert_accessible
from tests.classroom import players
from tests.classroom.players import press, sit, tap
from tests.routes import hold

PUZZLE = {"numbers": "75 10 7 6 4 2", "targets": "294"}
CHILDS_PUZZLE = {"numbers": "7 5 1 3", "targets": "8"}


def turn(page, course, variant, **fields):
    sit(page, course, variant, **fields)
    players.turn_cards(page)


def expect_cards(page, *numbers):
    expect(page.locator("[data-number]:enabled")).to_have_text(list(map(str, numbers)))


def expect_said(page, text):
    expect(page.locator(".says")).to_have_text(text)
    expect(page.locator("#spoken")).to_have_text(text)


def test_a_child_goes_wrong_starts_again_and_is_cheered(page, course):
    sit(page, course, "add-and-take", **CHILDS_PUZZLE)
    expect(page.locator("h1")).to_have_text("Make 8")
    assert_accessible(page)
    assert page.locator("header, .share").count() == 0
    page.locator(".card.back").first.click()

    tap(page, "7 + 5")
    expect_cards(page, 12, 1, 3)
    tap(page, "1 - 3")
    expect_said(page, "1 − 3 is less than 0.")
    expect_cards(page, 12, 1, 3)
    assert_accessible(page)
    press(page, "Start again")
    expect_cards(page, 7, 5, 1, 3)
    tap(page, "7 + 1")

    expect(page.locator("h1")).to_have_text("Well done!")
    expect(page.locator("#result li")).to_have_text(["7 + 1 = 8"])
    assert_accessible(page)
    press(page, "Next round")
    expect(page.get_by_role("button", name="Turn the cards over")).to_be_visible()


def test_a_child_who_gives_up_is_shown_one_way(page, course):
    turn(page, course, "add-and-take", **CHILDS_PUZZLE)
    press(page, "Hand in")
    expect(page.get_by_role("alertdialog")).to_contain_text("You have not made the target yet")
    press(page, "Yes, go on")
    expect(page.locator("h1")).to_have_text("Here is one way")
    expect(page.locator("#result li")).to_have_text(["7 + 1 = 8"])


def test_a_child_who_types_is_offered_no_bracket_and_no_negative_result(page, course):
    turn(page, course, "add-and-take", **CHILDS_PUZZLE)
    press(page, "Type")
    for key in ["1", "minus", "3", "equals"]:
        page.locator(".dock").get_by_role("button", name=key, exact=True).click()
    expect(page.locator("#answer-0")).to_have_value("1−3=")
    assert page.locator('[data-write="("], [data-result]').count() == 0


@pytest.mark.parametrize(("width", "height"), [(360, 640), (820, 1180), (1180, 820)])
def test_a_childs_cards_and_signs_fill_the_screen(page, course, width, height):
    page.set_viewport_size({"width": width, "height": height})
    turn(page, course, "add-and-take")
    for button in page.locator(".mat button").all():
        expect(button).to_be_in_viewport(ratio=1)
    boxes = [each.bounding_box() for each in page.locator("[data-number], [data-sign]").all()]
    assert len(boxes) == 6
    assert sum(box["width"] * box["height"] for box in boxes) > width * height / 4


@pytest.mark.parametrize("lang", ["en", "de", "es", "fr"])
def test_a_phone_shows_every_card_sign_and_tool_at_once(page, course, lang):
    page.set_viewport_size({"width": 360, "height": 640})
    turn(page, course, "countdown", **PUZZLE, lang=lang, time_limit=600)
    tap(page, "75 * 4", "300 / 7")
    expect(page.locator(".says")).to_have_attribute("data-tone", "wrong")
    for part in page.locator(".mat button, .clock, .says").all():
        expect(part).to_be_in_viewport(ratio=1)
    cut = "(buttons) => buttons.filter((each) => each.scrollWidth > each.clientWidth).length"
    assert page.locator(".tools button").evaluate_all(cut) == 0


def test_moves_and_the_win_wait_for_no_reply(page, course):
    turn(page, course, "countdown", **PUZZLE)
    held = hold(page, "**/move")
    tap(page, "10 + 7")
    held()
    tap(page, "6 / 4")
    expect_said(page, "6 ÷ 4 is not a whole number.")
    press(page, "Undo")
    tap(page, "75 * 4", "300 - 6")
    expect_said(page, "★ You made 294! ★")
    expect(page.locator(".card.made")).to_have_text("294")
    assert page.locator(".flying").count() == 0  # the fixture asks for reduced motion


def test_a_win_throws_confetti_and_goes_to_the_gradebook(page, course):
    page.emulate_media(reduced_motion="no-preference")
    table = course.open_in_frame(page, variant="twenty-four", numbers="3 3 8 8")
    players.turn_cards(table)
    table.evaluate("""new MutationObserver(() => {
        window.sawConfetti ||= Boolean(document.querySelector(".confetti"))
    }).observe(document.body, { subtree: true, childList: true })""")
    tap(table, "8 * 3")
    expect(table.locator(".says")).to_have_text("That is 24, but use every card.")
    press(table, "Undo")
    tap(table, "8 / 3", "3 - 8/3", "8 / 1/3")
    expect(table.locator("#result")).to_have_attribute("data-outcome", "saved")
    assert table.evaluate("sawConfetti")
    assert course.grades == [("Ada", 10, 10)]
    assert "«8 ÷ 3 = 8/3 ↵ 3 − (8/3) = 1/3 ↵ 8 ÷ (1/3) = 24» ✓" in course.comments[0]


def test_a_hint_lights_each_tap_in_turn_or_says_to_undo(page, course):
    turn(page, course, "add-and-take", numbers="7 5 1 3", targets="16")
    tap(page, "7 - 5", "2 + 1", "3 + 3")
    expect(page.locator(".hinted")).to_have_text("Start again")
    press(page, "Hint")
    expect_said(page, "Undo 3 moves.")
    for _ in range(3):
        page.locator("[data-undo].hinted").click()
    for left in (3, 2, 1):
        press(page, "Hint")
        expect(page.locator(".says")).to_contain_text("Try")
        for _ in range(3):
            page.locator(".hinted").click()
        if left > 1:
            expect(page.locator("[data-number]:enabled")).to_have_count(left)
    expect(page.locator("h1")).to_have_text("Well done!")


def test_the_keyboard_plays_and_keeps_its_focus(page, course):
    turn(page, course, "countdown", **PUZZLE)
    expect(page.locator("h1")).to_be_focused()
    for key in ["Tab", "Enter", "x", "Tab", "Space"]:
        page.keyboard.press(key)
    expect_said(page, "75 × 10 = 750")
    expect(page.get_by_role("button", name="750", pressed=True)).to_be_focused()
    assert_accessible(page)
    page.keyboard.press("Backspace")
    expect(page.locator("#spoken")).to_have_text("The cards are 75, 10, 7, 6, 4, 2.")
    expect(page.get_by_role("button", name="10", exact=True)).to_be_focused()


def test_the_working_lasts_through_typing_a_reload_and_a_change_of_language(page, course):
    turn(page, course, "countdown", **PUZZLE)
    tap(page, "75 * 4")
    press(page, "Type")
    expect(page.locator("#answer-0")).to_have_value("75 × 4 = 300")
    page.locator("#answer-0").fill("75 × 4 = 300\n300 - 7\n10 +")
    press(page, "Combine cards")
    expect_said(page, "Some of your typing is not shown. A move will replace it.")
    expect_cards(page, 10, 293, 6, 2)
    tap(page, "10 + 2")
    page.get_by_role("link", name="Deutsch").click()
    expect(page.locator(".lines li")).to_have_text(["75 · 4 = 300", "300 − 7 = 293", "10 + 2 = 12"])
    expect(page.locator(".near-miss")).to_have_text("293 liegt 1 daneben: 7 Punkte.")
    press(page, "Schreiben")
    expect(page.locator("#feedback-0")).to_contain_text("7 Punkte")
    press(page, "Abgeben")
    expect(page.locator(".score b")).to_have_text("7")


def test_a_card_near_the_target_scores_once_it_is_tapped(page, course):
    turn(page, course, "countdown", numbers="100 3 7 9", targets="102")
    tap(page, "100", "7 + 9")
    press(page, "Undo")
    expect(page.locator(".near-miss")).to_have_text("100 is 2 away: 7 points.")
    press(page, "Hand in")
    expect(page.locator(".score b")).to_have_text("7")


def test_the_clock_stays_in_view_above_the_working(page, course):
    page.set_viewport_size({"width": 360, "height": 640})
    turn(page, course, "countdown", **PUZZLE, time_limit=600)
    page.locator(".tapping .scale").scroll_into_view_if_needed()
    expect(page.get_by_role("timer")).to_be_in_viewport(ratio=1)


def test_the_focus_stays_on_a_card_when_the_next_target_comes(page, course):
    turn(page, course, "ordinals", numbers="75 10 7 6 4 2", targets="85 294", entry="tap")
    press(page, "294")
    tap(page, "10 + 7")
    press(page, "85")
    tap(page, "75 + 10")
    expect(page.locator("h1")).to_have_text("Make 294")
    expect(page.locator("[data-number]").first).to_be_focused()


def test_each_of_several_targets_has_its_own_cards(page, course):
    turn(page, course, "ordinals", numbers="75 10 7 6 4 2", targets="85 294 7", entry="tap")
    targets = page.locator(".target-picker button")
    targets.nth(1).click()
    tap(page, "75 * 4")
    targets.first.click()
    tap(page, "75 + 10")
    expect(page.locator("h1")).to_have_text("Make 294")
    page.reload()
    expect_cards(page, 10, 7, 6, 300, 2)
    assert_accessible(page)
    tap(page, "300 - 6")
    expect(page.locator("h1")).to_have_text("Make 7")
    page.locator(".mat").get_by_role("button", name="7", exact=True).click()
    expect(page.locator(".score b")).to_have_text("30")


@pytest.mark.parametrize("variant", ["countdown", "ordinals", "twenty-four", "krypto"])
def test_the_page_takes_just_the_moves_that_the_game_does(page, course, variant):
    game = load_game(variant)
    pairs = list(product([0, 1, 2, 3, 6, 10_000], repeat=2))
    moves = [(str(left), sign, str(right)) for left, right in pairs for sign in "+-*/"]
    played = [game.play([int(move[0]), int(move[2])], 1, [move]).steps for move in moves]
    sit(page, course, variant)
    in_page = page.evaluate(
        """async ([moves, refused]) => {
            const { faultOf, resultOf } = await import("./static/numbers/steps.js");
            const results = moves.map((move) => resultOf(...move));
            return results.map((result) => (faultOf(result, refused) ? null : result));
        }""",
        [[list(move) for move in moves], refused_results(game)],
    )
    assert in_page == [steps[0].result if steps else None for steps in played]
