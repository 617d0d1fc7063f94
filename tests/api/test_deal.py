import json
from collections import Counter
from pathlib import Path

import pytest

from tests.presets import NAMES, NUMBERS_NAMES, options
from tests.transports import RefusedError

RECORDED = [
    recorded
    for path in sorted(Path(__file__).parent.glob("recorded_*.json"))
    for recorded in json.loads(path.read_text(encoding="utf-8"))
]
HAND = [75, 10, 7, 6, 4, 2]


def piles_of(deal):
    return {pile["name"]: pile["cards"] for pile in deal["piles"]}


@pytest.mark.parametrize("recorded", RECORDED, ids=lambda recorded: str(recorded["request"])[:90])
def test_a_seed_keeps_its_deal(call, recorded):
    """Each was dealt by the first release that could. They are never recorded again."""
    request = recorded["request"]
    echoed = {key: request[key] for key in ("variant", "config") if key in request}
    assert call("Deal", request) == recorded["response"] | echoed


def test_every_preset_has_a_recorded_deal():
    assert {recorded["request"]["variant"] for recorded in RECORDED} == set(NAMES)


def test_a_drawn_seed_gives_the_same_deal_again(call):
    first = call("Deal", {})
    assert call("Deal", {"seed": first["seed"]}) == first
    assert call("Deal", {})["seed"] != first["seed"]


@pytest.mark.parametrize(
    ("variant", "players", "suits"),
    [("calculator-poker", 3, 1), ("poker-fractions", 3, 2), ("calculator-poker", 35, 12)],
)
def test_the_deck_has_the_fewest_suits_that_serve(client, variant, players, suits):
    deal = client.deal(variant=variant, player_count=players, seed="table").poker_deal
    assert (list(deal.presses), len(deal.players)) == ([1, 2, 3], players)
    for index in range(3):
        copies = Counter(card for seat in deal.players for card in seat.hands[index].cards)
        assert max(copies.values()) == suits


def test_a_sum_is_not_dealt(client):
    def sizes(**poker):
        deal = client.deal(variant="poker-third-round-sum", config={"poker": poker}).poker_deal
        return [len(hand.cards) for hand in deal.players[0].hands]

    assert sizes() == [3, 3]
    assert sizes(presses=[1, 2, 3, 1]) == [3, 3, 0, 3]


def test_every_round_is_a_legal_draw_with_eighteen_targets(client):
    splits = set()
    for seed in range(200):
        deal = client.deal(seed=str(seed)).numbers_deal
        assert list(deal.numbers) == sorted(deal.numbers, reverse=True)
        assert max(Counter(deal.numbers).values()) <= 2
        assert [len(set(cards.targets)) for cards in deal.target_sets] == [6, 6, 6]
        assert max(Counter(c for cards in deal.target_sets for c in cards.cards).values()) <= 2
        splits.add((sum(n > 10 for n in deal.numbers), sum(n < 6 for n in deal.numbers)))
    assert splits == {(1, 1), (1, 2), (1, 3), (1, 4), (2, 1), (2, 2), (2, 3)}


@pytest.mark.parametrize(
    ("request_", "large"),
    [
        ({"draw": {"large": 4, "middle": 1, "little": 1}}, 4),
        ({"draw": {"middle": 1, "little": 1}}, 4),
        ({"variant": "countdown", "draw": {"large": 0}}, 0),
        ({"config": {"numbers": {"draw": {"large": 3}}}}, 3),
    ],
)
def test_the_called_split_is_dealt(call, request_, large):
    numbers = call("Deal", request_)["numbersDeal"]["numbers"]
    assert (len(numbers), sum(number > 10 for number in numbers)) == (6, large)


def test_going_on_takes_the_top_cards_and_puts_them_under(call):
    piles = [{"name": p.name, "cards": list(p.cards)} for p in options("ordinals").piles]
    piles.append(
        {"name": "target", "cards": [7, 7, 0, 1, 2, 3, 4, 5, 6, 8, 9, 0, *range(1, 7), 8, 9]}
    )
    draw = {"large": 1, "middle": 3, "little": 2}
    deal = call("Deal", {"piles": piles, "draw": draw})["numbersDeal"]
    assert deal["numbers"] == [25, 7, 6, 6, 1, 1]
    assert [cards["cards"] for cards in deal["targetSets"]] == [[1, 2, 3], [4, 5, 6], [8, 9, 0]]
    after = piles_of(deal)
    assert after["middle"] == [7, 8, 8, 9, 9, 10, 10, 6, 6, 7]
    assert after["target"] == [*range(1, 7), 8, 9, 7, 7, 0, 1, 2, 3, 4, 5, 6, 8, 9, 0]


def test_numbers_sent_with_piles_stay_on_the_table(call):
    first = call("Deal", {"seed": "evening"})["numbersDeal"]
    second = call("Deal", {"piles": first["piles"], "numbers": first["numbers"]})["numbersDeal"]
    assert second["numbers"] == first["numbers"]
    assert second["targets"] != first["targets"]
    assert second["piles"][:3] == first["piles"][:3]


def test_named_cards_go_under_their_piles(call):
    piles = piles_of(call("Deal", {"numbers": HAND, "targetCards": [2, 7, 4]})["numbersDeal"])
    assert (piles["middle"][-3:], piles["target"][-3:]) == ([10, 7, 6], [2, 7, 4])


def test_named_numbers_may_come_from_piles_that_share_values(call):
    piles = [{"name": "a", "cards": [1, 2], "maxDraw": 1}, {"name": "b", "cards": [1, 3]}]
    config = {"numbers": {"piles": piles, "handSize": 2}}
    deal = call("Deal", {"config": config, "numbers": [1, 2]})["numbersDeal"]
    assert (piles_of(deal)["a"][-1], piles_of(deal)["b"][-1]) == (2, 1)


def test_a_kept_seed_gives_new_targets_all_evening(client):
    piles, targets = None, set()
    for _ in range(5):
        deal = client.deal(variant="countdown", seed="kept", piles=piles).numbers_deal
        piles = deal.piles
        targets.update(deal.targets)
    assert len(targets) == 5


def test_twenty_four_deals_only_solvable_hands_all_evening(client):
    piles = None
    for _ in range(60):
        deal = client.deal(variant="twenty-four", seed="evening", piles=piles).numbers_deal
        piles = deal.piles
        solved = client.solve_target(variant="twenty-four", numbers=deal.numbers, targets=[24])
        assert solved.solutions[0].exact


def test_the_time_limit_is_absent_where_untimed(call):
    assert call("Deal", {})["numbersDeal"]["timeLimit"] == "1800s"
    assert (
        "timeLimit" not in call("Deal", {"config": {"numbers": {"timeLimit": "0s"}}})["numbersDeal"]
    )


@pytest.mark.parametrize("variant", NUMBERS_NAMES)
@pytest.mark.parametrize("level", range(3), ids=["easy", "medium", "hard"])
def test_every_level_of_every_preset_is_dealable(client, variant, level):
    asked = options(variant).difficulties[level]
    for seed in map(str, range(25)):
        deal = client.deal(variant=variant, seed=seed, difficulty={"level": level + 1}).numbers_deal
        hand = {"variant": variant, "numbers": deal.numbers, "targets": deal.targets}
        assert len(deal.targets) == options(variant).targets_in_round
        for solution in client.solve_target(**hand).solutions:
            assert solution.exact
            assert (asked.min_numbers or 1) <= solution.numbers_used <= (asked.max_numbers or 8)
        assert max(deal.numbers) <= (asked.max_card or 100)
        if asked.needs_fractions is not None:
            whole = client.solve_target(**hand, config={"numbers": {"allow_fractions": False}})
            assert whole.solutions[0].exact is not asked.needs_fractions
        # The piles take the same cards back as named ones, so they were a legal draw.
        cards = [card for target_set in deal.target_sets for card in target_set.cards]
        again = client.deal(variant=variant, numbers=deal.numbers, target_cards=cards)
        assert again.numbers_deal.numbers == deal.numbers


@pytest.mark.parametrize(
    "table",
    [
        {},
        {"numbers": HAND},
        {"target_cards": [1, 2, 0, 3, 0, 1]},
        {"config": {"numbers": {"target_source": 2, "target_min": 1, "target_max": 5000}}},
    ],
)
def test_min_targets_of_them_fit(client, table):
    difficulty = {"min_numbers": 2, "max_numbers": 3, "min_targets": 7}
    deal = client.deal(seed="some", difficulty=difficulty, **table).numbers_deal
    solutions = client.solve_target(numbers=deal.numbers, targets=deal.targets).solutions
    assert sum(s.exact and 2 <= s.numbers_used <= 3 for s in solutions) >= 7


@pytest.mark.parametrize(
    ("request_", "advice"),
    [
        ({"difficulty": {"maxNumbers": 2}}, "lower difficulty.minTargets"),
        ({"difficulty": {"minNumbers": 7}}, "lower difficulty.minNumbers"),
        (
            {"variant": "twenty-four", "difficulty": {"maxNumbers": 3}},
            "raise difficulty.maxNumbers",
        ),
        ({"variant": "twenty-four", "numbers": [1, 1, 1, 1]}, "name other numbers"),
    ],
)
def test_a_deal_that_cannot_be_found_says_what_to_relax(call, request_, advice):
    with pytest.raises(RefusedError) as refused:
        call("Deal", request_)
    assert refused.value.status == "FAILED_PRECONDITION"
    assert advice in refused.value.message


def test_a_small_target_pile_always_deals(client):
    config = {"numbers": {"target_pile": [0, 0, 1, 2, 3, 4, 5, 6, 7]}}
    for seed in map(str, range(40)):
        assert len(client.deal(seed=seed, config=config).numbers_deal.targets) == 18
