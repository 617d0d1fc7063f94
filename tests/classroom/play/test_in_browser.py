"""Both games in Chromium, on a real server."""

import re

import pytest
from playwright.sync_api import expect

from numdeck import v1
from tests.accessibility import PHONE, assert_accessible
from tests.classroom import players
from tests.classroom.players import press
from tests.classroom.seat import right_row

HOSTILE = '</textarea><img src=x onerror="window.ran=1">{{7*7}}'


def sit(page, server, variant, more=""):
    page.goto(f"{server.http}/play?v=1&variant={variant}&seed=a{more}")


def heading(page, text):
    expect(page.locator("h1")).to_have_text(re.compile(text))


def tab_to(page, name):
    """Press Tab until the control with this name has the focus, and it can be seen."""
    focused = """() => {
        const at = document.activeElement, box = at.getBoundingClientRect();
        const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return [(at.ariaLabel ?? (at.labels?.[0] ?? at).textContent).trim(), at.contains(top)];
    }"""
    for _ in range(80):
        label, is_seen = page.evaluate(focused)
        if label == name:
            assert is_seen
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {name}")


def enter(page, name):
    tab_to(page, name)
    page.keyboard.press("Enter")


def test_the_numbers_game_by_keyboard_alone(page, server, client):
    page.goto(server.http)
    assert_accessible(page)
    tab_to(page, page.locator("label[for=caller]").text_content().strip())
    page.keyboard.press("ArrowDown")
    tab_to(page, page.locator("label[for=seed]").text_content().strip())
    page.keyboard.type("a")  # in some deals the target takes one step, and has only three hints
    enter(page, "Play")
    heading(page, "Call the split")
    assert_accessible(page)
    page.keyboard.press("Tab")
    tab_to(page, page.locator("label[for=pile-0]").text_content().strip())
    page.keyboard.press("3")
    enter(page, "Deal")
    heading(page, "Your targets")
    assert_accessible(page)
    enter(page, "Turn the cards over")
    expect(page.locator("#answer-0")).to_be_focused()
    expect(page.get_by_role("timer")).to_be_hidden()

    numbers = [int(each) for each in page.locator("[data-number]").all_text_contents()]
    targets = [int(each) for each in page.locator(".target").all_text_contents()]
    assert sum(number >= 25 for number in numbers) == 3
    [solution] = client.solve_target(numbers=numbers, targets=targets[:1]).solutions
    page.keyboard.type(solution.expression + "\n")
    tab_to(page, str(targets[1]))
    page.keyboard.type(f"{numbers[0]}+13\n")
    expect(page.locator("#feedback-0")).to_contain_text(f"{solution.points} point")
    expect(page.locator("#feedback-1 mark")).to_have_text("13")
    for level in range(1, 5):
        enter(page, f"Hint for {targets[2]}")
        expect(page.locator(".hints p")).to_have_count(level)
    assert_accessible(page)

    enter(page, "Hand in")
    enter(page, "Yes, go on")
    expect(page.locator(".score b")).to_have_text(str(solution.points))
    expect(page.locator(".solution")).to_have_count(18)
    assert_accessible(page)
    enter(page, "Next round")
    heading(page, "Call the split")
    assert players.turn_numbers(page)[1] != targets
    expect(page.locator("#answer-0")).to_have_value("")


def test_poker_by_keyboard_alone(page, server, client):
    sit(page, server, "poker-multiples")
    heading(page, "Choose your multiplier")
    assert_accessible(page)
    tab_to(page, "Multiplier (such as your age)")
    page.keyboard.type("11\n")
    dealt = client.deal(variant="poker-multiples", seed="a").poker_deal.players[0].hands

    for number, (first, second, third) in enumerate((hand.cards for hand in dealt), start=1):
        heading(page, "Order your cards")
        enter(page, "star card")
        enter(page, "triangle card")
        check = assert_accessible if number == 2 else lambda page: None
        check(page)
        enter(page, "Turn the cards over")
        expect(page.locator(".my-hand b")).to_have_text([str(third), str(second), str(first)])
        hand = client.score_hand(
            variant="poker-multiples", cards=[third, second, first], multiplier=11, round=number
        ).hand
        tab_to(page, "C, clear")
        page.keyboard.type(f"{third}{second}{first}*11=" + "r" * number)
        expect(page.get_by_label("Display")).to_have_text(hand.display)
        tab_to(page, "Number")
        page.keyboard.type(f"{hand.number}\n{hand.display}\n")
        values = page.locator("option").evaluate_all("all => all.map((each) => each.value)")
        for _ in range(values.index(right_row(hand)["combination"])):
            page.keyboard.press("ArrowDown")
        tab_to(page, "Points")
        check(page)
        page.keyboard.type(f"{hand.points + (number == 2)}\n")

        heading(page, "3 of 4 right" if number == 2 else "whole row is right")
        expect(page.locator(".big mark")).to_have_text([hand.display[at] for at in hand.positions])
        expect(page.locator(".what-if tbody tr")).to_have_count(6)
        check(page)
        enter(page, "Next round" if number < 3 else "Hand in")
    heading(page, "wins?!")
    expect(page.locator(".score")).to_contain_text("11 of 12")
    assert_accessible(page)


def test_the_form_offers_only_what_a_variant_has_and_its_link_shares_the_deal(page, server):
    page.goto(server.http)
    page.get_by_label("Difficulty").select_option("hard")
    page.get_by_role("radio", name="Calculator Poker").check()
    expect(page.get_by_label("Difficulty")).to_be_hidden()
    page.get_by_label("Variant").select_option("poker-multiples")
    page.get_by_label("Multiplier").fill("12")
    press(page, "Play")
    cards = players.turn_poker_hand(page)
    expect(page.locator(".task")).to_contain_text("multiply by 12")

    friend = page.context.new_page()
    friend.goto(page.get_by_label("This link gives everyone").input_value())
    assert players.turn_poker_hand(friend) == cards


def test_a_young_pupil_plays_by_stars_with_two_operations(page, server, client):
    page.goto(server.http)
    page.get_by_label("Variant").select_option("add-and-take")
    page.get_by_label("Difficulty").select_option(label="1 star")
    page.get_by_label("How pupils answer").select_option(label="Only by typing")
    assert_accessible(page)
    page.locator("button.primary").click()
    press(page, "Turn the cards over")
    expect(page.locator(".chips")).to_contain_text("1 star")
    expect(page.locator(".keys [data-write]")).to_have_text(["+", "−"])
    expect(page.locator(".rules")).to_contain_text("with + − and brackets. No step may go below 0.")
    numbers = list(map(int, page.locator("[data-number]").all_inner_texts()))
    target = int(page.locator("label.target").inner_text())
    rated = client.rate_puzzle(variant="add-and-take", numbers=numbers, targets=[target])
    assert rated.ratings[0].stars == 1
    page.locator("textarea").fill(f"{numbers[0]} x {numbers[1]}")
    press(page, "Check")
    expect(page.locator(".wrong")).to_contain_text(
        "Multiplying is not in this game. Use only + and −."
    )


def test_an_answer_can_be_tapped_out_on_a_phone(browser, server):
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as phone:
        page = phone.new_page()
        sit(page, server, "countdown")
        assert players.turn_numbers(page) == ([100, 75, 50, 25, 4, 2], [329])
        for key in ["75", "100", "erase", "times", "4", "plus", "25", "Check"]:
            page.get_by_role("button", name=key, exact=True).tap()
        expect(page.locator("#answer-0")).to_have_value(re.compile("75 ?×4\\+25"))
        expect(page.locator(".feedback")).to_contain_text("That makes 325, 4 away: 7 points.")
        expect(page.locator("#answer-0")).to_have_attribute("inputmode", "none")
        page.get_by_role("button", name="Keyboard").tap()
        expect(page.locator("#answer-0")).to_have_attribute("inputmode", "text")


def test_the_clock_starts_at_the_turn_and_hands_in_at_zero(page, course):
    page.clock.install()
    players.sit(page, course, "countdown", mode="competition", time_limit=600, entry="type")
    heading(page, "Your target")
    expect(page.get_by_role("timer")).to_be_hidden()
    players.turn_numbers(page)
    expect(page.get_by_role("timer")).to_have_text(re.compile("10:00|9:"))
    expect(page.get_by_role("button", name="Hint")).to_have_count(0)
    players.write_answers(page, ["75*4+25"])
    course.wait(595)
    page.clock.fast_forward("09:55")
    assert_accessible(page)
    course.wait(10)
    page.clock.fast_forward("00:10")
    expect(page.locator(".score b")).to_have_text("7")


def test_a_failed_request_loses_nothing(page, server):
    sit(page, server, "countdown")
    players.turn_numbers(page)
    players.write_answers(page, ["75*4=300\n300+25"])
    failures = [lambda route: route.abort(), lambda route: route.fulfill(status=502, body="<p>")]
    for fail in failures:
        page.route("**/move", fail)
        press(page, "Hand in")
        expect(page.get_by_role("alert")).to_contain_text("Nothing that you typed is lost")
        expect(page.locator("#answer-0")).to_have_value("75*4=300\n300+25")
    assert_accessible(page)
    page.reload()
    heading(page, "cannot be shown")
    page.unroute("**/move")
    press(page, "Try that again")
    expect(page.locator(".feedback")).to_contain_text("7 points")


def test_a_reload_keeps_the_order_the_calculator_and_the_row(page, server):
    sit(page, server, "calculator-poker")
    press(page, "star card")
    press(page, "circle card")
    page.reload()
    assert players.turn_poker_hand(page) == [5, 4, 1]
    for key in ["1", "4", "2", "square root"]:
        press(page, key)
    page.get_by_label("Root", exact=True).fill("11.91")
    page.get_by_label("Combination").select_option("COMBINATION_RUN")
    page.reload()
    expect(page.get_by_label("Display")).to_have_text("11.916375")
    expect(page.get_by_label("Root", exact=True)).to_have_value("11.91")
    expect(page.get_by_label("Combination")).to_have_value("COMBINATION_RUN")


@pytest.mark.parametrize(
    ("variant", "displays"),
    [
        (
            "calculator-poker",
            {
                "123rr": "3.3302456",
                "12/43=": "0.2790697",
                "25/36=r": "0.8333333",
                "1/3*3=": "0.9999999",
                "2+3*4=": "20",
                "100+*2=": "200",
                "007.50": "7.50",
                "123456789": "12345678",
                "9r+1=": "4",
                "2-7=": "-5",
                "2-7=r": "Error",
                "1/0=": "Error",
                "99999999+1=": "Error",
                "0r": "0",
                "256rrrrrrr": "1.0442737",
            },
        ),
        ("school-poker&multiplier=2", {"123rr": "3.3302457", "1/3*3=": "1", "2+3*4=": "14"}),
    ],
)
def test_the_drawn_calculator_works_like_the_variants(page, course, variant, displays):
    page.goto(f"{course.url}/play?v=1&variant={variant}&seed=a")
    players.turn_poker_hand(page)
    for keys, display in displays.items():
        press(page, "C, clear")
        expect(page.get_by_label("Display")).to_have_text("0")
        page.keyboard.type(keys)
        expect(page.get_by_label("Display")).to_have_text(display)


def test_what_people_write_stays_text(page, course):
    page.goto(f"{course.url}/launch?variant=countdown&pupil={HOSTILE}")
    players.turn_numbers(page)
    players.write_answers(page, [HOSTILE])
    page.locator("#answer-0").press("Enter")
    expect(page.locator(".feedback code").first).to_have_text(HOSTILE)
    page.reload()
    expect(page.locator("#answer-0")).to_have_value(HOSTILE)
    players.hand_in(page)
    expect(page.locator(".chips")).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0

    page.goto(f"{course.url}/play?v=1&variant=calculator-poker&seed={HOSTILE}")
    players.turn_poker_hand(page)
    players.write_row(page, number="<img src=x>", root="W" * 40, points="<img src=x>")
    expect(page.locator(".recording")).to_contain_text("<img src=x>")
    assert page.locator("main img").count() == 0
    assert_accessible(page)


def test_the_biggest_hands_fit_a_phone(page, course):
    page.goto(f"{course.url}/play?v=1&variant=long-poker&multiplier=2&seed=a")
    heading(page, "Order your cards")
    assert_accessible(page)
    cards = players.turn_poker_hand(page)
    players.write_row(page)
    assert_accessible(page)
    dealt = course.ask(v1.DealRequest(variant="long-poker", seed="a")).poker_deal
    assert cards == dealt.players[0].hands[0].cards
    expect(page.locator(".what-if .mine")).to_have_count(1)
