"""The work that a browser keeps: the newest copy counts, and unfinished work is dropped last."""

from random import Random

import pytest
from playwright.sync_api import expect

from numdeck_service.classroom.gradebook import Outcome
from tests.classroom import players
from tests.classroom.players import DENY_STORAGE, press, sit
from tests.servers import wait_until

pytestmark = pytest.mark.whole_browser

FILL_STORAGE = """() => {
    let filler = "";
    for (let size = 2 ** 23; size >= 1; size /= 2) {
        try {
            localStorage.filler = filler + "x".repeat(size);
            filler = localStorage.filler;
        } catch {}
    }
}"""


def begin(page, course, seed, answer):
    table = course.open_in_frame(page, variant="countdown", seed=seed)
    players.turn_numbers(table)
    players.write_answers(table, [answer])
    return table


def expect_dropped(page, course, seed):
    table = course.open_in_frame(page, variant="countdown", seed=seed)
    expect(table.get_by_role("button", name="Turn the cards over")).to_be_visible()


@pytest.mark.parametrize("denied", ["", DENY_STORAGE], ids=["storage", "cookies"])
def test_going_back_to_an_older_copy_takes_up_the_newest_work(page, course, denied):
    page.add_init_script(denied)
    sit(page, course, "countdown")
    players.turn_numbers(page)
    players.write_answers(page, ["75*4"])
    page.goto(course.url)
    sit(page, course, "countdown")
    players.write_answers(page, ["75*4+25"])
    with page.expect_navigation():
        page.get_by_role("link", name="Deutsch").click()
    expect(page.locator(".feedback")).to_contain_text("7 Punkte")

    page.go_back()
    page.get_by_role("button", name="Play", exact=True).wait_for()
    page.go_back()
    expect(page.locator("#answer-0")).to_have_value("75*4+25")
    players.hand_in(page)
    page.go_forward()
    page.get_by_role("button", name="Play", exact=True).wait_for()
    page.go_forward()
    expect(page.locator(".score b")).to_have_text("7")


def test_an_open_page_from_the_cache_takes_up_the_newest_work(page, course):
    sit(page, course, "countdown")
    players.turn_numbers(page)
    page.evaluate("""() => {
        const { key, changedAt } = history.state;
        const newer = { ...history.state, typed: { "answer-0": "2+2" }, changedAt: changedAt + 1 };
        sessionStorage[`numdeck:${key}`] = JSON.stringify(newer);
        dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
    }""")
    expect(page.locator("#answer-0")).to_have_value("2+2")


@pytest.mark.parametrize(
    "comes_back",
    [
        "dispatchEvent(new Event('focus'))",
        "document.querySelector('[data-number]').click()",
        "document.querySelector('[value=hand-in]').click()",
    ],
    ids=["focused", "written on", "handed in"],
)
def test_a_page_that_was_left_open_never_overwrites_newer_work(page, course, comes_back):
    page.goto(f"{course.url}/launch?variant=countdown")
    players.turn_numbers(page)
    players.write_answers(page, ["1+1"])
    newer = page.context.new_page()
    newer.goto(f"{course.url}/launch?variant=countdown")
    players.write_answers(newer, ["2+2"])
    # Storage reaches another tab's process a moment later, which no person could outrun.
    wait_until(lambda: "2+2" in page.evaluate("JSON.stringify(localStorage)"))
    page.evaluate(comes_back)
    expect(page.locator("#answer-0")).to_have_value("2+2")
    newer.reload()
    expect(newer.locator("#answer-0")).to_have_value("2+2")
    assert not course.grades


def test_a_reload_keeps_the_hints_and_the_place(page, course):
    page.set_viewport_size({"width": 360, "height": 640})
    sit(page, course, "ordinals")
    players.turn_numbers(page)
    players.write_answers(page, ["1+", "50*9"])
    box = page.locator("#answer-12")
    box.fill("50+9")
    page.locator("#answer-2").focus()
    expect(page.locator("#feedback-1")).not_to_be_empty()  # or it would push a hint down later
    hints = page.locator(".hints p")
    for count, index in enumerate([2, 2, 12], start=1):
        page.locator("[data-hint]").nth(index).click()
        expect(hints).to_have_count(count)
        expect(hints.last).to_be_in_viewport(ratio=0.98)
    given = hints.all_inner_texts()
    box.press("Enter")
    expect(page.locator("#feedback-12")).not_to_be_empty()
    box.press("ArrowLeft")
    scroll = page.evaluate("scrollY")
    assert scroll > 640

    page.reload()
    expect(hints).to_have_text(given)
    expect(box).to_be_focused()
    page.wait_for_function("(scroll) => scrollY === scroll", arg=scroll)
    press(page, "7")
    expect(box).to_have_value("50+79")
    page.locator("[data-hint]").nth(2).click()
    expect(page.locator(".hints").nth(2).locator("p")).to_have_count(3)

    players.hand_in(page)
    press(page, "Next round")
    players.turn_numbers(page)
    page.reload()
    expect(page.locator("#answer-0")).to_be_focused()
    expect(page.locator("[name=hints]")).to_have_value("")


def test_a_reload_of_the_course_page_keeps_the_hints_in_a_cookie(page, course):
    page.add_init_script(DENY_STORAGE)
    table = begin(page, course, "a", "1+1")
    press(table, table.locator("[data-hint]").get_attribute("aria-label"))
    hint = table.locator(".hints p").inner_text()
    page.reload()
    expect(page.frame("tool").locator(".hints p")).to_have_text(hint)


def scribble(seed, length):
    """Text that compresses badly."""
    return Random(seed).randbytes(length // 2).hex()


def finish(table):
    """What the closed page says."""
    press(table, "Finish")
    press(table, "Yes, go on")
    return table.locator("main section.narrow:has(h1) p").inner_text()


def test_cookies_keep_the_answers_of_a_class(page, course):
    table = course.open_in_frame(page, variant="ordinals")
    players.turn_numbers(table)
    players.write_answers(table, ["75 × 4 = 300\n300 − 6 = 294"])
    assert "you will find your work" in finish(table)
    # On another page, since the pupil's may save its draft again as it closes.
    table = course.open_in_frame(page, variant="countdown")
    draw = Random(1).randrange
    sheets = [
        {
            f"answer-{at}": f"({draw(100)} + {draw(10)}) × {draw(10)} − {draw(100)}"
            for at in range(8)
        }
        for _ in range(30)
    ]
    kept = table.evaluate(
        """async (sheets) => {
            const { DraftCookies, unpack } = await import("./static/draft_cookies.js");
            const cookies = new DraftCookies(14);
            const keys = sheets.map((_, at) => `${at}`.padStart(20, "0"));
            const rest = { progress: "x".repeat(1000), earlierRounds: 0, changedAt: Date.now() };
            for (const [at, key] of keys.entries())
                await cookies.save({ ...rest, key, typed: sheets[at] });
            return Promise.all(keys.map((key) => unpack(cookies.find(key).packed)));
        }""",
        sheets,
    )
    assert kept == sheets
    assert len(table.evaluate("document.cookie")) <= 7500
    days = {round((each["expires"] - course.now()) / 86_400) for each in page.context.cookies()}
    assert days == {14}

    table = course.open_in_frame(page, variant="ordinals")
    players.turn_numbers(table)
    expect(table.locator("#answer-0")).to_have_value("75 × 4 = 300\n300 − 6 = 294")


def test_full_cookies_drop_finished_drafts_and_promise_no_more_than_they_keep(page, course):
    poker = course.open_in_frame(page, variant="calculator-poker")
    players.turn_poker_hand(poker)
    players.write_row(poker, "123", "11.090536", "COMBINATION_ONE_PAIR", 1)
    players.next_round(poker)
    finish(poker)
    players.hand_in(begin(page, course, "finished", "1+1"))
    for seed in "first", "second":
        assert "you will find your work" in finish(begin(page, course, seed, scribble(seed, 3900)))
    table = begin(page, course, "third", scribble("third", 3900))
    assert finish(table) == "Open the activity from your course."
    expect_dropped(page, course, "finished")
    table = course.open_in_frame(page, variant="countdown", seed="first")
    players.turn_numbers(table)
    expect(table.locator("#answer-0")).to_have_value(scribble("first", 3900))
    expect(course.open_in_frame(page, variant="calculator-poker").locator("main")).to_contain_text(
        "Round 2 of 3"
    )


def test_full_storage_drops_only_finished_drafts(page, course):
    def launch(seed):
        page.goto(f"{course.url}/launch?variant=countdown&seed={seed}")

    for seed, outcome in [("begun", None), ("unsent", Outcome.FAILED), ("saved", Outcome.SAVED)]:
        launch(seed)
        players.turn_numbers(page)
        players.write_answers(page, ["1+1"])
        if outcome:
            course.outcome = outcome
            players.hand_in(page)
    page.goto(course.url)
    page.evaluate(FILL_STORAGE)
    launch("newest")
    players.turn_numbers(page)
    players.write_answers(page, ["2+2"])
    players.write_answers(page, ["2+" * 500])  # too much for the room that was made
    wait_until(lambda: "numdeck_draft_" in page.evaluate("document.cookie"))  # compressed first

    for seed, answer in [("newest", "2+" * 500), ("begun", "1+1")]:
        launch(seed)
        expect(page.locator("#answer-0")).to_have_value(answer)
    launch("unsent")
    expect(page.locator("#result")).to_have_attribute("data-outcome", "failed")
    launch("saved")
    expect(page.get_by_role("button", name="Turn the cards over")).to_be_visible()
