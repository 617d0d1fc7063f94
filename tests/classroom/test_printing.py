import re

import httpx
import pytest
from playwright.sync_api import expect

from numdeck_service import load_game
from numdeck_service.messages import school_notation
from numdeck_service.messages.languages import TAGS
from tests.accessibility import assert_accessible
from tests.classroom.players import press
from tests.classroom.seat import Seat, text_of

SHEETS = [
    "variant=ordinals",
    "variant=ordinals&form=competition",
    "variant=countdown&form=competition",
    "variant=poker-neighbor",
    "variant=school-poker",
    "variant=long-poker",
]


def pages_in(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


def frames_in(html):
    """The numbers and targets of each frame."""
    return [
        (
            [int(number) for number in re.findall(r"<span>(\d+)</span>", frame)],
            [int(target) for target in re.findall(r'printed-target">(\d+)', frame)],
        )
        for frame in html.split('class="frame"')[1:]
    ]


@pytest.mark.parametrize("sheet", SHEETS)
def test_each_sheet_takes_one_page_of_a4_or_letter(page, course, sheet):
    for tag in TAGS:
        page.goto(f"{course.url}/print/sheets?{sheet}&fill=class&pupils=2&seed=a&lang={tag}")
        assert [pages_in(page.pdf(format=paper)) for paper in ["A4", "Letter"]] == [2, 2], tag


def test_blank_forms_have_a_place_for_everything(rest):
    practice = rest.get("/print/sheets?variant=ordinals").text
    assert frames_in(practice) == [([], [])] * 4
    assert (practice.count("<span></span>"), practice.count("printed-target")) == (24, 24)
    assert rest.get("/print/sheets?variant=ordinals&form=competition").text.count("printed-") == 18
    poker = text_of(rest.get("/print/sheets?variant=calculator-poker").text)
    assert "Number Root Combination Points" in poker
    assert "Full house 50 + bonus" in poker


def test_a_seed_prints_the_deal_that_its_link_plays(rest):
    seat = Seat.at_link(rest, variant="ordinals", level="easy")
    seat.move("turn")
    page = rest.get("/print/sheets?variant=ordinals&level=easy&form=competition&fill=deal&seed=a")
    assert frames_in(page.text) == [(seat.numbers, seat.targets)]


@pytest.mark.parametrize(
    "variant",
    ["ordinals", "countdown", "twenty-four&level=hard", "krypto", "add-and-take&level=2-star"],
)
def test_a_class_set_differs_for_each_pupil_and_its_key_fits(rest, client, variant):
    sheets = rest.get(f"/print/sheets?variant={variant}&fill=class&pupils=8", follow_redirects=True)
    frames = frames_in(sheets.text)
    assert len({str(frames[at : at + 4]) for at in range(0, len(frames), 4)}) == 8
    key = rest.get(sheets.url.copy_with(path="/print/key")).text
    lines = iter(re.findall(r"<li><b>(\d+):</b> ([^=<]*)(=?)", key))
    for numbers, targets in frames:
        for target in targets:
            named, expression, is_nearest = next(lines)
            verdict = client.validate_expression(
                variant=variant.split("&")[0], numbers=numbers, target=target, expression=expression
            ).verdict
            assert (int(named), verdict.valid, verdict.exact) == (target, True, not is_nearest)


def test_by_stars_a_class_meets_no_hand_twice_and_its_key_is_gentle(rest):
    query, game = (
        "variant=twenty-four&level=2-star&fill=class&pupils=30&seed=a",
        load_game("twenty-four"),
    )
    frames = frames_in(rest.get(f"/print/sheets?{query}").text)
    assert len({tuple(numbers) for numbers, _ in frames}) == len(frames) == 120
    assert {game.rate(*frame)[0].stars for frame in frames} == {2}
    shown = re.findall(r"<li><b>24:</b> (.*)", rest.get(f"/print/key?{query}").text)
    gentle = [game.solve(*frame, gentle=True)[0].expression for frame in frames]
    assert shown == list(map(school_notation, gentle))


def test_hands_come_round_again_only_when_they_run_out(patient_server):
    query = "variant=twenty-four&level=1-star&form=competition&fill=class&pupils=50&seed=a"
    sheets = httpx.get(f"{patient_server.http}/print/sheets?{query}", timeout=60).raise_for_status()
    hands = [tuple(numbers) for numbers, _ in frames_in(sheets.text)]
    assert (len(hands), len(set(hands[:200]))) == (300, 200)


def test_a_sheet_gives_the_variants_own_rules(rest):
    sheet = text_of(rest.get("/print/sheets?variant=add-and-take").text)
    assert "with + − and brackets. No step may go below 0. An exact answer scores 10." in sheet


def test_the_poker_key_follows_from_what_is_on_each_sheet(rest, client):
    query = "variant=poker-neighbor&fill=class&pupils=35&seed=a"
    sheets = text_of(rest.get(f"/print/sheets?{query}").text)
    key = text_of(rest.get(f"/print/key?{query}").text).split("Sheet ")[1:]
    rounds = re.findall(r"(\d \d \d) Neighbour: (\d \d \d)", sheets)
    assert len(rounds) == 35 * 3
    for at, (cards, neighbours) in enumerate(rounds):
        hand = client.score_hand(
            variant="poker-neighbor",
            cards=list(map(int, cards.split())),
            neighbor_cards=list(map(int, neighbours.split())),
            round=at % 3 + 1,
        ).hand
        assert f"{cards} {hand.number} {hand.display}" in key[at // 3]


@pytest.mark.parametrize("variant", ["ordinals", "calculator-poker"])
def test_from_the_form_to_the_key(page, server, variant):
    page.goto(f"{server.http}/print")
    page.get_by_label("Variant").select_option(variant)
    page.get_by_label("A class set").check()
    page.get_by_label("Pupils", exact=True).fill("2")
    page.get_by_label("Name this deal").fill("<i>7b</i>")
    assert_accessible(page)
    press(page, "Show the sheets")
    expect(page.locator(".paper")).to_have_count(2)
    expect(page.locator(".papers")).not_to_contain_text("<i>7b")
    assert_accessible(page)
    page.get_by_role("link", name="Answer key").click()
    expect(page.locator(".paper")).to_contain_text("“<i>7b</i>”")
    assert_accessible(page)
