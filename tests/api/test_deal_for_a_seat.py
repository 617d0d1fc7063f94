"""One seat's cards of a poker table."""

import json

import pytest

from numdeck_service import InvalidError, load_game
from tests.presets import CATALOGUE
from tests.transports import RefusedError

SEED = "a secret of the host"
VARIANTS = [game.name for game in CATALOGUE if game.kind == "poker"]
TABLE = {"variant": "poker-neighbor", "seed": SEED, "playerCount": 4}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_seat_gets_its_cards_of_the_table_and_nothing_else(call, variant):
    request = TABLE | {"variant": variant}
    table = call("Deal", request)["pokerDeal"]
    assert "seat" not in table
    for seat, player in enumerate(table["players"]):
        own = {"presses": table["presses"], "players": [player], "seat": seat}
        sent = call("Deal", request | {"seat": seat})
        assert sent == {"seed": "", "pokerDeal": own, "variant": variant}


def test_for_players_changes_nothing(call):
    request = TABLE | {"seat": 2}
    assert call("Deal", request | {"forPlayers": True}) == call("Deal", request)


def test_no_header_holds_the_seed(rest):
    sent = rest.post("/v1/deal", json=TABLE | {"seat": 0}).raise_for_status()
    assert SEED not in sent.text + json.dumps(dict(sent.headers))


def test_the_seats_of_one_batch_make_the_table_to_score(call):
    calls = [{"deal": TABLE | {"seat": seat}} for seat in range(4)]
    results = call("Batch", {"calls": calls})["results"]
    players = [result["deal"]["pokerDeal"]["players"][0] for result in results]
    assert players == call("Deal", TABLE)["pokerDeal"]["players"]
    assert call("ScoreGame", {"variant": TABLE["variant"], "players": players})["complete"]


def test_one_seat_is_not_scored_without_its_neighbor(call):
    players = call("Deal", TABLE | {"seat": 0})["pokerDeal"]["players"]
    with pytest.raises(RefusedError) as refused:
        call("ScoreGame", {"variant": TABLE["variant"], "players": players})
    assert "so that each has a neighbor" in refused.value.message


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        (TABLE | {"seat": 4}, "seat"),
        (TABLE | {"seat": -1}, "seat"),
        ({"variant": "calculator-poker", "seed": SEED, "seat": 3}, "seat"),
        ({"variant": "calculator-poker", "seat": 0}, "seed"),
        ({"variant": "countdown", "seed": SEED, "seat": 0}, "seat"),
    ],
)
def test_a_refusal_names_its_field_and_not_the_seed(call, request_, field):
    with pytest.raises(RefusedError) as refused:
        call("Deal", request_)
    assert refused.value.field == field
    assert SEED not in refused.value.message


def test_the_librarys_deal_for_a_seat_holds_no_seed():
    game = load_game("calculator-poker")
    table, own = game.deal(SEED, player_count=35), game.deal(SEED, player_count=35, seat=34)
    assert own == table._replace(seed="", players=table.players[34:], seat=34)


@pytest.mark.parametrize(
    ("seed", "seat", "field"),
    [(None, 0, "seed"), ("", 0, "seed"), (SEED, True, "seat"), (SEED, "1", "seat")],
)
def test_the_library_refuses_the_same(seed, seat, field):
    with pytest.raises(InvalidError) as refused:
        load_game("calculator-poker").deal(seed, seat=seat)
    assert refused.value.field == field
