"""DealRound over every transport."""

import pytest

from numdeck_service import load_game, to_json
from tests.transports import RefusedError

SEED = "a secret of the host"


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"variant": "countdown", "draw": {"large": 2}},
        {"variant": "krypto", "keep_numbers": True, "difficulty": {"min_stars": 3}},
        {"variant": "countdown", "numbers": [9, 40, 17]},
        {"variant": "twenty-four", "targets": [36]},
    ],
    ids=str,
)
def test_it_goes_on_or_straight_to_the_librarys_round(call, fields):
    request, dealt = {"seed": SEED, **fields}, None
    for _ in range(4):
        dealt = call("DealRound", request | {"after": dealt})["dealtRound"]
    assert call("DealRound", request | {"round": 4})["dealtRound"] == dealt
    game = load_game(request.pop("variant", "ordinals"))
    assert to_json(game.deal_round(round=4, **request)) == dealt


def test_the_client_takes_back_the_round_that_it_gave(client):
    far = client.deal_round(seed=SEED, round=200).dealt_round
    assert client.deal_round(seed=SEED, after=far, round=400).dealt_round.round == 400


def test_the_rules_come_back(call):
    rules = {"variant": "countdown", "config": {"numbers": {"handSize": 5}}}
    response = call("DealRound", rules | {"seed": SEED})
    assert (response["variant"], response["config"]["numbers"]["handSize"]) == ("countdown", 5)
    assert len(response["dealtRound"]["numbers"]) == 5


def test_a_round_for_players_holds_only_its_own_cards_and_cannot_be_gone_on_from(call):
    request = {"seed": SEED, "round": 3, "keepNumbers": True}
    whole = call("DealRound", request)["dealtRound"]
    shown = whole | {"piles": [], "seenHands": [], "seenTargets": []}
    assert call("DealRound", request | {"forPlayers": True}) == {"dealtRound": shown}
    with pytest.raises(RefusedError, match="forPlayers") as refused:
        call("DealRound", {"seed": SEED, "after": shown})
    assert refused.value.field == "after.seenHands"


def test_a_puzzle_in_which_nothing_scores_is_no_such_deal(call):
    with pytest.raises(RefusedError) as refused:
        call("DealRound", {"seed": SEED, "numbers": [1, 2], "targets": [500]})
    assert refused.value.reason == "ERROR_REASON_NO_SUCH_DEAL"
