import re

import httpx
import pytest
from playwright.sync_api import expect

from numdeck_service import load_game, messages
from numdeck_service.messages import school_notation
from numdeck_service.messages.languages import TAGS
from numdeck_service.numbers_game.targets import targets_of
from numdeck_service.variants import Catalogue
from tests.accessibility import assert_accessible
from tests.classroom.fitting import (
    LONGEST_OWN_SHEET,
    LONGEST_SHEETS,
    THIRTY,
    pages_in,
    pages_on_the_smallest_paper,
)
from tests.classroom.players import press
from tests.classroom.seat import Seat, text_of

BUILT_IN = [
    f"variant={game.name}&form={form}"
    for game in Catalogue.load()
    for form in ["practice", "competition"][: 2 if game.kind == "numbers" else 1]
]
OWN = "variant=countdown&numbers=75+10+7+6+4+2"


def frames_in(html):
    """The numbers and targets of each frame."""
    return [
        (
            [int(number) for number in re.findall(r"<span>(\d+)</span>", frame)],
            [int(target) for target in re.findall(r'printed-target">(\d+)', frame)],
        )
        for frame in html.split('class="frame"')[1:]
    ]


def pages_on_a4_and_letter(page, address):
    page.goto(address)
    return [pages_in(page.pdf(format=paper)) for paper in ["A4", "Letter"]]


def set_mark(html):
    return re.search(r"[Ss]et ([0-9A-F]{4})\b", html)[1]


@pytest.mark.parametrize("sheet", LONGEST_SHEETS)
def test_each_sheet_takes_one_page_of_a4_or_letter(page, course, sheet):
    for tag in TAGS:
        blank = f"{course.url}/print/sheets?{sheet}&lang={tag}"
        assert pages_on_the_smallest_paper(page, blank) == 1, tag
        assert pages_on_the_smallest_paper(page, f"{blank}&fill=class&pupils=2&seed=a") == 2, tag


def test_every_built_in_variants_blank_sheet_takes_one_page(page, course):
    for sheet in BUILT_IN:
        address = f"{course.url}/print/sheets?{sheet}&lang=fr"  # the wordiest language
        assert pages_on_the_smallest_paper(page, address) == 1, sheet


def test_the_longest_own_puzzle_takes_one_page(page, course):
    for tag in TAGS:
        address = f"{course.url}/print/sheets?{LONGEST_OWN_SHEET}&lang={tag}"
        assert pages_on_a4_and_letter(page, address) == [1, 1], tag


def test_blank_forms_have_a_place_for_everything(rest):
    practice = rest.get("/print/sheets?variant=ordinals").text
    assert frames_in(practice) == [([], [])] * 4
    assert (practice.count("<span></span>"), practice.count("printed-target")) == (4 * (6 + 3), 24)
    assert rest.get("/print/sheets?variant=ordinals&form=competition").text.count("printed-") == 18
    poker = text_of(rest.get("/print/sheets?variant=calculator-poker").text)
    assert "Number Root Combination Points" in poker
    assert "Full house 50 + bonus" in poker


@pytest.mark.parametrize(
    ("sheet", "places"),
    [
        ("ordinals", [3, 3, 3, 3]),
        ("ordinals&form=competition", [9]),
        ("ordinals&fill=deal&seed=a", []),
        ("countdown", []),
    ],
)
def test_a_blank_form_has_places_for_the_cards_that_give_its_targets(rest, sheet, places):
    html = rest.get(f"/print/sheets?variant={sheet}").text
    lines = re.findall(r"(?s)<small>Target cards</small>.*?</p>", html)
    assert [line.count("<span></span>") for line in lines] == places


@pytest.mark.parametrize(("variant", "neighbours"), [("poker-neighbor", 3), ("poker-decimals", 0)])
def test_a_blank_form_has_places_for_a_neighbours_cards(rest, variant, neighbours):
    html = rest.get(f"/print/sheets?variant={variant}").text
    assert html.count("<small>Neighbour</small>") == neighbours
    assert html.count("<span></span>") == 3 * (3 + neighbours)
    assert ("Press = after each calculation" in html) == bool(neighbours)


@pytest.mark.parametrize("tag", TAGS)
def test_a_blank_form_shows_by_true_examples_how_cards_give_targets(rest, tag):
    def rule_on(sheet):
        html = rest.get(f"/print/sheets?variant={sheet}&lang={tag}").text
        return "".join(re.findall(r'six-targets">(.*)</p>', html))

    for sheet in ["ordinals", "ordinals&form=competition"]:
        lists = re.findall(r"\d+(?:, \d+)+", rule_on(sheet))
        plain, of_plain, pair, of_pair = (tuple(map(int, each.split(","))) for each in lists)
        assert (of_plain, of_pair) == (targets_of(plain), targets_of(pair))
    assert rule_on("ordinals&fill=deal&seed=a") == rule_on("countdown") == ""


@pytest.mark.parametrize(
    ("sheet", "hand", "columns"),
    [
        ("poker-decimals", "##.#", 1),
        ("poker-decimals&lang=de", "##,#", 1),
        ("poker-fractions&lang=fr", "##/##", 1),
        ("school-poker&multiplier=2", "##/##", 2),  # the second is a neighbour's
        ("calculator-poker", "###", 1),
    ],
)
def test_printed_cards_have_their_decimal_mark_or_fraction_bar(course, sheet, hand, columns):
    def hands_in_first_row(paper, cells):
        html = course.http.get(f"/print/{paper}&variant={sheet}").text
        row = html.split("<tbody>")[1].replace("<span></span>", "0").split("<td>")
        text = "|".join(map(text_of, row[1 : 1 + cells])).replace(" ", "")
        return re.findall(r"[#.,/]+", re.sub(r"\d", "#", text))

    assert hands_in_first_row("sheets?fill=blank", 1) == [hand] * columns
    assert hands_in_first_row("sheets?fill=deal&seed=a", 1) == [hand] * columns
    assert hands_in_first_row("key?fill=deal&seed=a", columns) == [hand] * columns


def test_a_poker_sheet_pictures_each_press_of_the_root_key(page, course):
    page.goto(f"{course.url}/print/sheets?variant=school-poker")
    expect(page.locator(".rows tbody th")).to_have_text(["1 √", "2 √√", "3 √", "4 √√√√√√"])
    expect(page.get_by_role("img", name="Press the √ key 6 times")).to_be_visible()


@pytest.mark.parametrize("tag", TAGS)
def test_no_message_puts_a_number_after_the_root_sign(tag):
    with messages.in_language(tag):
        language = messages.language()
        texts = map(language.translations.gettext, language.message_ids)
        assert [text for text in texts if re.search(r"√\s*[%\d]", text)] == []


def test_a_sheet_shows_how_near_misses_score(rest):
    countdown = text_of(rest.get("/print/sheets?variant=countdown").text)
    assert "exact: 10 1–5 away: 7 6–10 away: 5" in countdown
    assert "away" not in text_of(rest.get("/print/sheets?variant=twenty-four").text)


@pytest.mark.parametrize("choices", ["", "&fill=blank", "&fill=deal&seed=a", "&form=competition"])
def test_a_teachers_puzzle_is_printed_once_with_all_of_its_targets(rest, choices):
    query, targets = f"{OWN}&targets={THIRTY}{choices}", list(range(101, 131))
    sheets, key = (rest.get(f"/print/{page}?{query}").text for page in ["sheets", "key"])
    assert frames_in(sheets) == [([75, 10, 7, 6, 4, 2], targets)]
    assert list(map(int, re.findall(r"<li><b>(\d+):", key))) == targets
    assert set_mark(sheets) == set_mark(key)
    assert "The deal is named" not in sheets + key


def test_a_set_mark_tells_teachers_puzzles_apart(rest):
    puzzles = ["", "&numbers=7+6+4", "&targets=7+6+4", "&numbers=7+6&targets=4", "&targets=7+6"]
    address = "/print/sheets?variant=ordinals&fill=deal&seed=a"
    assert len({set_mark(rest.get(address + each).text) for each in puzzles}) == len(puzzles)


def test_a_class_set_of_a_teachers_numbers_has_other_targets_for_each_pupil(rest):
    frames = frames_in(rest.get(f"/print/sheets?{OWN}&fill=class&pupils=3&seed=a").text)
    assert [numbers for numbers, _ in frames] == [[75, 10, 7, 6, 4, 2]] * 12
    assert len({str(frames[at : at + 4]) for at in (0, 4, 8)}) == 3


@pytest.mark.parametrize(("count", "frames_on_a_sheet"), [(2, 4), (8, 2), (19, 1)])
def test_a_class_set_of_a_teachers_targets_has_them_all_in_each_frame(
    rest, count, frames_on_a_sheet
):
    targets = list(range(101, 101 + count))
    query = f"variant=ordinals&targets={'+'.join(map(str, targets))}&fill=class&pupils=2&seed=a"
    frames = frames_in(rest.get(f"/print/sheets?{query}").text)
    assert [shown for _, shown in frames] == [targets] * 2 * frames_on_a_sheet
    assert len({str(numbers) for numbers, _ in frames}) == len(frames)
    assert rest.get(f"/print/key?{query}").text.count("<li><b>") == count * len(frames)


@pytest.mark.parametrize("puzzle", [f"{OWN}&targets=274", "variant=twenty-four&numbers=8+8+3+3"])
def test_a_class_set_of_one_puzzle_is_refused_with_advice(rest, puzzle):
    refusal = rest.get(f"/print/sheets?{puzzle}&fill=class")
    assert refusal.status_code == 400
    assert "Choose “One deal”, then print a copy for each pupil" in refusal.text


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
        assert f"{cards} {neighbours} {hand.number} {hand.display}" in key[at // 3]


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


def test_a_refused_puzzle_comes_back_in_the_form(page, server):
    page.goto(f"{server.http}/print")
    page.get_by_label("Variant").select_option("countdown")
    page.get_by_label("Your own numbers").fill("75 10 7")
    page.get_by_label("Your own targets").fill("757, 92")
    page.get_by_label("A class set").check()
    press(page, "Show the sheets")
    expect(page.get_by_role("alert")).to_contain_text("the same for everyone")
    expect(page.get_by_label("Your own targets")).to_have_value("757, 92")
    assert_accessible(page)
    page.get_by_role("radio", name="One deal").check()
    press(page, "Show the sheets")
    expect(page.locator(".paper h2")).to_have_text("Countdown: practice")
    expect(page.locator(".printed-target")).to_have_text(["757", "92"])
