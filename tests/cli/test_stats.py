from itertools import combinations, combinations_with_replacement, permutations, product

import pytest

from numdeck import v1
from numdeck_service.cli.load.mixes import answer_here
from tests.cli.running import answered, printed
from tests.presets import NAMES, NUMBERS_NAMES, options


@pytest.mark.parametrize(
    ("flags", "counts"),
    [
        (
            "--variant countdown",
            {"hands": 13_243, "pairs": 11_905_457, "solvable": 10_858_746, "handsSolvingAll": 1226},
        ),
        ("--variant ordinals", {"hands": 13_525, "pairs": 13_525 * 999, "solvable": 12_683_237}),
        ("--variant twenty-four", {"hands": 1820, "pairs": 1820, "solvable": 1362}),
        ("--variant twenty-four --set allowFractions=false", {"hands": 1820, "solvable": 1346}),
    ],
)
def test_the_reference_counts_of_the_numbers_game(flags, counts):
    figures = answered(f"stats {flags}")
    assert {key: figures[key] for key in counts} == counts
    assert figures["sample"] is None
    assert sum(figures["byNumbersUsed"].values()) == figures["solvable"]
    assert figures["seconds"] > 0


@pytest.mark.parametrize("name", NUMBERS_NAMES)
def test_a_presets_stars_are_about_fifths_of_its_puzzles(name):
    figures = answered(f"stats --variant {name} --sample 1000")
    counts = figures["byStars"].values()
    assert all(0.15 < count / sum(counts) < 0.25 for count in counts), counts
    bands = zip(figures["evenStarBands"], options(name).star_bands, strict=True)
    assert all(abs(even - own) <= 3 for even, own in bands)


def test_stats_keep_to_the_operations():
    figures = answered("stats --variant add-and-take --set operations=add --set useAll=true")
    hands = combinations_with_replacement(range(1, 11), 4)
    assert figures["solvable"] == sum(sum(hand) <= 20 for hand in hands)


def test_the_reference_points_of_calculator_poker():
    figures = answered("stats --variant calculator-poker")
    assert (figures["hands"], figures["pointsByRound"]) == (504, [23_405, 25_720, 24_609])
    assert [sum(played["combinations"].values()) for played in figures["rounds"]] == [504] * 3
    assert figures["rounds"][0]["meanPoints"] == 23_405 / 504


@pytest.mark.parametrize("name", NAMES)
def test_every_preset_has_a_page(name):
    page = printed(f"stats --variant {name} --sample 300")
    assert page.startswith("A sample, with seed stats.")
    assert "█" in page


def test_a_schools_piles_may_share_values(tmp_path):
    (tmp_path / "ours.toml").write_text("""
        extends = "countdown"
        [numbers]
        handSize = 3
        piles = [
            { name = "a", cards = [1, 1, 2, 3], minDraw = 2 },
            { name = "b", cards = [1, 3, 9] },
        ]
        targetMin = 1
        targetMax = 30
    """)
    first, second = [1, 1, 2, 3], [1, 3, 9]
    draws = [*combinations(first, 3), *((*a, b) for a in combinations(first, 2) for b in second)]
    made = {
        hand: sum(
            solution.exact
            for solution in answer_here(
                v1.SolveTargetRequest(variant="countdown", numbers=hand, targets=range(1, 31))
            ).solutions
        )
        for hand in {tuple(sorted(cards)) for cards in draws}
    }
    figures = answered("stats --variant ours --variants", tmp_path)
    assert (figures["hands"], figures["solvable"]) == (len(made), sum(made.values()))
    assert figures["hardestHands"][0] == {"numbers": [1, 1, 1], "targets": 3}


def test_neighbors_multiples_and_the_sum_agree_with_whole_games():
    options = {"deck": [1, 4, 7], "suits": 2, "cards_per_hand": 1, "multiples": True}
    config = {"poker": options | {"neighbor": "NEIGHBOR_NEXT", "third_round_sum": True}}
    draws = list(permutations([1, 4, 7] * 2, 2))
    totals = [0, 0, 0]
    for first, second, multiplier in product(draws, draws, [3, 14]):
        players = [
            {"multiplier": multiplier, "hands": [{"cards": [first[at]]}, {"cards": [second[at]]}]}
            for at in (0, 1)
        ]
        sheet = answer_here(v1.ScoreGameRequest(config=config, players=players)).players[0]
        totals = [total + hand.points for total, hand in zip(totals, sheet.hands, strict=True)]
    figures = answered(
        "stats --variant poker-third-round-sum --multiplier 3,14 --set deck=1,4,7 --set suits=2"
        " --set cardsPerHand=1 --set multiples=true --set neighbor=next"
    )
    assert figures["pointsByRound"] == [totals[0] / len(draws), totals[1] / len(draws), totals[2]]
    assert [played["hands"] for played in figures["rounds"]] == [60, 60, 1800]


def test_a_sample_is_labelled_seeded_and_near_the_truth():
    def sampled(seed):
        return answered(f"stats --variant countdown --sample 2000 --seed {seed}") | {"seconds": 0}

    figures = sampled("a")
    assert figures == sampled("a")
    assert figures["solvable"] != sampled("b")["solvable"]
    assert figures["sample"] == {"seed": "a", "ofHands": 13_243, "ofTargets": 899}
    assert figures["solvable"] / figures["pairs"] == pytest.approx(0.912, abs=0.01)


def test_vast_spaces_are_sampled():
    piles = [f'{{"name": "p{n}", "cards": {list(range(n, 1600, 8))}}}' for n in range(1, 9)]
    vast = "stats --variant countdown --sample 2 --set targetMax=1000000 --set"
    figures = answered(vast, f"piles=[{','.join(piles)}]")
    assert (figures["hands"], figures["targets"]) == (2, 1000)
    assert figures["sample"]["ofHands"] > 10**16


def test_numbers_too_long_for_the_calculator_are_counted_apart():
    figures = answered(
        "stats --variant poker-multiples --multiplier 200 --set cardsPerHand=6 --sample 500"
    )
    first = figures["rounds"][0]
    assert first["hands"] + first["tooLong"] == 500
    assert first["tooLong"] == pytest.approx(500 * 5 / 9, abs=40)  # those that start with 5 to 9
