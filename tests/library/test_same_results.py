"""Both games from deal to winner: the library's results are those of every other way in."""

from datetime import timedelta

import pytest
from pydantic.alias_generators import to_snake

from numdeck_service import load_game
from tests.presets import CATALOGUE


def assert_same(sent, result):
    """Every field of a response, as JSON, is the result's attribute of that name."""
    if isinstance(sent, list):
        for pair in zip(sent, result, strict=True):
            assert_same(*pair)
    elif isinstance(sent, dict) and hasattr(result, "_fields"):
        for name, value in sent.items():
            assert_same(value, getattr(result, to_snake(name)))
    elif isinstance(result, timedelta):
        assert sent == f"{result.seconds}s"
    else:
        assert sent == result


@pytest.mark.parametrize("variant", [game.name for game in CATALOGUE if game.kind == "poker"])
def test_poker(call, variant):
    game, rules = load_game(variant), {"variant": variant}
    deal = game.deal("friday", player_count=4)
    sent = call("Deal", rules | {"seed": "friday", "playerCount": 4})["pokerDeal"]
    assert_same(sent, deal)

    constant = {"multiplier": 14} if game.options.multiples else {}
    claim = {"display": "1.5", "combination": "COMBINATION_RUN", "points": 20}
    players = [player | constant | {"name": "Ada"} for player in sent["players"]]
    players[0]["hands"][0]["claim"] = claim
    players[2]["hands"][1] = {}
    scored = game.score_game(players)
    assert_same(call("ScoreGame", rules | {"players": players}), scored)
    assert scored.complete
    assert {scored.players[seat].rank for seat in scored.winners} == {1}

    cards, next_seat = (player.hands[0].cards for player in deal.players[:2])
    neighbors = next_seat if variant == "poker-neighbor" else ()
    request = rules | constant | {"cards": list(cards), "neighborCards": list(neighbors)}
    hand = game.score_hand(cards, neighbor_cards=neighbors, claim=claim, **constant)
    assert hand == scored.players[0].hands[0]
    response = call("ScoreHand", request | {"claim": claim})
    assert_same([response["hand"], response["claimCheck"]], [hand, hand.claim_check])
    exploration = game.explore(cards, neighbor_cards=neighbors, **constant)
    assert_same(call("ExploreHand", request), exploration)


@pytest.mark.parametrize("variant", [game.name for game in CATALOGUE if game.kind == "numbers"])
def test_two_rounds_of_the_numbers_game(call, variant):
    game, rules = load_game(variant), {"variant": variant}
    piles, sent_piles = (), []
    for _ in range(2):
        deal = game.deal("friday", piles=piles)
        sent = call("Deal", rules | {"seed": "friday", "piles": sent_piles})["numbersDeal"]
        assert_same(sent, deal)
        piles, sent_piles = deal.piles, sent["piles"]

        numbers, targets = sent["numbers"], sent["targets"]
        solutions = game.solve(numbers, targets, max_alternatives=2)
        request = rules | {"numbers": numbers, "targets": targets}
        assert_same(call("SolveTarget", request | {"maxAlternatives": 2})["solutions"], solutions)
        gentle = game.solve(numbers, targets, gentle=True)
        assert_same(call("SolveTarget", request | {"gentle": True})["solutions"], gentle)
        assert_same(call("RatePuzzle", request)["ratings"], game.rate(numbers, targets))

        players = [
            {"name": "Guesser", "expressions": [f"{numbers[0]} / 0 + 999"]},
            {"name": "Solver", "expressions": [solution.expression for solution in solutions]},
        ]
        scored = game.score_round(numbers, targets, players)
        assert_same(call("ScoreRound", request | {"players": players}), scored)
        assert (scored.winners, scored.players[1].total) == ((1,), scored.best_possible)

        request = rules | {"numbers": numbers, "target": targets[0]}
        for player, sheet in zip(players, scored.players, strict=True):
            answer = player["expressions"][0]
            assert game.mark(answer, numbers, targets[0]) == sheet.verdicts[0]
            marked = call("ValidateExpression", request | {"expression": answer})
            assert_same(marked["verdict"], sheet.verdicts[0])
        for level in range(1, 5):
            hint = game.hint(numbers, targets[0], level)
            assert_same(call("GetHint", request | {"level": level}), hint)
        moves = [step._asdict() for step in solutions[0].steps[:2] * 2]  # the last are illegal
        played = call("PlayMoves", request | {"moves": moves, "hint": True})
        assert_same(played["position"], game.play(numbers, targets[0], moves, hint=True))
