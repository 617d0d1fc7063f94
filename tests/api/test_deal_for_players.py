"""A deal without its seed and piles."""

import json

import pytest

from tests.presets import NAMES

SEED = "a secret of the host"


def without_secrets(deal):
    hidden = deal | {"seed": ""}
    if "numbersDeal" in deal:
        assert deal["numbersDeal"]["piles"]
        hidden["numbersDeal"] = deal["numbersDeal"] | {"piles": []}
    return hidden


@pytest.mark.parametrize("variant", NAMES)
def test_it_is_the_seeds_deal_less_the_seed_and_piles(call, variant):
    request = {"variant": variant, "seed": SEED}
    assert call("Deal", request | {"forPlayers": True}) == without_secrets(call("Deal", request))


def test_piles_that_were_sent_do_not_come_back(call):
    request = {"seed": SEED, "piles": call("Deal", {})["numbersDeal"]["piles"]}
    assert call("Deal", request | {"forPlayers": True}) == without_secrets(call("Deal", request))


def test_one_batch_deals_for_the_host_and_for_the_players(call):
    request = {"seed": SEED, "difficulty": {"level": "LEVEL_EASY"}}
    calls = [{"deal": request}, {"deal": request | {"forPlayers": True}}]
    host, players = (result["deal"] for result in call("Batch", {"calls": calls})["results"])
    assert (host["seed"], players) == (SEED, without_secrets(host))


@pytest.mark.parametrize("variant", ["ordinals", "calculator-poker"])
def test_a_drawn_seed_is_left_out_too(client, variant):
    deal = client.deal(variant=variant, for_players=True)
    assert deal.WhichOneof("deal")
    assert (deal.seed, len(deal.numbers_deal.piles)) == ("", 0)


def test_the_config_that_comes_back_holds_the_piles_unshuffled(rest):
    cards = list(range(1, 31))
    config = {"numbers": {"piles": [{"name": "all", "cards": cards}]}}
    sent = rest.post("/v1/deal", json={"seed": SEED, "config": config, "forPlayers": True})
    assert sent.json()["config"]["numbers"]["piles"] == [{"name": "all", "cards": cards}]
    assert SEED not in sent.text + json.dumps(dict(sent.headers))
