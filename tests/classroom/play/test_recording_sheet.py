"""Poker's recording sheet over HTTP: what a column may hold, the totals and the places."""

import re

import pytest

from numdeck_service import load_game
from tests.classroom.seat import Seat, text_of

GAME = load_game("calculator-poker")


def right_rows(seed):
    """The right rows for a deal's cards as they lie."""
    hands = GAME.score_game(GAME.deal(seed).players).players[0].hands
    return [
        {"number": h.number, "root": h.display, "combination": h.combination, "points": h.points}
        for h in hands
    ]


def play(seat, *rows):
    """Write these rows, and hand in with the last of them."""
    for number, row in enumerate(rows, start=1):
        seat.move("turn")
        seat.move("record" if number < len(rows) else "hand-in", row)
        if number < len(rows):
            seat.move("next")
    return seat


def places(seat):
    return [text_of(each) for each in re.findall(r'(?s)<li class="seat.*?</li>', seat.html)]


@pytest.fixture
def seat(course):
    return Seat.at_link(course.http, variant="calculator-poker", seed="b")


@pytest.mark.parametrize(
    "points",
    [
        "57",
        "50+7=57",
        " 50 + 7 = 57 ",
        "50+7",
        "57=50+7",
        "=57",
        "57 Punkte",
        "57.",
        "５０＋７＝５７",
        "50 + 7 bonus = 57",
        "50 (full house) + bonus: 7 = 57 pts!",
        "50 más 7",
        "Punkte = 57",
        "50 (+7 bonus) = 57",
        "50 and 7 is 57",
        "57 (50+7)",
        "(57 points)",
        "3 and 2 alike: 50 + 7 = 57",
    ],
)
def test_points_may_show_their_working(seat, points):
    play(seat, {"root": right_rows("b")[0]["root"], "points": points})
    assert "2 of 12 right" in seat.text
    assert "Total 57" in seat.text


@pytest.mark.parametrize(
    "points",
    ["50+6=57", "50+7=58", "50 7", "-57", "5.7", "=", "57²", "50+", "50 x 7", "minus 57", "lots"],
)
def test_points_that_are_false_or_unclear_are_wrong_and_not_blank(seat, points):
    play(seat, {"points": points})
    assert "0 of 12 right" in seat.text
    assert "Points. The hand scores 50 + 7 = 57." in seat.text


@pytest.mark.parametrize(
    "number",
    [
        "451 + 983 = 1434",
        "1434=451+983",
        "1434 = 717 X 2",
        "1434 = 2868:2",
        "1 434",
        "1434 (717 x 2)",
        "1434 (451)",
        "1434 ✓",
    ],
)
def test_the_number_and_the_root_may_show_their_working(course, number):
    seat = Seat.at_link(course.http, variant="poker-neighbor")
    play(seat, {"number": number, "root": "√1434=37.868192"})
    assert "2 of 12 right" in seat.text


def test_a_right_sheet_has_one_total_and_the_places_are_in_order(seat):
    play(seat, *right_rows("b"))
    assert places(seat) == [
        "Owl 174 points Place 1",
        "You 160 points Place 2",
        "Fox 146 points Place 3",
    ]
    assert "Owl wins!" in seat.text
    assert "Total 160" in seat.text
    assert "corrected" not in seat.text
    assert "played every round" not in seat.text


def test_a_total_that_uses_corrected_points_says_so(seat):
    first, second, third = right_rows("b")
    play(seat, first, second | {"points": 500}, third | {"points": ""})
    assert "Total as written 557 Total with corrected points 160" in seat.text
    assert "Your place goes by the corrected points" in seat.text
    assert "You 160 points Place 2" in places(seat)


def test_the_total_runs_on_from_round_to_round(seat):
    for row, total in zip(right_rows("b"), [57, 113], strict=False):
        seat.move("turn")
        seat.move("record", row)
        assert f"Total {total}" in seat.text
        seat.move("next")


def test_hidden_solutions_hide_the_corrected_total(course):
    seat = play(
        course.launch(variant="calculator-poker", seed="b", solutions="never"),
        {"root": "1", "points": 5},
    )
    assert "Total as written 5" in seat.text
    assert "57" not in seat.text
    assert places(seat)[-1] == "You Place 3"


@pytest.mark.parametrize("rounds", [1, 3])
def test_nobody_wins_with_a_blank_sheet(course, rounds):
    seat = course.launch(variant="calculator-poker", seed="a")  # these cards would win
    play(seat, *[{"number": " "}] * rounds)
    assert "The sheet is blank, so nobody wins" in seat.text
    assert places(seat) == []
    assert seat.text.count("Not played: no points") == 3
    assert "Total 0" in seat.text
    assert course.grades == [("Ada", 0, 12)]


@pytest.mark.parametrize(
    "row", [{"number": "?"}, {"root": "?"}, {"root": "0"}, {"root": "1.2.3"}, {"points": "99"}]
)
def test_a_round_scores_only_once_its_root_is_a_number(course, row):
    seat = play(course.launch(variant="calculator-poker", seed="a"), *[row] * 3)
    assert "No root is filled in, so nobody wins" in seat.text
    assert places(seat) == []
    seat = play(course.launch(variant="calculator-poker", seed="a"), right_rows("a")[0], row, row)
    assert "You 26 points Place 3" in places(seat)
    assert "A round with no number under Root scores you no points." in seat.text


def test_only_an_order_that_was_turned_over_is_called_played(seat):
    play(seat, right_rows("b")[0])
    assert seat.html.count('<table class="what-if">') == 3
    assert seat.html.count("<small>played</small>") == 1


def test_rounds_that_were_not_played_score_nothing(course):
    seat = play(course.launch(variant="calculator-poker", seed="a"), right_rows("a")[0], {})
    assert places(seat) == [
        "Fox 152 points Place 1",
        "Owl 76 points Place 2",
        "You 26 points Place 3",
    ]
    assert "scores you no points. The others played every round." in seat.text
    assert course.grades == [("Ada", 4, 12)]


@pytest.mark.parametrize(
    ("variant", "told"),
    [
        ("calculator-poker", [False, False, False]),
        ("poker-decimals", [False, False, False]),
        ("poker-third-round-sum", [False, False, True]),
        ("poker-fractions", [True, True, True]),
        ("poker-neighbor", [True, True, True]),
        ("poker-multiples&multiplier=7", [True, True, True]),
    ],
)
def test_pupils_are_told_to_press_equals_where_it_is_needed(course, variant, told):
    seat = Seat(course.http, "/play/move", f"v=1&variant={variant}&seed=a")
    seat.move("look")
    for is_told, then in zip(told, ["next", "next", "hand-in"], strict=True):
        if "Order your cards" in seat.text:
            seat.move("turn")
        assert ("Press = after each calculation." in seat.text) == is_told
        seat.move("record")
        seat.move(then)


def test_a_missing_equals_is_named_even_while_solutions_are_hidden(course):
    seat = course.launch(variant="poker-neighbor", seed="a")
    seat.move("turn")
    seat.move("record", {"number": "1434", "root": "31.35283"})
    assert "Press = before √." in seat.text
    assert "37.868192" not in seat.text
    seat.move("hand-in")
    assert "takes the root of 983 alone. The display shows 37.868192." in seat.text


def test_the_marked_sheet_shows_the_cards_as_they_were_ordered(course):
    seat = Seat.at_link(course.http, variant="poker-neighbor")
    seat.move("turn", {"order": "210"})
    seat.move("hand-in", {"number": "1137"})
    assert "Cards 1 5 4 Neighbour 9 8 3 1137, with √ pressed once" in seat.text
