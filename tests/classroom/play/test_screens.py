"""The table on a phone, held either way, and on a desk."""

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.classroom import players
from tests.classroom.players import sit

UPRIGHT = {"width": 360, "height": 640}
SIDEWAYS = {"width": 640, "height": 360}
SIGNS = {
    "+": "[aria-label=plus]",
    "-": "[aria-label=minus]",
    "*": "[aria-label=times]",
    "/": "[aria-label='divided by']",
    "(": "[data-write='(']",
    ")": "[data-write=')']",
    "=": "[data-equals]",
    "↵": "[data-new-line]",
    "⌫": "[data-erase]",
}


@pytest.fixture
def phone(browser):
    options = {"has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}
    with browser.new_context(viewport=UPRIGHT, **options) as context:
        yield context.new_page()


def tap(phone, keys):
    """Tap signs, cards, and results, which are written in square brackets."""
    for key in keys.split():
        if key.startswith("["):
            phone.locator(f"[data-result='{key[1:-1]}']").tap()
        else:
            phone.locator(SIGNS.get(key, f"[data-number][data-write='{key}']")).first.tap()


@pytest.mark.parametrize(
    ("variant", "numbers", "target", "keys", "working"),
    [
        (
            "countdown",
            "100 75 50 25 4 2",
            329,
            "75 * 4 = ↵ 25 + 100 / 50 = ↵ [300] + [27] = + 2 =",
            "75×4=300\n25+100÷50=27\n300+27=327+2=329",
        ),
        ("twenty-four", "8 8 3 3", 24, "3 - 8 / 3 = 8 / [1/3] =", "3−8÷3=1/3\n8÷(1/3)=24"),
        ("twenty-four", "6 4 3 2", 24, "6 * 4 = 3 - 2 = [24] * [1] =", "6×4=24\n3−2=1\n24×1=24"),
        ("ordinals", "75 7 2", 70, "2 - 7 = 75 + [−5] =", "2−7=−5\n75+(−5)=70"),
        ("ordinals", "75 7 2", 70, "2 - 7 = [−5] + 75 = =", "2−7=−5\n−5+75=70"),
        ("ordinals", "75 6 4", 474, "6 ( 75 + = ⌫ 4 ) = ↵ ⌫", "6(75+4)=474"),
    ],
)
def test_working_in_lines_can_be_tapped_out(phone, course, variant, numbers, target, keys, working):
    sit(phone, course, variant, numbers=numbers, targets=target)
    players.turn_numbers(phone)
    tap(phone, keys)
    expect(phone.locator("#answer-0")).to_have_value(working)
    expect(phone.locator("[data-result]")).to_have_text([str(target)])
    expect(phone.locator("[data-number]:not(.spent)")).to_have_count(0)
    phone.get_by_role("button", name="Check").tap()
    expect(phone.locator(".feedback")).to_contain_text("Exactly!")


@pytest.mark.parametrize(
    ("working", "spent", "results"),
    [
        ("50×2=100÷4=25", ["50", "4", "2"], ["25"]),
        ("100:25=4", ["100", "25"], ["4"]),
        ("100 / 25 = 4\n4 · 75 = 300", ["100", "75", "25"], ["300"]),
        ("300 = 75 x 4; 50 − 2 = 48", ["75", "50", "4", "2"], ["300", "48"]),
        ("75*4-50*2 = 300-100 = 200", ["75", "50", "4", "2"], ["200"]),
    ],
)
def test_typed_working_offers_its_results_and_dims_only_its_cards(
    page, course, working, spent, results
):
    sit(page, course, "countdown")
    players.turn_numbers(page)
    players.write_answers(page, [working])
    expect(page.locator(".spent")).to_have_text(spent)
    expect(page.locator("[data-result]")).to_have_text(results)


@pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS])
def test_check_brings_its_feedback_into_view(phone, course, size):
    phone.set_viewport_size(size)
    sit(phone, course, "countdown", lang="de", entry="type")
    phone.locator("[value=turn]").tap()
    tap(phone, "100 ↵ 75 ↵ 50 ↵ 25 ↵ 4 ↵ 2")
    phone.locator("[data-check]").tap()
    expect(phone.locator(".feedback p").first).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS])
def test_pokers_clock_stays_in_view(phone, course, size):
    phone.set_viewport_size(size)
    sit(phone, course, "poker-neighbor", time_limit=600)
    players.turn_poker_hand(phone)
    phone.locator("[value=record]").scroll_into_view_if_needed()
    expect(phone.get_by_role("timer")).to_be_in_viewport(ratio=1)


def test_the_keys_take_the_focus_without_moving_the_sheet(page, course):
    page.set_viewport_size({"width": 1000, "height": 600})  # too small for all the targets
    sit(page, course, "ordinals")
    players.turn_numbers(page)
    page.locator("#answer-17").click()
    scroll = page.evaluate("scrollY")
    page.locator("[data-number]").first.focus()
    assert page.evaluate("scrollY") == scroll > 0


def test_a_touch_keyboards_enter_starts_a_new_line(phone, course):
    sit(phone, course, "countdown")
    players.turn_numbers(phone)
    phone.get_by_role("button", name="Keyboard").tap()
    phone.keyboard.type("75*4=300\n300+25")
    expect(phone.locator("#answer-0")).to_have_value("75*4=300\n300+25")


@pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS], ids=["upright", "sideways"])
@pytest.mark.parametrize("lang", ["en", "de"])
def test_the_keys_and_the_clock_stay_in_view_of_every_answer(phone, course, size, lang):
    phone.set_viewport_size(size)
    sit(phone, course, "ordinals", time_limit=1800, lang=lang)
    players.turn_numbers(phone)
    for at in (0, 17, 9):
        phone.locator(f"#answer-{at}").tap()
        tap(phone, "50 9 ⌫ ( 7 ) =")
        for part in [".dock .cards", ".keys", ".clock", f"#answer-{at}", ".current .results"]:
            expect(phone.locator(part)).to_be_in_viewport(ratio=0.98)
    assert_accessible(phone, sizes=[size])


def test_a_box_grows_with_its_working_without_field_sizing(page, course):
    page.set_viewport_size(UPRIGHT)
    sit(page, course, "countdown")
    players.turn_numbers(page)
    box = page.locator("#answer-0")
    measure = """(box) => {
        box.style.fieldSizing = "fixed";
        return [box.clientHeight, box.scrollHeight];
    }"""
    empty, _ = box.evaluate(measure)
    for working in ["75*4=300\n25+2=27\n300+27\n", "100+75+50+25+4+2+" * 4]:
        box.fill(working)
        height, needed = box.evaluate(measure)
        assert height == needed > 2 * empty
        page.reload()
        assert box.evaluate(measure) == [height, needed]
    box.fill("")
    assert box.evaluate(measure) == [empty, empty]


@pytest.mark.parametrize(
    ("variant", "moves"),
    [
        ("ordinals", "call turn hand-in next"),
        ("countdown", "call turn hand-in next"),
        ("poker-multiples", "multiply turn record next"),
        ("poker-neighbor", "turn record next turn record next turn record hand-in"),
    ],
)
def test_each_stages_main_button_is_in_view_on_a_desk_and_a_projector(page, course, variant, moves):
    sit(page, course, variant, caller="player", time_limit=1800)
    for move in moves.split():
        button = page.locator(f":is(.primary, .tools button)[value={move}]")
        button.wait_for()
        if move == "multiply":
            page.get_by_label("Multiplier").fill("7")
        for height in (800, 720):
            page.set_viewport_size({"width": 1280, "height": height})
            page.evaluate("scrollTo(0, 0)")
            expect(button).to_be_in_viewport(ratio=1)
        players.insist(page, button.inner_text().strip())
