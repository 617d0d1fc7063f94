"""A variant that loads can be played: with a card of 0, and with six numbers and fractions."""

import shutil
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from numdeck_service import load_game
from numdeck_service.messages import school_notation
from numdeck_service.numbers_game.hints import LEVELS
from tests.classroom.marking.command import NO_HAND, totals
from tests.classroom.marking.exports import as_csv
from tests.classroom.players import press, turn_numbers
from tests.classroom.seat import Seat, answers, text_of
from tests.cli.running import answered, printed
from tests.servers import PATIENT, start_server

MAKE_TEN = Path(__file__).parents[2] / "examples" / "variants" / "make-ten.toml"
OTHERS = {
    "six-fractions": "extends = 'countdown'\n[numbers]\nallowFractions = true",
    "zero-deck": """extends = 'krypto'
        [numbers]
        handSize = 3
        targetCount = 2
        useAll = false
        piles = [{ name = 'deck', cards = [0, 0, 0, 0, 1, 2, 3, 4, 5, 6] }]""",
    "positive-zeros": """extends = 'make-ten'
        [numbers]
        positiveSteps = true
        operations = ['+', '*']""",
}
NAMED_HANDS = [
    ("make-ten", [8, 5, 3, 0], 10, "8 + 5 - 3 + 0"),
    ("make-ten", [5, 2, 0, 0], 10, "5 * 2 + 0 * 0"),
    ("six-fractions", [9000, 9000, 8, 8, 3, 3], 25, "8 / (3 - 8 / 3) + 9000 / 9000"),
]
every_variant = pytest.mark.parametrize("name", ["make-ten", *OTHERS])
every_named_hand = pytest.mark.parametrize(("name", "numbers", "target", "answer"), NAMED_HANDS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("variants")
    shutil.copy(MAKE_TEN, made)
    for name, text in OTHERS.items():
        (made / f"{name}.toml").write_text(text)
    return made


@pytest.fixture(scope="module")
def site(folder):
    with (
        start_server("--variants", folder, *PATIENT) as server,
        httpx.Client(base_url=server.http, timeout=60) as http,
    ):
        yield http


def spaced(numbers):
    return " ".join(map(str, numbers))


def play(game, numbers, target):
    """Solve, rate, hint and mark one puzzle, which must all agree. Gives its stars."""
    [solution] = game.solve(numbers, [target], max_alternatives=3)
    [rating] = game.rate(numbers, [target])
    assert bool(rating.stars) == solution.exact
    for level in range(1, LEVELS + 1):
        assert game.hint(numbers, target, level).text
    for each in [solution, *solution.alternatives] if solution.value else []:
        verdict = game.mark(each.expression, numbers, target)
        assert (verdict.valid, verdict.points) == (True, solution.points)
    return rating.stars


@every_variant
def test_every_deal_can_be_played(folder, name):
    game, cards = load_game(name, folder), set()
    for seed in "abcdefgh":
        dealt = game.deal(seed)
        cards.update(dealt.numbers)
        stars = [play(game, dealt.numbers, target) for target in dealt.targets]
        assert all(stars) or not game.options.solvable_only
    assert (0 in cards) == (name != "six-fractions")


@pytest.mark.parametrize("name", ["make-ten", "six-fractions"])
def test_every_level_and_count_of_stars_is_dealt(folder, name):
    game = load_game(name, folder)
    for stars in range(1, 6):
        dealt = game.deal("a", difficulty={"minStars": stars, "maxStars": stars})
        assert play(game, dealt.numbers, dealt.targets[0]) == stars
    for difficulty in ["easy", "medium", "hard", {"needsFractions": True}]:
        dealt = game.deal("a", difficulty=difficulty)
        assert play(game, dealt.numbers, dealt.targets[0])


def test_a_hand_of_zeros_makes_nothing(folder):
    assert play(load_game("make-ten", folder), [0, 0, 0, 0], 10) == 0


def test_a_zero_in_the_deck_is_never_a_target_and_goes_under(folder):
    game = load_game("zero-deck", folder)
    dealt = game.deal(piles=[{"name": "deck", "cards": [1, 0, 2, 0, 3, 0, 4, 5, 6, 0]}])
    assert (dealt.numbers, dealt.targets) == ((2, 1, 0), (3, 4))
    assert dealt.piles[0].cards == (5, 6, 0, 1, 0, 2, 0, 3, 0, 4)
    for seed in map(str, range(30)):
        for difficulty in [None, {"minTargets": 1}]:
            targets = game.deal(seed, difficulty=difficulty).targets
            assert len(targets) == 2
            assert all(targets)


@every_variant
def test_the_commands_check_and_count_it(folder, name):
    assert name in printed("variants check", folder)
    figures = answered(f"stats --variant {name} --sample 20 --variants", folder)
    assert figures["solvable"]
    assert all(each["target"] for each in figures["hardestTargets"])


def test_six_numbers_with_fractions_are_counted_from_a_small_sample(folder):
    figures = answered("stats --variant six-fractions --set targetMax=101 --variants", folder)
    assert (figures["hands"], figures["sample"]["ofHands"]) == (1000, 13_243)


def test_make_tens_stars_are_in_even_bands(folder):
    figures = answered("stats --variant make-ten --variants", folder)
    assert (figures["hands"], figures["solvable"]) == (715, 552)
    assert tuple(figures["evenStarBands"]) == load_game("make-ten", folder).options.star_bands


@every_variant
@pytest.mark.parametrize("level", ["", "1-star"])
def test_its_deals_are_played_and_printed(site, folder, name, level):
    game = load_game(name, folder)
    seat = Seat.at_link(site, variant=name, level=level)
    for _ in range(3):
        seat.move("turn")
        solutions = game.solve(seat.numbers, seat.targets)
        assert seat.move("hint", {"level": 2})["hint"]
        assert ("Every step must stay above 0" in seat.text) == game.options.positive_steps
        seat.move("hand-in", answers(*(each.expression for each in solutions)))
        best = sum(each.points for each in solutions)
        assert f"{best} of a possible {best}" in seat.text
        seat.move("next")
    order = {"variant": name, "level": level, "seed": "a", "fill": "class", "pupils": 2}
    for paper, part in [("sheets", "frame"), ("key", "solved")]:
        assert f'class="{part}' in site.get(f"/print/{paper}", params=order).text


def test_a_sheet_is_filled_although_the_unshuffled_deck_turns_up_nothing_that_scores(site):
    for seed in "abcdefghijkl":
        order = {"variant": "zero-deck", "seed": seed, "fill": "class", "pupils": 4}
        assert site.get("/print/sheets", params=order).is_success


@every_named_hand
def test_a_teachers_hand_is_printed_and_marked(site, folder, name, numbers, target, answer):
    link = {"variant": name, "numbers": spaced(numbers), "targets": target, "seed": "a"}
    sheets = site.get("/print/sheets", params=link | {"fill": "deal"})
    assert spaced(numbers) in text_of(sheets.text)

    flags = f"--variant {name} --variants {folder}"
    asked = [["Name", f"Make {target} from {spaced(numbers)}"], ["Ada", answer]]
    assert totals(asked, flags, NO_HAND) == {"Ada": 10}
    bare = [["Name", f"Make {target}"], ["Ada", answer]]
    assert totals(bare, f"{flags} --numbers '{spaced(numbers)}'", NO_HAND) == {"Ada": 10}
    for rows, fields in [(asked, {}), (bare, {"numbers": spaced(numbers)})]:
        page = site.post("/mark", data={"variant": name} | fields, files={"file": as_csv(rows)})
        assert "Ada 10" in text_of(page.text)


@every_named_hand
def test_a_teachers_hand_is_played_by_tapping(site, page, name, numbers, target, answer):
    link = {"v": 1, "variant": name, "numbers": spaced(numbers), "targets": target, "seed": "a"}
    page.goto(str(site.build_request("GET", "/play", params=link).url))
    assert turn_numbers(page) == (numbers, [target])
    for key in school_notation(answer).replace("(", "( ").replace(")", " )").split():
        page.locator(f'.dock [data-write="{key}"]:not(.spent)').first.click()
    expect(page.locator(".card.spent")).to_have_count(len(numbers))
    press(page, "Check")
    expect(page.locator(".feedback")).to_contain_text("10 points")

    page.goto(str(site.build_request("GET", "/board", params=link).url))
    press(page, "Turn the cards over")
    expect(page.locator(".card b:visible")).to_have_text(list(map(str, numbers)))
