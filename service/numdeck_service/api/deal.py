"""Deal, for both games."""

import secrets

from google.protobuf import json_format

from numdeck import v1
from numdeck_service.api.limits import MAX_PLAYERS, check_text
from numdeck_service.api.work import Work
from numdeck_service.budget import Budget
from numdeck_service.checks import check_list, check_range
from numdeck_service.errors import InvalidError, inside
from numdeck_service.numbers_game import dealing as numbers_dealing
from numdeck_service.numbers_game.limits import MAX_NUMBERS, MAX_PILES
from numdeck_service.numbers_game.options import Difficulty, NumbersOptions
from numdeck_service.numbers_game.targets import targets_of
from numdeck_service.poker import dealing as poker_dealing
from numdeck_service.poker.options import USUAL_PLAYERS, PokerOptions

_MOST_PLAYERS_IN_A_LIGHT_DEAL = 40
_GAME_OF_FIELD = {
    "playerCount": "poker",
    **dict.fromkeys(["draw", "numbers", "targetCards", "piles", "difficulty"], "numbers"),
}


def deal(request: v1.DealRequest, work: Work) -> v1.DealResponse:
    options = work.options(request)
    seed = check_text("seed", request.seed) or secrets.token_hex(12)
    config = request.config if request.HasField("config") else None
    response = v1.DealResponse(seed=seed, variant=request.variant or None, config=config)
    if isinstance(options, PokerOptions):
        _refuse_other_games_fields(request, "poker")
        response.poker_deal.CopyFrom(_deal_poker(request, options, seed))
    else:
        _refuse_other_games_fields(request, "numbers")
        response.numbers_deal.CopyFrom(_deal_numbers(request, options, seed, work.budget))
    return response


def is_heavy(request: v1.DealRequest, work: Work) -> bool:
    options = work.options(request)
    if isinstance(options, PokerOptions):
        return request.player_count > _MOST_PLAYERS_IN_A_LIGHT_DEAL
    return options.solvable_only or request.HasField("difficulty") or request.HasField("config")


def _refuse_other_games_fields(request: v1.DealRequest, game: str) -> None:
    for field, _ in request.ListFields():
        if (owner := _GAME_OF_FIELD.get(field.json_name, game)) != game:
            allowed = f"needs `variant` to name a {owner} variant, and this is a {game} deal"
            raise InvalidError(field.json_name, allowed)


def _deal_poker(request: v1.DealRequest, options: PokerOptions, seed: str) -> v1.PokerDeal:
    count = request.player_count if request.HasField("player_count") else USUAL_PLAYERS
    check_range("playerCount", count, 1, MAX_PLAYERS)
    dealt = v1.PokerDeal(presses=options.presses)
    for hands in poker_dealing.deal(options, seed, count):
        # A sum has no cards, and needs a place only where later rounds follow it.
        shown = hands if hands[-1] else hands[:-1]
        dealt.players.add(hands=[v1.PlayedHand(cards=cards) for cards in shown])
    return dealt


def _deal_numbers(
    request: v1.DealRequest, options: NumbersOptions, seed: str, budget: Budget
) -> v1.NumbersDeal:
    check_list("draw", request.draw, 0, MAX_PILES)
    check_list("numbers", request.numbers, 0, MAX_NUMBERS)
    check_list("piles", request.piles, 0, MAX_PILES + 1)
    table = numbers_dealing.Table(
        dict(request.draw),
        request.numbers[:],
        request.target_cards[:],
        [(pile.name, tuple(pile.cards)) for pile in request.piles],
    )
    difficulty = None
    if request.HasField("difficulty"):
        with inside("difficulty"):
            difficulty = Difficulty.read(json_format.MessageToDict(request.difficulty))

    round_ = numbers_dealing.deal(options, seed, table, difficulty, budget)
    dealt = v1.NumbersDeal(
        numbers=round_.numbers,
        targets=round_.targets,
        target_sets=[v1.TargetSet(cards=c, targets=targets_of(c)) for c in round_.target_sets],
        piles=[v1.Pile(name=name, cards=cards) for name, cards in round_.piles.items()],
    )
    dealt.time_limit.FromJsonString(options.time_limit)
    if not dealt.time_limit.ToNanoseconds():
        dealt.ClearField("time_limit")
    return dealt
