"""A seed's rounds, one after another."""

from itertools import combinations

import pytest

from numdeck_service import Budget, InvalidError, NoSuchDealError, OutOfTimeError, load_game
from numdeck_service.numbers_game import dealing
from numdeck_service.numbers_game.limits import MAX_ROUND, MAX_SEEN
from tests.presets import NUMBERS_NAMES

COUNTDOWN, KRYPTO, TWENTY_FOUR = map(load_game, ["countdown", "krypto", "twenty-four"])


def stars(count):
    return {"min_stars": count, "max_stars": count}


def rounds(game, count, seed="2", **arguments):
    dealt = [game.deal_round(seed, **arguments)]
    while len(dealt) < count:
        dealt.append(game.deal_round(seed, after=dealt[-1], **arguments))
    return dealt


def hands(*args, **kwargs):
    return [each.numbers for each in rounds(*args, **kwargs)]


@pytest.mark.parametrize("variant", NUMBERS_NAMES)
@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"difficulty": "hard"},
        {"keep_numbers": True},
        {"numbers": [2, 3, 5, 7]},
        {"targets": [17]},
    ],
    ids=str,
)
def test_going_straight_to_a_round_gives_what_going_on_does(variant, arguments):
    game = load_game(variant)
    dealt = rounds(game, 20, **arguments)
    assert [each.round for each in dealt] == list(range(1, 21))
    assert game.deal_round("2", 20, **arguments) == dealt[-1]
    assert game.deal_round("2", 20, after=dealt[4], **arguments) == dealt[-1]


def test_the_first_round_is_the_seeds_deal_and_the_piles_go_on():
    first, second = rounds(COUNTDOWN, 2)
    deal = COUNTDOWN.deal("2")
    assert (first.numbers, first.targets, first.piles) == (deal.numbers, deal.targets, deal.piles)
    assert second.numbers == COUNTDOWN.deal("2#2.0", piles=deal.piles).numbers


def test_a_deal_in_which_nothing_can_be_scored_is_passed_over():
    game = KRYPTO.with_options(operations=["+"], hand_size=2)

    def points(dealt):
        return game.solve(dealt.numbers, dealt.targets)[0].points

    assert not points(game.deal("2"))
    assert all(map(points, rounds(game, 5)))


@pytest.mark.parametrize(
    ("game", "arguments", "count"),
    [
        (TWENTY_FOUR, {"difficulty": "hard"}, 16),  # all that need a fraction, as rare as 5 5 5 1
        (COUNTDOWN, {"draw": {"large": 4}}, 55),  # the pairs of small cards
    ],
)
def test_a_hand_comes_again_only_after_every_other(game, arguments, count):
    dealt = hands(game, count + 2, **arguments)
    assert len(set(dealt)) == count
    assert dealt[count] not in dealt[count - 10 : count] + dealt[count + 1 :]
    assert game.deal_round("2", count + 2, **arguments).numbers == dealt[-1]


def test_once_the_hands_have_run_out_no_round_searches_for_another(monkeypatch):
    searches, deal = [], dealing.deal

    def counted(options, seed, given, *others):
        searches.append(not given.numbers)
        return deal(options, seed, given, *others)

    monkeypatch.setattr(dealing, "deal", counted)
    TWENTY_FOUR.deal_round("2", 200, difficulty="hard")
    assert sum(searches) <= 2 * 17


def test_only_the_latest_hands_and_targets_are_remembered():
    *earlier, last = rounds(TWENTY_FOUR, MAX_SEEN + 5)
    assert [hand.numbers for hand in last.seen_hands] == [e.numbers for e in [*earlier[5:], last]]
    *earlier, last = rounds(COUNTDOWN, MAX_SEEN + 5, keep_numbers=True)
    assert last.seen_targets == tuple(each.targets[0] for each in earlier[4:])


@pytest.mark.parametrize(
    ("variant", "difficulty", "count"),
    [
        ("krypto", stars(3), 4),
        ("krypto", None, 12),
        ("countdown", "easy", 40),
        ("add-and-take", None, 4),
        ("ordinals", None, 4),
        ("ordinals", "easy", 2),
    ],
    ids=str,
)
def test_kept_numbers_get_targets_that_they_have_not_had(variant, difficulty, count):
    dealt = rounds(load_game(variant), count, "1", difficulty=difficulty, keep_numbers=True)
    assert len({each.numbers for each in dealt}) == 1
    assert all(set(a.targets).isdisjoint(b.targets) for a, b in combinations(dealt, 2))


def test_kept_numbers_with_no_new_target_make_way_for_others():
    game = load_game("add-and-take", hand_size=2, piles=[{"name": "deck", "cards": [9, 7, 3, 2]}])
    first, second, third = rounds(game, 3, keep_numbers=True)
    assert first.numbers == second.numbers != third.numbers
    assert first.targets != second.targets


def test_new_numbers_forget_the_targets_of_the_old():
    kept = KRYPTO.deal_round("1", 3, keep_numbers=True)
    assert len(kept.seen_targets) == 2
    assert KRYPTO.deal_round("1", after=kept).seen_targets == ()


def test_the_callers_whole_puzzle_is_only_the_first_round():
    puzzle = {"numbers": [2, 17, 40], "targets": [74, 21]}
    first, second = rounds(COUNTDOWN, 2, **puzzle)
    assert (first.numbers, first.targets) == ((2, 17, 40), (74, 21))
    assert (len(second.numbers), len(second.targets)) == (6, 1)
    assert COUNTDOWN.deal_round("2", 2, keep_numbers=True, **puzzle).numbers == (2, 17, 40)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"numbers": [1, 2], "targets": [500]}, "name other numbers or targets"),
        ({"numbers": [1, 1, 2]}, "no targets that suit these numbers: name other numbers$"),
        ({"numbers": [25, 9, 4], "difficulty": "hard"}, "or another difficulty"),
        ({"difficulty": {"needs_fractions": True}}, "drop difficulty.needsFractions"),
    ],
)
def test_where_there_is_no_round_it_says_what_to_change(arguments, advice):
    with pytest.raises(NoSuchDealError, match=advice):
        COUNTDOWN.deal_round("2", **arguments)


def test_the_rounds_have_an_end():
    late = COUNTDOWN.deal_round("2")._replace(round=MAX_ROUND - 1)
    last = COUNTDOWN.deal_round("2", after=late)
    with pytest.raises(InvalidError, match=r"after\.round: must be 1 to 999,999"):
        COUNTDOWN.deal_round("2", after=last)


def test_the_longest_seed_has_later_rounds():
    assert COUNTDOWN.deal_round("é" * 200, 2).round == 2


def test_it_keeps_to_its_budget():
    with pytest.raises(OutOfTimeError):
        COUNTDOWN.deal_round("2", 200, budget=Budget(seconds=0))
