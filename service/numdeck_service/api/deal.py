"""Deal, for both games, and DealRound."""

from numdeck import v1
from numdeck_service.api.context import Context
from numdeck_service.api.requests import keywords
from numdeck_service.api.responses import fill
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.poker import PokerGame

_GAME_OF_FIELD = {
    **dict.fromkeys(["playerCount", "seat"], "poker"),
    **dict.fromkeys(
        ["draw", "numbers", "targetCards", "piles", "difficulty", "avoidHands"], "numbers"
    ),
}


def deal(request: v1.DealRequest, context: Context) -> v1.DealResponse:
    game = context.either_game(request)
    _refuse_other_games_fields(request, game.kind)
    config = request.config if request.HasField("config") else None
    response = v1.DealResponse(variant=request.variant or None, config=config)
    arguments = keywords(request)
    for_players = arguments.pop("for_players", False)
    if isinstance(game, PokerGame):
        table = game.deal(**arguments)
        response.seed = table.seed
        fill(response.poker_deal, table)
    else:
        round_ = game.deal(**arguments, budget=context.budget)
        response.seed = round_.seed
        fill(response.numbers_deal, round_._replace(piles=()) if for_players else round_)
    if for_players:
        response.ClearField("seed")
    return response


def deal_round(request: v1.DealRoundRequest, context: Context) -> v1.DealRoundResponse:
    game = context.game(request, NumbersGame)
    if request.HasField("after") and not request.after.seen_hands:
        raise InvalidError("after.seenHands", "is needed, so deal that round without forPlayers")
    config = request.config if request.HasField("config") else None
    response = v1.DealRoundResponse(variant=request.variant or None, config=config)
    arguments = keywords(request)
    for_players = arguments.pop("for_players", False)
    dealt = game.deal_round(arguments.pop("seed", ""), **arguments, budget=context.budget)
    if for_players:
        dealt = dealt._replace(piles=(), seen_hands=(), seen_targets=())
    fill(response.dealt_round, dealt)
    return response


def _refuse_other_games_fields(request: v1.DealRequest, kind: str) -> None:
    for field, _ in request.ListFields():
        if (owner := _GAME_OF_FIELD.get(field.json_name, kind)) != kind:
            allowed = f"needs `variant` to name a {owner} variant, and this is a {kind} deal"
            raise InvalidError(field.json_name, allowed)
