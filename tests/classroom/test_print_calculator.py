"""The calculator that a printed poker sheet and its key assume."""

import re

import pytest

from numdeck_service import load_game
from tests.classroom.seat import text_of

SET = "variant=calculator-poker&fill=class&pupils=10&seed=a"


def printed(rest, page, calculator):
    return rest.get(f"/print/{page}?{SET}&calculator={calculator}").text


@pytest.mark.parametrize(
    ("calculator", "told"),
    [
        ("", "Use a basic calculator. Copy its eight digits"),
        ("four-function", "Use a basic calculator. Copy its eight digits"),
        ("scientific", "Use a scientific calculator. Copy the first eight digits"),
        ("scientific-rounded", "Use a scientific calculator. Round to eight digits"),
    ],
)
def test_each_sheet_names_the_calculator_and_the_key_has_its_digits(rest, calculator, told):
    sheets, key = (printed(rest, page, calculator) for page in ["sheets", "key"])
    assert (text_of(sheets).count(told), text_of(key).count(told)) == (10, 1)

    game = load_game("calculator-poker").with_options(calculator=calculator or "four-function")
    rows = re.findall(r'(?s)<th scope="row">(\d)</th>\s*<td>(.*?)</td>(.*?)</tr>', key)
    assert len(rows) == 30
    for number, cards, rest_of_row in rows:
        hand = game.score_hand(map(int, cards.split()), round=int(number))
        cells = re.findall(r"(?s)<td>(.*?)</td>", rest_of_row)
        assert (text_of(cells[1]).replace(" ", ""), cells[3]) == (hand.display, str(hand.points))


def test_only_another_calculator_changes_the_set_mark_and_none_changes_the_cards(rest):
    sets = [printed(rest, "sheets", each) for each in ["", "four-function", "scientific"]]
    own, basic, scientific = (re.search(r"Set ([0-9A-F]{4})", each)[1] for each in sets)
    assert own == basic != scientific
    assert len({tuple(re.findall(r"<span>(\d)</span>", each)) for each in sets}) == 1


def test_an_unknown_calculator_is_refused_with_the_choices(rest):
    assert "must be four-function, scientific or scientific-rounded" in printed(rest, "sheets", "x")


def test_the_form_offers_the_calculator_for_poker_and_the_key_keeps_it(page, server):
    page.goto(f"{server.http}/print")
    calculator = page.locator("#calculator")
    assert calculator.is_hidden()
    page.get_by_role("radio", name="Calculator Poker").check()
    calculator.select_option("scientific")
    page.locator("[name=fill][value=deal]").check()
    page.locator("button.primary").click()
    page.get_by_role("link", name="Answer key").click()
    page.wait_for_url("**/key?*")
    assert "Use a scientific calculator" in page.locator(".paper").inner_text()
