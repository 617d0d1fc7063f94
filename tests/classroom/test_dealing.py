"""A link's rounds, one after another, and a teacher's own puzzle."""

import json
from itertools import pairwise
from urllib.parse import parse_qsl

import pytest

from numdeck_service.budget import UNLIMITED
from numdeck_service.classroom.activity import Activity, Offer
from numdeck_service.classroom.games.numbers.dealing import (
    NumbersRound,
    check_puzzle,
    deal_round,
)
from numdeck_service.classroom.games.numbers.progress import NumbersProgress
from numdeck_service.classroom.limits import check_json
from numdeck_service.classroom.marking.choices import Choices, read_link
from numdeck_service.numbers_game.limits import MAX_SEEN
from numdeck_service.variants import Catalogue
from tests.classroom.seat import RefusedError, Seat, answers, text_of

GAMES = Catalogue.load()
NUMBERS_GAMES = [game for game in GAMES if game.kind == "numbers"]


def activity_of(query):
    return Activity.from_fields(dict(parse_qsl(f"variant={query}")), GAMES)


def rounds(query, count, seed="2", **choices):
    dealt = [None]
    for number in range(1, count + 1):
        dealt += [
            deal_round(activity_of(query), seed, number, UNLIMITED, after=dealt[-1], **choices)
        ]
    return dealt[1:]


def hands(*args, **kwargs):
    return [tuple(round_.numbers) for round_ in rounds(*args, **kwargs)]


def play_on(seat, **fields):
    seat.move("hand-in")
    seat.move("next", fields)
    seat.move("turn")
    return seat.numbers


@pytest.mark.parametrize(
    ("variant", "level"),
    [(game.name, level) for game in NUMBERS_GAMES for level in ["", *Offer.of(game).levels]],
)
def test_no_hand_repeats(variant, level):
    count = 15 if level else 60
    assert len(set(hands(f"{variant}&level={level}", count))) == count


def test_a_round_that_was_no_repeat_keeps_its_cards():
    game = GAMES.find("twenty-four")
    seeds = ["2", "2#2.0", "2#3.0", "2#4.0"]
    unchecked = [game.deal(seed, difficulty="hard").numbers for seed in seeds]
    assert unchecked[1:] == [(6, 5, 4, 1)] * 3
    assert hands("twenty-four&level=hard", 4)[:2] == unchecked[:2]


def test_a_player_sees_no_hand_twice_unless_it_is_kept(course):
    seat = Seat.at_link(course.http, variant="twenty-four", level="hard", seed="2")
    seat.move("turn")
    seen = [seat.numbers, *(play_on(seat) for _ in range(4))]
    assert len(set(map(tuple, seen))) == 5
    assert play_on(seat, keep_numbers="on") == seen[-1]
    assert play_on(seat) not in seen


@pytest.mark.parametrize(
    ("link", "fields"),
    [
        ({"variant": "ordinals"}, {}),
        ({"variant": "twenty-four", "level": "hard"}, {"difficulty": {"level": "LEVEL_HARD"}}),
        ({"variant": "krypto", "level": "3-star"}, {"difficulty": {"minStars": 3, "maxStars": 3}}),
        ({"variant": "countdown", "numbers": "9 40 17"}, {"numbers": [9, 40, 17]}),
        ({"variant": "countdown", "targets": "347 611"}, {"targets": [347, 611]}),
    ],
    ids=str,
)
def test_an_app_deals_the_rounds_that_a_link_plays(course, rest, link, fields):
    seat = Seat.at_link(course.http, seed="7b", **link)
    seat.move("turn")
    request = {"variant": link["variant"], "seed": "7b", **fields}
    for number in range(1, 5):
        dealt = rest.post("/v1/deal-round", json=request | {"round": number}).json()["dealtRound"]
        assert (dealt["numbers"], dealt["targets"]) == (seat.numbers, seat.targets)
        play_on(seat)


def test_a_round_can_be_reached_at_once():
    activity = activity_of("twenty-four&level=hard")
    assert deal_round(activity, "2", 20, UNLIMITED) == rounds("twenty-four&level=hard", 20)[-1]


def test_kept_numbers_get_a_new_target_each_time(course):
    seat = Seat.at_link(course.http, variant="krypto", level="3-star", seed="1")
    seat.move("turn")
    numbers, targets = seat.numbers, [*seat.targets]
    assert targets == [20]
    for _ in range(3):
        assert play_on(seat, keep_numbers="on") == numbers
        targets += seat.targets
    assert len(set(targets)) == 4


def test_piles_that_turn_up_nothing_more_are_shuffled(course):
    activity, round_ = (
        Activity.from_fields({"variant": "long-shot"}, course.service.catalogue),
        None,
    )
    for number in range(1, 37):
        round_ = deal_round(activity, "2", number, UNLIMITED, after=round_)
    assert len(round_.seen_hands) == 36  # every two of its nine cards


def test_the_largest_progress_is_within_the_limits_of_a_move():
    largest = NumbersRound(
        numbers=[10_000] * 8,
        targets=[1_000_000] * 1000,
        target_cards=[],
        piles={str(pile): [10_000] * 200 for pile in range(9)},
        seen_hands=[(10_000,) * 8] * MAX_SEEN,
        seen_targets=[1_000_000] * MAX_SEEN,
    )
    progress = NumbersProgress(last_round=largest, turned=largest, answers=["1"] * 1000)
    assert (
        NumbersProgress.model_validate_json(check_json(progress.model_dump_json().encode()))
        == progress
    )


def test_progress_may_not_hold_more_hands(course):
    seat = Seat.at_link(course.http, variant="countdown")
    seat.move("turn")
    progress = json.loads(seat.progress)
    progress["turned"]["seen_hands"] *= MAX_SEEN + 1
    seat.progress = json.dumps(progress)
    with pytest.raises(RefusedError, match=r"400 .*seen_hands"):
        seat.move("look")


def test_a_whole_puzzle_is_the_first_round_and_can_be_kept(course):
    seat = Seat.at_link(course.http, variant="ordinals", numbers="2, 17, 40", targets="74 21")
    seat.move("turn")
    assert (seat.numbers, seat.targets) == ([2, 17, 40], [74, 21])
    seat.move("hand-in", answers("2 * 17 + 40", "40 - 17 - 2"))
    assert "20 of a possible 20" in seat.text
    seat.move("next", {"keep_numbers": "on"})
    seat.move("turn")
    assert (seat.numbers, len(seat.targets)) == ([2, 17, 40], 18)
    assert [len(play_on(seat)) for _ in range(2)] == [6, 6]


@pytest.mark.parametrize("variant", ["ordinals", "countdown", "krypto", "add-and-take"])
@pytest.mark.parametrize("level", ["", "easy"])
def test_the_teachers_numbers_stay_and_the_targets_are_dealt(variant, level):
    game, numbers = GAMES.find(variant), [2, 33, 5, 7, 11]  # in no variant's piles
    numbers += [100] * (game.options.hand_size > 5)
    dealt = rounds(f"{variant}&level={level}&numbers={'+'.join(map(str, numbers))}", 5)
    assert all(each.numbers == numbers for each in dealt)
    assert {len(each.targets) for each in dealt} == {game.options.targets_in_round}
    assert len({tuple(each.targets) for each in dealt}) > 1


@pytest.mark.parametrize("game", NUMBERS_GAMES, ids=lambda game: game.name)
@pytest.mark.parametrize("level", ["", "medium"])
def test_the_teachers_targets_stay_and_the_numbers_are_dealt(game, level):
    targets = [347, 611] if game.options.hand_size > 5 else [17, 12]
    dealt = rounds(f"{game.name}&level={level}&targets={targets[0]}+{targets[1]}", 5)
    assert all(each.targets == targets for each in dealt)
    assert len({tuple(each.numbers) for each in dealt}) == 5
    if level:
        assert all(each.exact for at in dealt for each in game.solve(at.numbers, targets))


@pytest.mark.parametrize(
    ("query", "count"), [("add-and-take&numbers=1+2+3+4", 4), ("krypto&numbers=1+2+3+4+5", 20)]
)
def test_the_teachers_numbers_get_new_targets_while_the_dealer_finds_any(query, count):
    targets = [each.targets[0] for each in rounds(query, 40)]
    assert len(set(targets[:count])) == count


def test_once_a_puzzle_is_checked_every_seed_deals_it():
    activity = activity_of("countdown&targets=234567")  # few hands come near
    check_puzzle(activity, UNLIMITED)
    for seed in "abcdefghij":
        dealt = deal_round(activity, seed, 1, UNLIMITED)
        assert activity.game.solve(dealt.numbers, dealt.targets)[0].points


@pytest.mark.parametrize("page", ["play", "board"])
@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("countdown&numbers=1+2&targets=500", "near enough to no target to score"),
        ("twenty-four&numbers=1+1+1+1", "near enough to no target to score"),
        ("countdown&numbers=1+1+2", "no targets that suit these numbers"),
        ("add-and-take&targets=100", "no numbers that suit these targets"),
        ("countdown&numbers=25+9+4&level=hard", "Another difficulty, or none, may also help."),
    ],
)
def test_a_puzzle_that_cannot_be_played_gets_no_link(course, page, query, words):
    refusal = course.http.get(f"/{page}/new?variant={query}")
    assert refusal.status_code == 400
    assert words in text_of(refusal.text)


def test_a_puzzle_too_slow_to_mark_gets_no_link(course):
    targets = " ".join(map(str, [9973, *range(999_971, 1_000_000)]))  # only the first is quick
    puzzle = {"numbers": "9973 8191 7057 6131 5003 4099 3001 2003", "targets": targets}
    course.work_seconds = 0.5
    refusal = course.http.get("/play/new", params={"variant": "countdown", **puzzle})
    assert refusal.status_code == 503
    assert "Your own numbers" in text_of(refusal.text)


@pytest.mark.parametrize("own", ["numbers=9+17+40", "targets=74", "numbers=2+17+40&targets=74"])
def test_marking_reads_the_round_that_a_link_plays(course, own):
    link = course.http.get(f"/play/new?variant=countdown&seed=a&{own}").headers["location"]
    seat = Seat(course.http, "/play/move", link.partition("?")[2])
    seat.move("turn")
    source = read_link(link, GAMES)
    marked = next(Choices(source.activity.game, source).rounds(UNLIMITED))
    assert ([*marked.numbers], [*marked.targets]) == (seat.numbers, seat.targets)


def test_the_page_says_when_kept_numbers_had_no_target_left(course):
    seat = Seat.at_link(course.http, variant="add-and-take", level="hard", entry="type")
    shown = []
    for _ in range(12):
        is_told = "no new target left" in seat.text
        seat.move("turn")
        shown.append((seat.numbers, seat.targets, is_told))
        seat.move("hand-in")
        seat.move("next", {"keep_numbers": "on"})
    assert any(is_told for *_, is_told in shown)
    for (numbers, targets, _), (next_numbers, next_targets, is_told) in pairwise(shown):
        assert (numbers, targets) != (next_numbers, next_targets)
        assert is_told == (numbers != next_numbers)
