"""`numdeck play`, and moves as people type them."""

import pytest

from tests.cli.running import HAND, printed, refused

EIGHTS = "play 3 3 8 8 --variant twenty-four --move 8/3 --move 3-8/3"


@pytest.mark.parametrize("move", ["8 / 1/3", "8/(1/3)", "8 ÷ 1/3 = 24", "8:(1/3)", "８ ∶ 1/3"])
def test_a_fraction_is_one_number(move):
    assert "24 is made." in printed(f"{EIGHTS} --move '{move}'")


@pytest.mark.parametrize("move", ["8/1/3", "8", "8*3*3", "eight/3", "10+6/2", "75*4/10", "8*3/0"])
def test_an_unclear_move_is_refused(move):
    assert "is not one clear move" in refused(f"{EIGHTS} --move '{move}'")


@pytest.mark.parametrize(
    ("rest", "line"),
    [
        ("--target 274 -m 2-7 -m -5*-1", "Move 2 is not legal."),
        ("--target 274 -m 75*10 -m 750*7 -m 6-4", "Take back 3 moves."),
        ("--target 70 -m 2−7 -m '75 + (−5) = 70'", "70 is made."),
        ("--target 70 -m 2−7=\\(−5\\) -m '75 + (−5) = 70'", "70 is made."),
        ("--target 274 -m 75X4 -m '300 · 10' --hint", "To come nearest"),
        ("--target 999999 --hint", "999999 cannot be made from this hand."),
        ("--target 274 -m 75/10 --language de", "Rest"),
    ],
)
def test_the_page_says_where_the_game_stands(rest, line):
    assert line in printed(f"play {HAND} {rest}")
