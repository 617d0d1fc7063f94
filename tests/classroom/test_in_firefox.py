"""The main paths of the open pages, in Firefox."""

import pytest
import zxingcpp
from PIL import Image
from selenium.webdriver.common.keys import Keys

from numdeck_service import load_game

PUZZLE = "v=1&variant=ordinals&numbers=75+10+7+6+4+2&targets=294+85&seed=a"


def test_a_teachers_puzzle_is_played_from_the_form_to_the_next_round(firefox, course):
    firefox.open(course.url)
    firefox.find("#numbers").send_keys("75, 10, 7, 6, 4, 2")
    firefox.find("#targets").send_keys("294 85", Keys.ENTER)
    firefox.click("[value=turn]")
    one_line = firefox.find("#answer-0").size["height"]
    for key in [
        "write='75'",
        "write='×'",
        "write='4'",
        "equals",
        "result",
        "write='−'",
        "write='6'",
    ]:
        firefox.click(f"[data-{key}]")
    firefox.click("[data-check]")
    firefox.expect("#feedback-0", "Exactly!")
    assert not firefox.driver.execute_script("return CSS.supports('field-sizing', 'content')")
    assert firefox.find("#answer-0").size["height"] > 1.3 * one_line

    firefox.click(".answer:nth-child(2) [data-hint]")
    hint = firefox.find(".hints p").text
    firefox.driver.refresh()
    firefox.expect(".hints p", hint)
    assert firefox.find("#answer-0").get_property("value") == "75×4=300\n300−6"

    firefox.click("[value=hand-in]")
    firefox.click("#question button:last-child")
    firefox.expect("#result", "10 of a possible 20")
    firefox.click("[value=next]")
    firefox.expect(".chips", "Round 2")


def test_a_round_is_tapped_with_a_refusal_an_undo_and_a_hint(firefox, course):
    firefox.open(f"{course.url}/play?v=1&variant=add-and-take&numbers=7+5+1+3&targets=8&seed=a")
    firefox.click("[value=turn]")
    firefox.click("[data-number]:nth-child(2)")
    firefox.type("-")
    firefox.click("[data-number]:nth-child(1)")
    firefox.expect(".says", "5 − 7 is less than 0.")
    for button in ["[data-number]:nth-child(1)", "[data-sign='+']", "[data-number]:nth-child(2)"]:
        firefox.click(button)
    firefox.expect(".lines", "7 + 5 = 12")
    assert firefox.find("[data-sign]").size["width"] > 100
    firefox.type(Keys.BACKSPACE)
    for button in ["[data-hint]", ".hinted", ".hinted", ".hinted"]:
        firefox.click(button)
    firefox.expect("#result", "7 + 1 = 8")


def test_going_back_shows_the_newest_answer(firefox, course):
    firefox.open(f"{course.url}/play?{PUZZLE}")
    firefox.click("[value=turn]")
    firefox.find("#answer-0").send_keys("75")
    firefox.open(f"{course.url}/play?lang=de&{PUZZLE}")
    firefox.find("[lang=de] #answer-0").send_keys(Keys.END, "+10")
    firefox.driver.back()
    firefox.until(lambda: firefox.find("[lang=en] #answer-0").get_property("value") == "75+10")


def test_a_poker_round_is_played_from_the_keyboard(firefox, course):
    firefox.open(f"{course.url}/play?v=1&variant=calculator-poker&seed=a")
    firefox.click("[value=turn]")
    firefox.find(".calculator")
    firefox.type(f"95/57{Keys.ENTER}")
    firefox.expect("output", "1.6666666")
    hand = load_game("calculator-poker").score_hand(
        [int(card.text) for card in firefox.all(".my-hand .card b")]
    )
    firefox.type(f"{Keys.ESCAPE}{hand.number}r")
    firefox.expect("output", hand.display)
    firefox.select("#combination", hand.combination)
    for column, text in {
        "number": hand.number,
        "root": hand.display,
        "points": hand.points,
    }.items():
        firefox.find(f"#{column}").send_keys(str(text))
    firefox.click("[value=record]")
    firefox.find("[value=next]")
    assert len(firefox.all(".recording .right")) == 4


def test_the_board_shows_a_round_and_a_code_that_leads_to_it(firefox, course, tmp_path):
    firefox.open(f"{course.url}/board?{PUZZLE}")
    firefox.find("#face-down")
    firefox.find("#joining .code")
    assert not firefox.all("#joining .address")[0].is_displayed()  # it spells out the cards
    for _ in range(3):
        firefox.type(Keys.PAGE_DOWN)
    firefox.expect(".solution", "= 294")
    firefox.driver.save_screenshot(tmp_path / "board.png")
    [code] = zxingcpp.read_barcodes(Image.open(tmp_path / "board.png"))
    assert code.text == firefox.find("#joining .address").text
    firefox.open(code.text)
    firefox.expect(".target", "294")


def test_the_scoreboard_marks_working_and_names_a_winner(firefox, course):
    firefox.open(f"{course.url}/board?v=1&variant=countdown&numbers=2+17+40&targets=74&seed=a")
    firefox.find("#face-down")
    firefox.type(f"{Keys.PAGE_DOWN}s")
    firefox.find("#add-team input").send_keys("Owls", Keys.ENTER, "Foxes", Keys.ENTER, Keys.ENTER)
    firefox.type(f"40*2{Keys.ENTER}17*2+40{Keys.ENTER}.")
    firefox.expect("#teams .leads .total b", "10")
    assert firefox.driver.switch_to.active_element.text == "Close"
    answers = firefox.all("#teams .answer")
    assert [each.get_property("value") for each in answers] == ["40*2", "17*2+40"]
    assert answers[0].value_of_css_property("-webkit-text-security") == "disc"

    firefox.driver.refresh()
    firefox.find("#face-up")
    firefox.type(f"{Keys.PAGE_DOWN}s")
    firefox.expect(".note", "That makes 80")
    firefox.click("#show-winner")
    firefox.expect("#winner", "The winner: Foxes!")


@pytest.mark.parametrize("variant", ["countdown", "poker-neighbor"])
def test_a_printed_sheets_footer_opens_no_key(firefox, course, variant):
    firefox.open(f"{course.url}/print/sheets?variant={variant}&fill=class&pupils=2&seed=walrus")
    text = firefox.printed("#print")
    assert [word for word in text.split() if "//" in word] == [f"{course.url}/print/sheets"] * 2
    assert ("walrus" in text, text.count("\f")) == (False, 2)
