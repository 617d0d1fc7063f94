"""The form for picking a game, in a browser."""

import pytest
from playwright.sync_api import expect

from numdeck_service.variants import DEFAULTS
from tests.accessibility import assert_accessible
from tests.classroom.players import press
from tests.routes import hold


def test_the_note_on_the_link_is_true_of_the_choices(course, page):
    page.goto(course.url)
    note = page.locator(".buttons .aside:visible")
    expect(note).to_have_text("You get a link that gives everyone the same deal.")
    page.get_by_label("Who calls the split").select_option("player")
    expect(note).to_contain_text("Those who make the same call get the same deal.")
    page.get_by_label("Your own numbers").fill("25 4 3")
    expect(page.get_by_label("Who calls the split")).to_be_hidden()
    expect(note).to_have_text("You get a link that gives everyone the same deal.")


def test_competition_says_whether_it_has_a_clock(course, page):
    page.goto(course.url)
    note = page.locator("label:has([value=competition]) small")
    for variant, told in [
        ("calculator-poker", "No clock unless you choose one."),
        ("countdown", "No hints. Against the clock."),
        ("add-and-take", "No hints. No clock unless you choose one."),
    ]:
        page.locator("#variant").select_option(variant)
        expect(note).to_have_text(told, use_inner_text=True)


@pytest.mark.parametrize(
    ("path", "choice", "next_page"),
    [("/", "Competition", "**/play?*"), ("/print", "A class set", "**/print/sheets")],
)
def test_back_keeps_the_choices_and_the_deals_name(course, page, path, choice, next_page):
    page.goto(course.url + path)
    page.get_by_role("radio", name="Calculator Poker").check()
    page.get_by_role("radio", name=choice).check()
    for name in ["7b", "7b week 3"]:
        page.get_by_label("Name this deal").fill(name)
        page.keyboard.press("Enter")
        page.wait_for_url(next_page)
        page.go_back()
        expect(page.get_by_label("Name this deal")).to_have_value(name)
        expect(page.get_by_role("radio", name=choice)).to_be_checked()
        expect(page.locator("#variant")).to_have_value(DEFAULTS["poker"])


def test_back_keeps_the_choices_in_firefox(course, firefox):
    firefox.open(course.url)
    firefox.select("#variant", "countdown")
    firefox.find("#seed").send_keys("7b")
    firefox.click("button.primary")
    firefox.find("[value=turn]")
    firefox.driver.back()
    chosen = [firefox.find(field).get_property("value") for field in ["#variant", "#seed"]]
    assert chosen == ["countdown", "7b"]


def test_by_default_the_dealer_calls_the_split(course, page):
    page.goto(course.url)
    page.get_by_label("Name this deal").fill("7b")
    press(page, "Play")
    expect(page.get_by_role("button", name="Turn the cards over")).to_be_visible()
    assert "caller=dealer" in page.url


@pytest.mark.parametrize("path", ["/", "/print"])
def test_no_game_is_offered_before_the_script_that_makes_the_choice(course, page, path):
    held = hold(page, "**/choose.js")
    page.goto(course.url + path, wait_until="commit")
    page.locator("button.primary").wait_for(state="attached")
    expect(page.get_by_text("Loading…")).to_be_visible()
    expect(page.locator("form :is(label, input, select, button):visible")).to_have_count(0)

    held().continue_()
    page.get_by_role("radio", name="Calculator Poker").check()
    expect(page.locator("#variant :checked")).to_have_attribute("data-game", "poker")
    expect(page.get_by_text("Loading…")).to_be_hidden()


def test_without_scripts_the_variant_alone_chooses_the_game(browser, course):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(course.url + "/print")
        expect(page.locator("[name=game]:visible")).to_have_count(0)
        page.get_by_label("Variant").select_option(DEFAULTS["poker"])
        page.locator("button.primary").click()
        expect(page.locator(".papers")).to_contain_text("poker: recording sheet")


@pytest.mark.parametrize("lang", ["en", "de", "es", "fr"])
def test_play_shows_without_scrolling(course, page, lang):
    page.goto(f"{course.url}/?lang={lang}")
    for height in (800, 720):
        page.set_viewport_size({"width": 1280, "height": height})
        for variant in ("ordinals", "twenty-four", "add-and-take"):
            page.locator("#variant").select_option(variant)
            expect(page.locator("button.primary")).to_be_in_viewport(ratio=1)


def test_a_refused_puzzle_keeps_what_was_typed(course, page):
    page.goto(course.url)
    page.get_by_label("Variant").select_option("twenty-four")
    page.get_by_label("Competition").check()
    page.get_by_label("Your own numbers").fill("1, 1, 1, 1")
    page.get_by_label("Name this deal").fill("<b>7b")
    press(page, "Show on the board")
    expect(page.get_by_role("alert")).to_contain_text("near enough to no target")
    expect(page.get_by_label("Your own numbers")).to_have_value("1, 1, 1, 1")
    assert_accessible(page)

    page.get_by_label("Your own numbers").fill("3, 8, 3, 8")
    press(page, "Show on the board")
    press(page, "Turn the cards over")
    expect(page.locator(".card b:visible")).to_have_text(["3", "8", "3", "8"])
    assert "variant=twenty-four&mode=competition" in page.url
    assert page.url.endswith("seed=%3Cb%3E7b")


def test_poker_leaves_out_a_puzzle_that_was_typed(course, page):
    page.goto(course.url)
    page.get_by_label("Your own targets").fill("24")
    page.get_by_role("radio", name="Calculator Poker").check()
    press(page, "Play")
    page.wait_for_url("**/play?*")
    assert "targets" not in page.url
