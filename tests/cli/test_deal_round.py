"""`numdeck deal-round`, and its saved rounds."""

import json

from numdeck_service import load_game, to_json
from tests.cli.running import answered, printed, refused


def test_a_saved_round_is_gone_on_from_under_its_own_rules():
    first = printed("deal-round --variant krypto --seed 1 --stars 3 --json")
    second = answered("deal-round --seed 1 --stars 3 --keep-numbers --after -", stdin=first)
    difficulty = {"min_stars": 3, "max_stars": 3}
    expected = load_game("krypto").deal_round("1", 2, keep_numbers=True, difficulty=difficulty)
    assert second == {"dealtRound": to_json(expected), "variant": "krypto"}


def test_a_saved_round_feeds_the_other_commands():
    saved = answered("deal-round --variant countdown --seed a --numbers 9,40,17 --target 66")
    [solution] = answered("solve --deal -", stdin=json.dumps(saved))["solutions"]
    assert (solution["value"], solution["numbersUsed"]) == (66, 3)


def test_a_deal_is_no_round_to_go_on_from():
    error = refused("deal-round --seed a --after -", stdin=printed("deal --json"))
    assert "must be a round, as `numdeck deal-round --json` prints it" in error
