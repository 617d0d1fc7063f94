"""The short address that the board shows, such as /j/bb2-9f3a1b2c-qm."""

from itertools import product
from string import ascii_lowercase, digits
from urllib.parse import parse_qsl, urljoin

import httpx
import pytest

from numdeck_service import messages
from numdeck_service.budget import UNLIMITED
from numdeck_service.classroom.activity import Offer
from numdeck_service.classroom.board import short_address
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.games.numbers.dealing import deal_round
from numdeck_service.classroom.marking.choices import Choices, read_link
from numdeck_service.variants import Catalogue
from tests.classroom.seat import text_of
from tests.servers import start_server

GAMES = Catalogue.load()

# Every release must open these as they stand. Between them they have each value of each letter.
RELEASED = {
    "f1-7b.week.3-xs": "calculator-poker&round=1&seed=7b-week-3",
    "gbabab1-monday-uz": "poker-decimals&mode=competition&time_limit=30&round=1&seed=Monday",
    "haacac1-7b+week+3-fp": "poker-fractions&time_limit=45&round=1&seed=7B+Week+3",
    "jaadad1-quiz-wh": "poker-neighbor&time_limit=90&round=1&seed=QUIZ",
    "kaaeab1-7b+week+3-pj": "poker-third-round-sum&time_limit=60&round=1&seed=7B+week+3",
    "maaf1-a-nh": "poker-multiples&time_limit=120&round=1&seed=a",
    "aabg1-a-sc": "ordinals&level=1-star&time_limit=180&round=1&seed=a",
    "bach200-a-mf": "countdown&level=2-star&time_limit=240&round=200&seed=a",
    "cadj1-a-gx": "twenty-four&level=3-star&time_limit=300&round=1&seed=a",
    "daek1-a-sw": "krypto&level=4-star&time_limit=600&round=1&seed=a",
    "eafm1-a-yk": "add-and-take&level=5-star&time_limit=900&round=1&seed=a",
    "faanb1-a-gz": "calculator-poker&time_limit=1200&lang=en&round=1&seed=a",
    "gaapc1-a-zm": "poker-decimals&time_limit=1500&lang=de&round=1&seed=a",
    "haaqd1-a-uf": "poker-fractions&time_limit=1800&lang=es&round=1&seed=a",
    "jaare1-a-pf": "poker-neighbor&time_limit=2700&lang=fr&round=1&seed=a",
    "kaas1-a-gs": "poker-third-round-sum&time_limit=3600&round=1&seed=a",
    "bag12-a-fe": "countdown&level=easy&round=12&seed=a",
    "bah12-a-dd": "countdown&level=medium&round=12&seed=a",
    "baj12-a-yv": "countdown&level=hard&round=12&seed=a",
    "baaaaab1-a-hs": "countdown&entry=tap&round=1&seed=a",
    "baaaaac1-a-eg": "countdown&entry=type&round=1&seed=a",
}
CODE = "bb2-9f3a1b2c-qm"
QUERY = "v=1&variant=countdown&mode=competition&round=2&seed=9f3a1b2c"


@pytest.mark.parametrize(("code", "query"), RELEASED.items())
def test_a_released_address_keeps_its_meaning(code, query):
    assert short_address.read(code) == f"v=1&variant={query}"
    fields = dict(parse_qsl(f"variant={query}"))
    seed, round_number = fields.pop("seed"), int(fields.pop("round"))
    assert short_address.write(fields, seed, round_number) == code


def test_every_preset_level_and_language_has_a_letter():
    for game, tag in product(GAMES, messages.language_names()):
        for level in ["", *Offer.of(game).levels]:
            assert short_address.write({"variant": game.name, "level": level, "lang": tag}, "a", 1)


@pytest.mark.parametrize(
    ("fields", "seed"),
    [
        ({"variant": "primes"}, "a"),
        ({"time_limit": "61"}, "a"),
        ({"numbers": "1 2 3"}, "a"),
        ({"solutions": "never"}, "a"),
        *(({}, seed) for seed in ["mIxed", "é", "a.b", "a+b", "a/b", "a" * 25, "\u212a"]),
    ],
)
def test_unusual_choices_have_no_short_address(fields, seed):
    assert short_address.write({"variant": "countdown"} | fields, seed, 1) is None


@pytest.mark.parametrize("code", [CODE, *list(RELEASED)[:4]])
def test_no_slip_of_one_key_opens_another_game(code):
    keys, places = ascii_lowercase + digits + "+-.", range(len(code))
    slips = {code[:at] + key + code[at + 1 :] for at in places for key in keys}
    slips |= {code[:at] + code[at + 1] + code[at] + code[at + 2 :] for at in places[:-1]}
    slips |= {code[:at] for at in places}
    for slip in slips - {code}:
        with pytest.raises(PageError, match=r"error\.mistyped"):
            short_address.read(slip)


@pytest.mark.parametrize("body", ["z1-a", "bz1-a", "baaaaaab1-a"])
def test_a_letter_that_a_later_release_adds_is_not_guessed_at(body):
    with pytest.raises(PageError, match=r"error\.later_link"):
        short_address.read(f"{body}-{short_address._check_letters(body)}")


@pytest.mark.parametrize(
    "path", [f"/j/{CODE}", f"/j/{CODE}".upper(), f"/j/{CODE}/", f"/j/{CODE}?a"]
)
def test_it_leads_to_the_play_link_even_behind_a_proxy(rest, path):
    reply = rest.get(path)
    assert reply.status_code == 303
    site = "https://school.example/maths"
    assert urljoin(site + path, reply.headers["location"]) == f"{site}/play?{QUERY}"


@pytest.mark.parametrize("path", ["/j", "/j/", f"/j/{CODE[:-1]}", "/j/a/b", "/j/%ff%00"])
def test_a_mistyped_address_gets_a_page_that_says_so(rest, path):
    page = rest.get(path)
    assert page.status_code == 400
    assert "mistyped or incomplete" in text_of(page.text)


def test_it_is_off_with_open_play():
    with start_server(env={"NUMDECK_PLAY": "0"}) as server:
        assert httpx.get(f"{server.http}/j/{CODE}").status_code == 403
        assert httpx.post(f"{server.http}/board/marks", json={}).status_code == 403


@pytest.mark.parametrize(
    "address",
    [
        f"https://school.example/maths/j/{CODE}",
        f" SCHOOL.EXAMPLE/J/{CODE.upper()}/?from=mail#top ",
        f"https://school.example/j/play?{QUERY}",
    ],
)
def test_marking_takes_it_as_a_play_link(address):
    link = read_link(address, GAMES)
    assert link == read_link(QUERY, GAMES)
    first = next(Choices(link.activity.game, link).rounds(UNLIMITED))
    assert list(first.numbers) == list(deal_round(link.activity, link.seed, 2, UNLIMITED).numbers)


def test_marking_refuses_a_mistyped_one():
    with pytest.raises(PageError, match=r"error\.mistyped"):
        read_link(f"https://school.example/j/{CODE[:-3]}", GAMES)
