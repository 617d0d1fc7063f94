"""Deal, for both games."""

from numdeck import v1
from numdeck_service.api.context import Context
from numdeck_service.api.requests import keywords
from numdeck_service.api.responses import fill
from numdeck_service.errors import InvalidError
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


def _refuse_other_games_fields(request: v1.DealRequest, kind: str) -> None:
    for field, _ in request.ListFields():
        if (owner := _GAME_OF_FIELD.get(field.json_name, kind)) != kind:
            allowed = f"needs `variant` to name a {owner} variant, and this is a {kind} deal"
            raise InvalidError(field.json_name, allowed)
