"""Which language the open pages are in, and how it is kept and switched."""

import re

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.classroom.players import press
from tests.classroom.seat import Seat, answers, text_of

pytestmark = pytest.mark.whole_browser

LINK = "v=1&variant=countdown&seed=a"
SHEET = "Name,Make 274\nPupil A,75/10\n"


def language_of(response):
    return re.search(r'<html lang="(.*?)"', response.text)[1]


@pytest.mark.parametrize("path", ["/?", f"/play?{LINK}&", "/print/sheets?", "/mark?", "/nowhere?"])
@pytest.mark.parametrize(
    ("query", "accepted", "shown"),
    [
        ("", "", "en"),
        ("", "de-DE,de;q=0.9,en;q=0.8", "de"),
        ("", "ja, en;q=0.2, es-MX;q=0.7", "es"),
        ("", "fr;q=0, *", "en"),
        ("", ";;q=,,\t" * 500, "en"),
        ("lang=fr-CA", "de", "fr"),
        ("lang=ja", "de", "de"),
        ("lang=%3Cb%3E", "", "en"),
    ],
    ids=lambda value: value[:30],
)
def test_the_link_comes_before_the_browser(rest, path, query, accepted, shown):
    response = rest.get(path + query, headers={"Accept-Language": accepted.strip()})
    assert language_of(response) == shown


def test_a_language_changes_no_deal_and_the_seed_stays_last(rest):
    made = rest.get("/play/new?variant=countdown&seed=a&lang=de").headers["location"]
    assert made.endswith("&lang=de&seed=a")
    english, german = Seat(rest, "/play/move", LINK), Seat(rest, "/play/move?lang=de", LINK)
    assert english.move("turn")["key"] == german.move("turn")["key"]
    assert (german.numbers, german.targets) == (english.numbers, english.targets)
    assert re.findall(r"data-sign.*>(.)<", german.html) == [*"+−·:"]
    german.move("type")
    assert re.findall(r'data-write="(\D)"', german.html) == [*"+−·:()"]
    assert "nicht lesbar" in german.move("check", answers("hm"))["feedback"][0]


def test_sheets_and_keys_have_the_languages_signs_and_decimal_mark(rest):
    query = "fill=deal&seed=a&lang=de"
    numbers = text_of(rest.get(f"/print/key?variant=ordinals&{query}").text)
    assert ["·" in numbers.partition("Blatt 1")[2], "×" in numbers, "*" in numbers] == [1, 0, 0]
    poker = text_of(rest.get(f"/print/key?variant=poker-decimals&{query}").text)
    assert re.search(r"\d\d,\d \d,\d{5}", poker)
    assert not re.search(r"\d\.\d", poker)


def test_a_schools_own_words_stay_as_they_are(course):
    page = course.http.get("/?lang=es").text
    assert "Veinticuatro" in page
    assert "Seis números y dieciocho objetivos" in page
    assert "School poker" in page


def test_the_switch_keeps_the_game_and_what_was_typed(page, course):
    page.goto(f"{course.url}/play?{LINK}")
    press(page, "Turn the cards over")
    press(page, "Type")
    page.locator("textarea").fill("1 por")
    page.get_by_role("link", name="Français").click()
    expect(page.locator("h1")).to_contain_text("Obtiens")
    expect(page.locator("textarea")).to_have_value("1 por")
    expect(page.locator(".feedback")).to_contain_text("Il manque un nombre après ce signe")
    expect(page.locator("#link")).to_have_value(re.compile("&lang=fr&seed=a$"))
    assert_accessible(page)

    page.get_by_role("link", name="Nouvelle partie").click()
    press(page, "Jouer")
    expect(page.locator("h1")).to_have_text("Tes cibles")


def test_the_switch_keeps_a_pupils_ticket(page, course):
    frame = course.open_in_frame(page, variant="countdown")
    press(frame, "Turn the cards over")
    press(frame, "Type")
    frame.locator("textarea").fill("1+")
    frame.get_by_role("link", name="Deutsch").click()
    expect(frame.locator("textarea")).to_have_value("1+")
    press(frame, "Abgeben")
    expect(frame.locator("#result")).to_contain_text("Deine Bewertung ist im Kurs gespeichert.")


def test_the_calculator_shows_a_decimal_comma(page, course):
    page.goto(f"{course.url}/play?v=1&variant=calculator-poker&lang=de&seed=a")
    press(page, "Karten aufdecken")
    for key in ["2", "Komma", "2", "5", "Wurzel"]:
        page.locator(".calculator").get_by_role("button", name=key, exact=True).click()
    expect(page.locator("output")).to_have_text("1,5")


def test_the_switch_keeps_an_uploads_marks(page, course):
    page.goto(f"{course.url}/mark?lang=es")
    upload = {"name": "a.csv", "mimeType": "text/csv", "buffer": SHEET.encode()}
    page.locator("#file").set_input_files(upload)
    page.locator("#numbers").fill("75 10 7 6 4 2")
    press(page, "Corregir")
    expect(page.locator("main")).to_contain_text("75 ÷ 10 deja resto")
    press(page, "Deutsch")
    expect(page.locator("main")).to_contain_text("Bei 75 : 10 bleibt ein Rest")
    assert_accessible(page)
