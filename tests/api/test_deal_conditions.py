"""Deals by stars, hands to avoid, and the presets that deal their targets in other ways."""

from collections import Counter

import pytest

from numdeck import InvalidRequestError, NumdeckError
from tests.presets import NUMBERS_NAMES, options

SEEDS = [str(seed) for seed in range(6)]


def stars_of(client, variant, deal, **more):
    rated = client.rate_puzzle(variant=variant, numbers=deal.numbers, targets=deal.targets, **more)
    return [rating.stars for rating in rated.ratings]


@pytest.mark.parametrize("variant", NUMBERS_NAMES)
@pytest.mark.parametrize("stars", range(1, 6))
def test_each_count_of_stars_is_dealable(patient_client, variant, stars):
    difficulty = {"min_stars": stars, "max_stars": stars}
    for seed in SEEDS:
        deal = patient_client.deal(variant=variant, seed=seed, difficulty=difficulty).numbers_deal
        dealt = stars_of(patient_client, variant, deal)
        assert len(dealt) == options(variant).targets_in_round
        assert dealt.count(stars) >= 2 / 3 * len(dealt)
        assert set(dealt) <= {stars - 1, stars, stars + 1} - {0}


@pytest.mark.parametrize(
    ("difficulty", "fitting", "count"),
    [
        ({"max_stars": 2}, {1, 2}, 18),
        ({"min_stars": 4}, {4, 5}, 18),
        ({"min_stars": 3, "max_stars": 3, "min_targets": 6}, {3}, 6),
        ({"level": "LEVEL_HARD", "min_stars": 4, "min_targets": 9}, {4, 5}, 9),
    ],
)
def test_so_many_targets_from_cards_have_the_stars(patient_client, difficulty, fitting, count):
    deal = patient_client.deal(seed="a", difficulty=difficulty).numbers_deal
    assert sum(stars in fitting for stars in stars_of(patient_client, "", deal)) >= count


def test_a_variant_sets_its_own_stars(client):
    config = {"numbers": {"star_bands": [1, 2, 3, 30], "operations": ["OPERATION_ADD"]}}
    asked = {"variant": "add-and-take", "config": config, "difficulty": {"min_stars": 5}}
    deal = client.deal(seed="a", **asked).numbers_deal
    assert stars_of(client, "add-and-take", deal, config=config) == [5]
    [solution] = client.solve_target(
        config=config, numbers=deal.numbers, targets=deal.targets
    ).solutions
    assert solution.exact


@pytest.mark.parametrize("variant", NUMBERS_NAMES)
@pytest.mark.parametrize("way", ["shuffled", "graded", "piles"])
def test_no_avoided_hand_is_dealt(client, variant, way):
    asked = {"variant": variant, "seed": "same"}
    if way == "graded":
        asked["difficulty"] = {"min_stars": 2}
    elif way == "piles":
        asked["piles"] = client.deal(**asked).numbers_deal.piles
    first = client.deal(**asked)
    assert client.deal(**asked, avoid_hands=[{"numbers": [9999]}]) == first
    met = []
    for _ in range(8):
        avoid = [{"numbers": hand[::-1]} for hand in met]
        hand = list(client.deal(**asked, avoid_hands=avoid).numbers_deal.numbers)
        assert hand not in met
        met.append(hand)


@pytest.mark.parametrize("variant", ["add-and-take", "twenty-four", "countdown"])
def test_avoiding_other_hands_leaves_a_deal_as_it_was(patient_client, variant):
    """One seed draws the same hands for any stars, and passes over those that do not fit."""
    for seed in SEEDS:
        asked = [
            {"variant": variant, "seed": seed, "difficulty": {"min_stars": n, "max_stars": n}}
            for n in range(1, 6)
        ]
        deals = [patient_client.deal(**each).numbers_deal for each in asked]
        for each, deal in zip(asked, deals, strict=True):
            others = [{"numbers": d.numbers} for d in deals if d.numbers != deal.numbers]
            assert patient_client.deal(**each, avoid_hands=others).numbers_deal == deal


@pytest.mark.parametrize("solvable_only", [False, True])
def test_avoiding_every_hand_says_so(patient_client, solvable_only):
    piles = [{"name": "deck", "cards": [1, 2, 3, 4]}]
    config = {"numbers": {"piles": piles, "solvable_only": solvable_only}}
    with pytest.raises(NumdeckError, match="name fewer avoidHands"):
        patient_client.deal(
            variant="twenty-four", config=config, avoid_hands=[{"numbers": [1, 2, 3, 4]}]
        )


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ({"difficulty": {"min_stars": 6}}, "difficulty.minStars"),
        ({"difficulty": {"max_stars": 0}}, "difficulty.maxStars"),
        ({"difficulty": {"min_stars": 4, "max_stars": 2}}, "difficulty.minStars"),
        ({"avoid_hands": [{"numbers": [1]}] * 1001}, "avoidHands"),
        ({"avoid_hands": [{"numbers": [1]}, {}]}, "avoidHands[1].numbers"),
        ({"numbers": [1, 2, 3, 4], "avoid_hands": [{"numbers": [4, 2, 3, 1]}]}, "numbers"),
        ({"variant": "calculator-poker", "avoid_hands": [{"numbers": [1]}]}, "avoidHands"),
        ({"config": {"numbers": {"operations": [0]}}}, "config.numbers.operations[0]"),
    ],
)
def test_a_wrong_condition_is_refused_by_name(client, asked, field):
    with pytest.raises(InvalidRequestError) as refused:
        client.deal(**{"variant": "twenty-four"} | asked)
    assert refused.value.field == field


@pytest.mark.parametrize("goes_on", [False, True])
def test_add_and_take_deals_targets_that_take_a_step(client, goes_on):
    piles, targets = None, set()
    for seed in map(str, range(200)):
        deal = client.deal(variant="add-and-take", seed=seed, piles=piles).numbers_deal
        piles = deal.piles if goes_on else None
        hand = {"variant": "add-and-take", "numbers": deal.numbers, "targets": deal.targets}
        [solution] = client.solve_target(**hand).solutions
        assert (solution.exact, solution.numbers_used > 1) == (True, True)
        assert (len(deal.numbers), max(deal.numbers) <= 10) == (4, True)
        targets.update(deal.targets)
    assert targets == set(range(1, 21))


def test_kryptos_target_is_the_sixth_card(client):
    copies = {range(1, 7): 3, range(7, 11): 4, range(11, 18): 2, range(18, 26): 1}
    deal = client.deal(variant="krypto", seed="a").numbers_deal
    [deck] = deal.piles
    assert Counter(deck.cards) == {card: n for cards, n in copies.items() for card in cards}
    for _ in range(12):
        deck = list(deal.piles[0].cards)
        deal = client.deal(variant="krypto", piles=deal.piles).numbers_deal
        assert (sorted(deal.numbers), deal.targets) == (sorted(deck[:5]), [deck[5]])
        assert deal.piles[0].cards == deck[6:] + deck[:6]


@pytest.mark.parametrize("difficulty", [None, {"min_stars": 1}])
def test_a_card_on_the_table_is_never_the_target(client, difficulty):
    hand, piles = [25, 24, 23, 22, 21], None
    for seed in map(str, range(120)):
        asked = {"numbers": hand, "piles": piles, "difficulty": difficulty}
        deal = client.deal(variant="krypto", seed=seed, **asked).numbers_deal
        assert deal.targets[0] not in hand
        piles = None if difficulty else deal.piles


def test_several_targets_come_from_the_last_pile(client):
    config = {"numbers": {"target_source": "TARGET_SOURCE_PILES", "target_count": 3}}
    deal = client.deal(variant="countdown", config=config, seed="a").numbers_deal
    assert (len(deal.targets), deal.piles[-1].cards[-3:]) == (3, deal.targets)
    del config["numbers"]["target_count"]
    assert len(client.deal(config=config).numbers_deal.targets) == 1
