"""What the server does for play by tapping."""

import json
import re
from html import unescape
from itertools import permutations, product
from random import Random

import pytest

from numdeck_service import in_language, load_game
from numdeck_service.budget import UNLIMITED
from numdeck_service.classroom.games.numbers.tapping import TappedWorking
from numdeck_service.messages import school_notation
from tests.classroom.seat import RefusedError, Seat, answers

PUZZLE = {"variant": "countdown", "numbers": "75 10 7 6 4 2", "targets": "294"}


def turned(course, **fields):
    seat = Seat.at_link(course.http, **fields)
    seat.move("turn")
    return seat


def workings(seat):
    found = re.search("data-workings='(.*?)'", seat.html)
    return found and json.loads(unescape(found[1]))


def changes(seat):
    return re.findall('value="(tap|type)"', seat.html)


@pytest.mark.parametrize(
    ("fields", "is_tapping", "offered"),
    [
        ({"variant": "countdown"}, True, ["type"]),
        ({"variant": "add-and-take"}, True, ["type"]),
        ({"variant": "ordinals"}, False, ["tap"]),
        ({"variant": "ordinals", "targets": "294"}, True, ["type"]),
        ({"variant": "countdown", "entry": "type"}, False, []),
        ({"variant": "ordinals", "entry": "tap"}, True, []),
        ({"variant": "strict"}, False, []),
    ],
)
def test_one_target_is_tapped_unless_the_link_says_otherwise(course, fields, is_tapping, offered):
    seat = turned(course, **fields)
    assert (bool(workings(seat)), changes(seat)) == (is_tapping, offered)
    if not offered:
        with pytest.raises(RefusedError, match="409"):
            seat.move("type" if is_tapping else "tap")


@pytest.mark.parametrize("variant", ["strict", "calculator-poker"])
def test_tapping_cannot_be_fixed_where_it_could_not_be_marked(course, variant):
    with pytest.raises(RefusedError, match=f"400 .*Answers in {variant} cannot be tapped"):
        turned(course, variant=variant, entry="tap")


def test_a_choice_of_typing_lasts_into_the_next_round(course):
    seat = turned(course, variant="countdown")
    for move in ["type", "hand-in", "next", "turn"]:
        seat.move(move)
    assert changes(seat) == ["tap"]


@pytest.mark.parametrize(
    ("typed", "steps", "is_cut"),
    [
        ("", [], False),
        ("75*4-10", ["75*4=300", "300-10=290"], False),
        ("75 times 4 is 300; 7+2=9", ["75*4=300", "7+2=9"], False),
        ("75*4=300\n300-", ["75*4=300"], True),
        ("75*4=300\n300-99=201", ["75*4=300"], True),
        ("<b>'no'</b>", [], True),
    ],
)
def test_typed_working_becomes_moves_as_far_as_it_is_legal(course, typed, steps, is_cut):
    seat = turned(course, **PUZZLE)
    seat.move("look", answers(typed))
    [shown] = workings(seat)
    assert ["{}{}{}={}".format(*step) for step in shown["steps"]] == steps
    assert shown["isCut"] == is_cut


def test_the_best_number_on_the_table_is_marked_and_graded(course):
    seat = course.launch(**PUZZLE)
    seat.move("turn")
    lines = answers("75 × 4 = 300\n300 − 7 = 293\n10 + 2 = 12")
    assert seat.move("near-misses", lines)["near_misses"] == ["293 is 1 away: 7 points."]
    seat.move("hand-in", lines)
    assert course.grades == [("Ada", 7, 10)]
    assert "«75 × 4 = 300 ↵ 300 − 7 = 293 ↵ 10 + 2 = 12 ↵ 293»" in course.comments[0]


def test_changing_to_typing_keeps_the_score(course):
    lines = "75 × 4 = 300\n300 − 7 = 293\n10 + 2 = 12"
    seat = turned(course, **PUZZLE)
    refilled = seat.move("type", answers(lines))["fields"]
    assert refilled == answers(f"{lines}\n293\n")
    seat.move("hand-in", refilled)
    assert "7 of a possible 10" in seat.text


def test_unfinished_typing_scores_for_the_cards_that_it_shows_and_is_not_lost(course):
    seat, typed = turned(course, **PUZZLE), answers("75*4-7\n293+")
    assert seat.move("type", typed)["fields"] == {}
    assert seat.move("tap", typed)["fields"] == {}
    seat.move("hand-in", typed)
    assert "7 of a possible 10" in seat.text


def test_a_card_near_the_target_scores_nothing_on_an_untouched_table(course):
    seat = turned(course, **PUZZLE | {"targets": "76"})
    seat.move("hand-in", answers(""))
    assert "0 of a possible 10" in seat.text


@pytest.mark.parametrize(
    ("puzzle", "working", "hint"),
    [
        (PUZZLE, "75 × 4 = 300", {"hint": "Try 300 − 6.", "move": ["300", "-", "6", "294"]}),
        (
            {"variant": "twenty-four", "numbers": "3 3 8 8"},
            "8 ÷ 3 = 8/3\n8 + 3 = 11\n11 + (8/3) = 41/3",
            {"hint": "Undo 2 moves.", "undo": 2},
        ),
        (PUZZLE | {"numbers": "100 2", "targets": "99"}, "", {"hint": "Tap 100.", "card": "100"}),
        (PUZZLE | {"targets": "75"}, "", {"hint": "Tap 75.", "card": "75"}),
        (
            PUZZLE | {"numbers": "75 4", "targets": "301"},
            "75 + 4 = 79",
            {"hint": "Undo 1 move.", "undo": 1},
        ),
        (
            PUZZLE | {"numbers": "75 4", "targets": "301"},
            "75 × 4 = 300",
            {"hint": "Nothing scores more than you have."},
        ),
    ],
)
def test_a_hint_is_the_next_move_or_says_to_undo(course, puzzle, working, hint):
    reply = turned(course, **puzzle).move("next-move", answers(working))
    assert {name: reply[name] for name in reply.keys() & {"hint", "move", "undo", "card"}} == hint


def test_no_move_is_given_away_in_competition_or_while_solutions_are_hidden(course):
    with pytest.raises(RefusedError, match="403"):
        turned(course, **PUZZLE, mode="competition").move("next-move")
    seat = course.launch(**PUZZLE)
    seat.move("turn")
    hints = [seat.move("next-move", answers(working)) for working in ["", "75 + 4 = 79"]]
    assert [hint["hint"] for hint in hints] == [
        "Use 75, 6 and 4.",
        "With the cards as dealt: Use 75, 6 and 4.",
    ]
    assert all(hint.keys().isdisjoint({"move", "undo"}) for hint in hints)


def random_game(game, random):
    """Some cards, and the position after some legal moves. Small cards make many equal results."""
    numbers = random.choices([0, 1, 2, 2, 3, 3, 4, 6, 8], k=random.randint(2, 5))
    position = game.play(numbers, 1)
    for _ in range(random.randrange(1, len(numbers))):
        moves = [*product(permutations(position.remaining, 2), "+-*/")]
        (left, right), sign = random.choice(moves)
        position = game.play(numbers, 1, [*position.steps, (left, sign, right)])
    return numbers, position.steps


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("variant", ["countdown", "ordinals", "twenty-four", "krypto"])
def test_tapped_lines_are_read_back_whole_and_score_what_their_position_does(variant, language):
    game, random = load_game(variant), Random(variant)
    for _ in range(250):
        numbers, steps = random_game(game, random)
        if not steps:
            continue
        last = steps[-1].result
        target = int(last) if last.isdigit() and last != "0" else random.randint(1, 30)
        with in_language(language):
            text = "\n".join(school_notation(str(step)) for step in steps)
        for aim in (target, target + 2):
            working = TappedWorking(game, numbers, aim, text, UNLIMITED)
            assert (working.for_page()["steps"], working.for_page()["isCut"]) == (steps, False)
            points = game.mark(working.answer, numbers, aim).points
            assert points == game.play(numbers, aim, steps).points, (numbers, aim, text)
