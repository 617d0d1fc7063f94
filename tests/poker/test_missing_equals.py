"""The square-root key pressed before =, for each kind of number that takes a calculation."""

import pytest

from numdeck_service import load_game, messages
from numdeck_service.poker import Claim, Combination, Mark, PlayedHand, PokerPlayer

NEIGHBOR = ("poker-neighbor", {"cards": [6, 5, 7], "neighbor_cards": [4, 3, 8]})
MULTIPLES = ("poker-multiples", {"cards": [2, 9, 1], "multiplier": 14})
FRACTION = ("poker-fractions", {"cards": [9, 5, 5, 7]})
SLIP = "claim.display.no_equals"


def check(played, **claim):
    variant, hand = played
    return load_game(variant).score_hand(**hand, claim=Claim(**claim)).claim_check


@pytest.mark.parametrize(
    ("played", "display", "rooted"),
    [
        pytest.param(NEIGHBOR, "20.928449", "438", id="657+438√"),
        pytest.param(NEIGHBOR, "25.632011", "657", id="438+657√"),
        pytest.param(NEIGHBOR, "677.92844", "438", id="657+438√="),
        pytest.param(NEIGHBOR, " 20,928449 ", "438", id="with a comma"),
        pytest.param(MULTIPLES, "3.7416573", "14", id="291×14√"),
        pytest.param(MULTIPLES, "17.058722", "291", id="14×291√"),
        pytest.param(MULTIPLES, "1088.8222", "14", id="291×14√="),
        pytest.param(FRACTION, "7.5498344", "57", id="95÷57√"),
        pytest.param(FRACTION, "12.583057", "57", id="95÷57√="),
        pytest.param(("poker-fractions", {"number": "95/57"}), "7.5498344", "57", id="no cards"),
        pytest.param((MULTIPLES[0], MULTIPLES[1] | {"round": 2}), "1.9343363", "14", id="291×14√√"),
    ],
)
def test_the_slip_is_named_with_the_number_whose_root_was_taken(played, display, rooted):
    column = check(played, display=display).display
    assert (column.mark, column.message_id) == (Mark.WRONG, SLIP)
    assert f"Press = before √. Without it, the calculator takes the root of {rooted} alone." in (
        column.message
    )


def test_in_the_round_that_is_a_sum():
    game = load_game("poker-third-round-sum")
    claim = Claim("803", game.press_root("179", 3))
    hands = [PlayedHand([6, 2, 4]), PlayedHand([1, 7, 9]), PlayedHand(claim=claim)]
    [sheet] = game.score_game([PokerPlayer(hands=hands)]).players
    assert sheet.claim_checks[2].display.message_id == SLIP
    assert sheet.claim_checks[2].display.arguments["number"] == "179"


def test_the_columns_that_follow_from_it_are_wrong_and_say_why():
    row = check(
        NEIGHBOR, number="438", display="20.928449", combination=Combination.THREE_PAIRS, points=49
    )
    assert [column.mark for column in row] == [Mark.WRONG] * 4
    assert [column.message_id for column in row] == [
        f"claim.{column}.no_equals" for column in Claim._fields
    ]


def test_a_column_that_does_not_follow_from_it_keeps_its_own_slip():
    row = check(NEIGHBOR, display="20.928449", combination=Combination.RUN, points=5)
    assert row.combination.message_id == "claim.combination.wrong"
    assert row.points.message_id == "claim.points.wrong"


@pytest.mark.parametrize(
    ("played", "claim"),
    [
        pytest.param(NEIGHBOR, {"number": "657", "display": "25.632011"}, id="never added"),
        pytest.param(NEIGHBOR, {"display": "33.090785"}, id="miscopied"),
        pytest.param(FRACTION, {"display": "9.7467943"}, id="the top is never keyed last"),
        pytest.param(FRACTION, {"display": "9" * 40}, id="too long"),
        pytest.param(FRACTION, {"display": "1/0"}, id="no number"),
        pytest.param(
            ("poker-multiples", {"cards": [2, 9, 1], "multiplier": 1}),
            {"display": "17.058723"},
            id="times 1",
        ),
    ],
)
def test_other_slips_are_not_taken_for_it(played, claim):
    column = check(played, **claim).display
    assert column.mark is Mark.WRONG
    assert column.message_id != SLIP


def test_the_rooted_number_has_the_languages_decimal_mark():
    game = load_game("poker-decimals").with_options(neighbor="next")
    claim = Claim(display=game.press_root("43.8"))
    hand = game.score_hand([6, 5, 7], neighbor_cards=[4, 3, 8], claim=claim)
    with messages.in_language("de"):
        assert "nur aus 43,8." in hand.claim_check.display.message
