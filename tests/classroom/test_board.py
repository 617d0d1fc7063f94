"""The board, in a browser and at its endpoints."""

import itertools
import json
import re
from io import BytesIO
from types import SimpleNamespace

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from numdeck_service.classroom.play.open import MAX_ROUNDS
from tests.accessibility import DESK, PHONE, assert_accessible
from tests.classroom.fitting import (
    FULLEST_BOARDS,
    PROJECTOR,
    assert_large_and_on_the_screen,
    broken_numbers,
    link_of,
    open_board,
    sticking_out,
)
from tests.classroom.players import press
from tests.classroom.seat import Seat, text_of
from tests.routes import hold
from tests.servers import start_server


def expect_round(page, number):
    expect(page.get_by_role("heading")).to_contain_text(re.compile(f"Round {number}$"))


def shown(page, selector):
    return list(map(int, page.locator(f"{selector}:visible").all_inner_texts()))


def scan(page):
    [code] = zxingcpp.read_barcodes(Image.open(BytesIO(page.screenshot())))
    return code.text


def destination(course, short_address):
    return course.http.get(short_address).headers["location"].removeprefix("../play?")


def ask_for_code(course, site, choices="countdown"):
    return course.http.post(f"/board/code?{link_of(choices)}", json={"site": site})


@pytest.mark.parametrize(
    "choices",
    [
        "ordinals",
        "twenty-four&level=hard",
        "krypto&targets=17",
        "countdown&numbers=4+9+25&targets=61",
    ],
)
def test_the_board_deals_each_round_as_the_link_does(course, page, choices):
    open_board(course, page, choices)
    seat = Seat(course.http, "/play/move", link_of(f"{choices}&entry=type"))
    for number in range(1, 5):
        expect_round(page, number)
        seat.move("turn")
        assert (shown(page, ".card b"), shown(page, ".target")) == ([], seat.targets)
        press(page, "Turn the cards over")
        assert shown(page, ".card b") == seat.numbers
        seat.move("hand-in")
        seat.move("next")
        press(page, "Next round")


def test_solutions_show_one_at_a_time_and_are_right(course, page):
    choices = "countdown&numbers=2+17+40&targets=74+21+681"
    open_board(course, page, choices)
    solution = page.locator(".expression:visible")
    expect(page.get_by_role("button", name="Show a solution")).to_be_disabled()
    press(page, "Turn the cards over")
    expect(solution).to_have_count(0)
    press(page, "21")
    written = {21: solution.inner_text()}
    for target in (74, 681):
        press(page, "Show a solution")
        written[target] = solution.inner_text()
    expect(page.locator("#solutions")).to_contain_text("681 cannot be made. This is the nearest: 7")
    expect(page.get_by_role("button", name="Show a solution")).to_be_disabled()
    game = course.service.catalogue.find("countdown")
    assert [game.mark(text, [2, 17, 40], at).points for at, text in written.items()] == [10, 10, 7]


def test_the_teacher_starts_and_pauses_the_clock(course, page):
    page.clock.install(time=0)
    open_board(course, page, "countdown&mode=competition")
    page.clock.pause_at(3600)
    clock, note = page.get_by_role("timer"), page.locator("#clock-note")
    expect(clock).to_have_text("0:30")
    page.get_by_role("button", name="Turn the cards over").dblclick()
    page.clock.run_for(12_000)
    press(page, "Pause the clock")
    page.clock.run_for(60_000)
    expect(clock).to_have_text("0:18")
    expect(note).to_have_text("Paused")
    press(page, "Resume the clock")
    page.clock.run_for(5_000)
    page.reload()
    expect(clock).to_have_text("0:13")
    page.clock.run_for(14_000)
    expect(clock).to_have_text("0:00")
    expect(note).to_have_text("Time is up")
    expect(page.locator(".solution:visible")).to_have_count(0)
    page.clock.resume()
    assert_accessible(page, sizes=[PROJECTOR])


def test_without_a_time_limit_the_clock_counts_up(course, page):
    page.clock.install(time=0)
    open_board(course, page, "countdown")
    page.clock.pause_at(3600)
    press(page, "Turn the cards over")
    page.clock.run_for(75_100)
    expect(page.get_by_role("timer", name="Time taken")).to_have_text("1:15")


@pytest.mark.parametrize(("forward", "back"), [("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft")])
def test_a_clicker_takes_the_whole_lesson(course, page, forward, back):
    open_board(course, page, "countdown&targets=100+200")

    def after(key):
        page.keyboard.press(key)
        solved = shown(page, ".target[aria-pressed=true]")
        return len(shown(page, ".card b")), page.locator("#clock-note").inner_text(), solved

    assert after("b") == (0, "", [])
    assert [after(key) for key in [forward, "b", "."]] == [
        (6, "", []),
        (6, "Paused", []),
        (6, "", []),
    ]
    assert [after(forward)[1:] for _ in range(3)] == [("Stopped", at) for at in ([], [100], [200])]
    page.keyboard.press(forward)
    expect_round(page, 2)
    page.keyboard.press(back)
    expect_round(page, 1)
    assert [after(back) for _ in range(4)] == [
        (6, "Stopped", [100]),
        (6, "Stopped", []),
        (6, "Paused", []),
        (0, "Paused", []),
    ]


@pytest.mark.parametrize("variant", ["countdown", "calculator-poker"])
def test_only_the_reset_button_takes_back_the_time_spent(course, page, variant):
    page.clock.install(time=0)
    open_board(course, page, f"{variant}&time_limit=60")
    page.clock.pause_at(3600)
    clock = page.get_by_role("timer")
    for seconds, left in [(10, "0:50"), (10, "0:40"), (41, "0:00")]:
        page.keyboard.press("PageDown")
        page.clock.run_for(seconds * 1000)
        for key in ["PageDown", *["PageUp"] * 4]:
            page.keyboard.press(key)
            expect(clock).to_have_text(left)
    page.keyboard.press("PageDown")
    expect(page.locator("#clock-note")).to_have_text("Time is up")
    expect(page.locator(".solution:visible")).to_have_count(0)
    press(page, "Reset the clock")
    expect(clock).to_have_text("1:00")
    assert shown(page, ".card b") == []


@pytest.mark.parametrize("pause", ["b", "PageUp"])
def test_the_forward_key_resumes_a_paused_clock_before_it_shows_a_solution(course, page, pause):
    open_board(course, page, "countdown&mode=competition&time_limit=600")
    note, solutions = page.locator("#clock-note"), page.locator(".solution:visible")
    for key, state in [
        ("PageDown", ""),
        (pause, "Paused"),
        ("PageDown", ""),
        ("PageDown", "Stopped"),
    ]:
        page.keyboard.press(key)
        expect(note).to_have_text(state)
        expect(solutions).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(solutions).to_have_count(1)


def test_a_reload_keeps_the_round_and_its_address_opens_it(course, page):
    open_board(course, page, "primes")
    for number in (2, 3):
        page.keyboard.press("n")
        expect_round(page, number)
    for name in ["Turn the cards over", "Show a solution", "Show a solution"]:
        press(page, name)
    before, targets = page.locator("#round").inner_text(), shown(page, ".target")
    page.reload()
    expect(page.locator("#round")).to_have_text(before, use_inner_text=True)

    other = page.context.new_page()
    other.goto(page.url)
    expect_round(other, 3)
    assert (shown(other, ".card b"), shown(other, ".target")) == ([], targets)

    page.get_by_role("link", name="Deutsch").click()
    expect(page.get_by_role("heading")).to_contain_text("Runde 3")


@pytest.mark.parametrize(
    "choices", ["ordinals&level=easy&time_limit=3600", "countdown&caller=player&round=3"]
)
def test_a_pupil_who_scans_the_code_gets_the_boards_cards(course, page, choices):
    open_board(course, page, choices)
    address = scan(page)
    expect(page.locator("#joining .address")).to_have_text(address)
    expect(page.locator("#joining")).to_contain_text("works only on this computer")
    press(page, "Turn the cards over")
    page.keyboard.press("q")
    assert scan(page) == address
    assert_accessible(page, sizes=[PHONE, PROJECTOR])
    page.keyboard.press("PageDown")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.get_by_role("button", name="Pause the clock")).to_be_visible()

    pupil = page.context.new_page()
    pupil.goto(address)
    press(pupil, "Turn the cards over")
    cards = pupil.locator("[data-number] b")
    expect(cards).to_have_text(list(map(str, shown(page, ".card b"))))


def test_the_code_follows_the_round_and_never_shows_another(course, page):
    second_code = hold(page, re.compile("/board/code.*&round=2&"))
    open_board(course, page, "countdown")
    first = scan(page)
    assert destination(course, first) == "v=1&variant=countdown&round=1&seed=2"
    press(page, "Next round")
    expect_round(page, 2)
    expect(page.locator("#joining")).to_be_empty()
    second_code().continue_()
    expect(page.locator("#joining figcaption")).to_have_text("Scan to play round 2")
    assert destination(course, scan(page)) == "v=1&variant=countdown&round=2&seed=2"
    expect(page.locator("#joining .address")).to_have_text(scan(page))
    press(page, "Previous round")
    expect(page.locator("#joining .address")).to_have_text(first)


def test_the_code_is_right_behind_a_proxy(course, page):
    site = "https://school.example/maths/numdeck/"

    def forward(route, request):
        assert request.url.startswith(site)
        path = request.url.removeprefix(site)
        reply = course.http.request(request.method, f"/{path}", content=request.post_data_buffer)
        route.fulfill(status=reply.status_code, headers=dict(reply.headers), body=reply.content)

    page.route("**/*", forward)
    page.goto(f"{site}board?v=1&variant=countdown&lang=fr&seed=7b+%C3%A9")
    expect(page.locator("#joining svg")).to_be_visible()
    assert scan(page) == f"{site}play?v=1&variant=countdown&lang=fr&round=1&seed=7b+%C3%A9"
    expect(page.locator("#joining .notice")).to_have_count(0)
    expect(page.locator(".target")).to_be_visible()


def test_where_players_call_the_board_says_how_to_get_its_cards(course, page):
    open_board(course, page, "ordinals&caller=player")
    expect(page.locator("#rules")).to_contain_text("or call no cards")
    press(page, "Turn the cards over")
    seat = Seat(course.http, "/play/move", link_of("ordinals&caller=player"))
    seat.move("call")
    seat.move("turn")
    assert shown(page, ".card b") == seat.numbers


def test_the_address_gives_away_no_card_that_is_face_down(course, page):
    open_board(course, page, "countdown&numbers=3+7+25+50&targets=178")
    page.keyboard.press("q")
    expect(page.locator(".address:visible")).to_have_count(0)
    for _ in range(2):
        page.keyboard.press("PageDown")
    expect(page.locator("#joining .address")).to_be_visible()


@pytest.mark.parametrize("tag", ["de", "es", "fr"])
def test_pokers_chart_fits_in_every_language(course, page, tag):
    open_board(course, page, f"calculator-poker&lang={tag}")
    assert sticking_out(page) == []


def test_poker_has_the_code_the_clock_and_the_chart(course, page):
    open_board(course, page, "poker-multiples&multiplier=9&time_limit=600&round=3")
    query = "v=1&variant=poker-multiples&time_limit=600&multiplier=9&round=1&seed=2"
    assert scan(page) == f"{course.url}/play?{query}"
    expect(page.get_by_role("table")).to_contain_text("Full house")
    expect(page.get_by_role("timer")).to_have_text("10:00")
    expect(page.locator(".shortcuts")).not_to_contain_text("round")
    press(page, "Start the clock")
    expect(page.get_by_role("button", name="Pause the clock")).to_be_visible()
    assert sticking_out(page) == []
    assert_accessible(page, sizes=[PHONE, PROJECTOR])


@pytest.mark.parametrize(("choices", "least_pixels"), FULLEST_BOARDS)
def test_all_is_large_and_on_the_screen(course, page, choices, least_pixels):
    assert_large_and_on_the_screen(course, page, choices, least_pixels)
    assert_accessible(page, sizes=[PHONE, DESK, PROJECTOR])


def test_a_lone_target_is_large_on_an_upright_tablet(course, page):
    open_board(course, page, "countdown")
    page.set_viewport_size({"width": 820, "height": 1180})
    size = page.locator(".target").evaluate("(it) => parseFloat(getComputedStyle(it).fontSize)")
    assert size >= 80
    assert_accessible(page, sizes=[page.viewport_size])


@pytest.mark.parametrize(
    "choices", [FULLEST_BOARDS[-1][0], "countdown&seed=autumn+2027+week+123456"]
)
def test_the_address_breaks_in_no_number(course, page, choices):
    open_board(course, page, choices)
    press(page, "Turn the cards over")
    for width in (320, 340, 360):
        page.set_viewport_size({"width": width, "height": 640})
        assert broken_numbers(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.fixture
def school(tmp_path):
    (tmp_path / "many.toml").write_text('extends = "countdown"\n[numbers]\ntargetCount = 100')
    with start_server("--variants", tmp_path, "--work-seconds", 60) as server:
        yield SimpleNamespace(url=server.http)


def test_many_targets_are_shown_a_page_at_a_time(school, page):
    open_board(school, page, "many")
    targets = list(map(int, page.locator(".target").all_text_contents()))
    assert shown(page, ".target") == targets[:40]
    assert sticking_out(page) == []
    press(page, "Targets 1 to 40 of 100: show others")
    press(page, "Targets 41 to 80 of 100: show others")
    assert shown(page, ".target") == targets[80:]
    press(page, "Turn the cards over")
    press(page, "Show a solution")
    assert shown(page, ".target") == targets[:40]


def test_a_busy_server_costs_the_board_nothing(course, page):
    open_board(course, page, "countdown")
    course.is_busy = itertools.repeat(True)
    press(page, "Next round")
    expect(page.get_by_role("alert")).to_contain_text("The table is busy")
    expect_round(page, 1)
    course.is_busy = iter(())
    press(page, "Try that again")
    expect_round(page, 2)


def test_without_a_code_the_address_still_shows(course, page):
    page.route("**/board/code?*", lambda route: route.abort(), times=1)
    open_board(course, page, "countdown")
    address = page.locator("#joining .address").inner_text()
    press(page, "No QR code came. Try again")
    expect(page.locator("#joining svg")).to_be_visible()
    assert address == f"{course.url}/play?{destination(course, scan(page))}"


@pytest.mark.parametrize(
    ("site", "is_local"),
    [
        *[
            (host, True)
            for host in ["localhost:8080", "a.localhost", "127.8.0.1", "[::1]", "0.0.0.0"]
        ],
        *[(host, False) for host in ["192.168.1.20:8080", "localhost.example", "[2001:db8::1]"]],
    ],
)
def test_an_address_that_pupils_cannot_use_is_pointed_out(course, site, is_local):
    html = ask_for_code(course, f"http://{site}/").json()["html"]
    assert ("only on this computer" in html) is is_local


@pytest.mark.parametrize(
    "site",
    [
        "any text",
        "javascript:alert(1)//",
        "https://school.example/?",
        "https://school.example/#/",
        "https://school.example/a b/",
        "https://school.example/\n",
        "https://teacher@school.example/",
        f"https://school.example/{'a' * 300}/",
    ],
)
def test_a_code_holds_nothing_but_a_play_link(course, site):
    assert ask_for_code(course, site).status_code == 400


def test_a_code_cannot_be_linked_to(course):
    assert course.http.get(f"/board/code?{link_of('countdown')}").status_code == 405


def test_an_address_too_long_to_scan_gets_no_code(course):
    html = ask_for_code(course, "https://school.example/", f"countdown&seed={'🂡' * 100}").json()[
        "html"
    ]
    assert "too long for a QR code" in html
    assert "<svg" not in html


@pytest.mark.parametrize(
    ("choices", "progress", "status", "words"),
    [
        ("countdown", {"number": MAX_ROUNDS}, 400, "number"),
        ("countdown", {"number": 1, "round": {"numbers": [1] * 9}}, 400, "round.numbers"),
        ("countdown", {"number": "9" * 99_000}, 413, "98,304"),
        ("countdown&numbers=1+2&targets=500", {}, 400, "near enough to no target"),
        ("calculator-poker", {}, 400, "no rounds"),
    ],
)
def test_a_round_that_cannot_be_dealt_is_refused(course, choices, progress, status, words):
    posted = {"progress": json.dumps(progress)}
    reply = course.http.post(f"/board/round?{link_of(choices)}", json=posted)
    assert reply.status_code == status
    assert words in reply.json()["message"]


def test_the_last_round_is_stated(course):
    page = course.http.get(f"/board?{link_of('countdown')}&round={MAX_ROUNDS + 1}")
    assert page.status_code == 400
    assert "The round must be a whole number from 1 to 200" in text_of(page.text)
