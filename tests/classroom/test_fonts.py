"""The pages fit on a computer with other fonts than the rest of the tests have."""

import sys

import pytest
from playwright.sync_api import expect

from numdeck_service.messages.languages import TAGS
from tests.accessibility import PHONE
from tests.classroom import fitting, players
from tests.classroom.fitting import PROJECTOR, open_board, sticking_out
from tests.fonts import Fonts
from tests.programs import go_without, output, program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="fontconfig chooses the fonts")

OTHER_FONTS = {
    "tall sans": Fonts("Noto Sans", "Noto Sans Mono"),
    "wide serif": Fonts("DejaVu Serif", "Noto Mono"),
    "wide and tall monospace": Fonts("Noto Sans Mono", "Noto Sans Mono"),
}
UPRIGHT, SIDEWAYS = {"width": 360, "height": 640}, {"width": 640, "height": 360}
LAPTOP = {"width": 1366, "height": 650}

_TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll(
    "main :is(.panel, .card, .target, .clock, button, output)"
)].filter((part) => part.scrollWidth > part.clientWidth + 1
).map((part) => part.cloneNode().outerHTML)"""


@pytest.fixture(scope="module", params=OTHER_FONTS)
def fonts(request):
    for family in (chosen := OTHER_FONTS[request.param]):
        if not output(program("fc-list"), family):
            go_without(f"the font {family} is not installed")
    return chosen


def font_of(page, selector):
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    [font] = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
    return font["familyName"]


def test_the_board_is_large_and_on_the_screen(course, page, fonts):
    for choices, least_pixels in fitting.FULLEST_BOARDS:
        fitting.assert_large_and_on_the_screen(course, page, choices, least_pixels)
    assert (font_of(page, "h1"), font_of(page, ".clock")) == fonts
    for tag in TAGS:
        open_board(course, page, f"calculator-poker&lang={tag}")
        assert sticking_out(page) == [], tag


def test_each_sheet_takes_one_page(course, page, fonts):
    for sheet in [*fitting.LONGEST_SHEETS, fitting.LONGEST_OWN_SHEET]:
        for more in ["lang=fr", "lang=de&fill=deal&seed=a"]:  # the wordiest, and the longest words
            address = f"{course.url}/print/sheets?{sheet}&{more}"
            assert fitting.pages_on_the_smallest_paper(page, address) == 1, address
    assert font_of(page, ".paper h2") == fonts.text


@pytest.mark.parametrize(
    ("variant", "lang", "moves"),
    [
        ("ordinals", "de", "call turn hand-in next"),
        ("poker-neighbor", "fr", "turn record next"),
    ],
)
def test_each_stage_of_play_fits_a_phone_and_a_projector(course, page, variant, lang, moves):
    players.sit(page, course, variant, caller="player", time_limit=1800, lang=lang)
    for move in moves.split():
        button = page.locator(f".primary[value={move}]")
        button.wait_for()
        for size in (PHONE, SIDEWAYS, PROJECTOR):
            page.set_viewport_size(size)
            assert page.evaluate(_TOO_WIDE) == [], (move, size)
        page.evaluate("scrollTo(0, 0)")
        expect(button).to_be_in_viewport(ratio=1)
        button.press("Enter")
        if page.get_by_role("alertdialog").is_visible():
            page.locator("#question button").last.press("Enter")


def test_the_longest_numbers_stay_on_pokers_sheet(course, page):
    page.set_viewport_size(PHONE)
    players.sit(page, course, "poker-fractions")
    players.turn_poker_hand(page)
    players.write_row(page, "0.5161290", "0.7184211", "COMBINATION_SEVEN_DIFFERENT", "100+50=150")
    page.get_by_role("link", name="Español").click()
    expect(page.locator("table.recording")).to_contain_text("Combinación")
    assert page.evaluate(_TOO_WIDE) == []


def test_on_a_phone_each_seats_fraction_takes_one_line(course, page):
    page.set_viewport_size(UPRIGHT)
    players.sit(page, course, "poker-fractions")
    players.turn_poker_hand(page)
    expect(page.locator(".seat .sign")).to_have_text(["/", "/"])
    assert len({card.bounding_box()["y"] for card in page.locator(".seat .card").all()}) == 1


def test_on_a_phone_the_keys_and_the_clock_stay_in_view(course, page):
    players.sit(page, course, "ordinals", time_limit=1800, lang="de")
    players.turn_numbers(page)
    for size, answer in (UPRIGHT, "#answer-17"), (SIDEWAYS, "#answer-9"):
        page.set_viewport_size(size)
        page.locator(answer).click()
        for part in [".dock .cards", ".keys", ".clock", answer]:
            expect(page.locator(part)).to_be_in_viewport(ratio=0.98)


def test_on_a_phone_the_header_takes_one_line(course, page):
    page.set_viewport_size(UPRIGHT)
    for tag in TAGS:
        page.goto(f"{course.url}/?lang={tag}")
        links = [link.bounding_box() for link in page.locator("header a").all()]
        assert max(link["y"] for link in links) < min(link["y"] + link["height"] for link in links)
        expect(page.get_by_role("link", name="numdeck", exact=True)).to_be_visible()


def test_a_laptop_shows_all_eighteen_targets_above_hand_in(course, page):
    page.set_viewport_size(LAPTOP)
    players.sit(page, course, "ordinals", time_limit=1800, lang="fr")
    players.turn_numbers(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("Atteins les 18 cibles")
    expect(page.locator("[value=hand-in]")).to_be_in_viewport(ratio=1)
    last, bar = (page.locator(part).bounding_box() for part in ["#answer-17", ".hand-in"])
    assert last["y"] + last["height"] <= bar["y"]


def test_a_box_holds_a_calculation_with_six_cards_on_one_line(course, page):
    """A browser would break it anywhere, even inside a number."""
    players.sit(page, course, "ordinals", lang="de")
    players.turn_numbers(page)
    players.write_answers(page, ["((100+75)×(50−25)−10)÷10"])
    for size in UPRIGHT, SIDEWAYS, LAPTOP:
        page.set_viewport_size(size)
        full, empty = (page.locator(f"#answer-{at}").bounding_box() for at in (0, 17))
        assert full["height"] == pytest.approx(empty["height"], abs=1), size


def test_the_form_fits_a_phone_and_shows_play_without_scrolling(course, page):
    for tag in TAGS:
        page.goto(f"{course.url}/?lang={tag}")
        for size in (PHONE, PROJECTOR):
            page.set_viewport_size(size)
            assert page.evaluate(_TOO_WIDE) == [], (tag, size)
        expect(page.locator("button.primary")).to_be_in_viewport(ratio=1)
