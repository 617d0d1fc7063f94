"""ScoreHand, ScoreGame and ExploreHand."""

from numdeck import v1
from numdeck_service.api.context import Context
from numdeck_service.api.language import in_requested_language
from numdeck_service.api.requests import keywords
from numdeck_service.api.responses import fill
from numdeck_service.poker import PokerGame


@in_requested_language
def score_hand(request: v1.ScoreHandRequest, context: Context) -> v1.ScoreHandResponse:
    hand = context.game(request, PokerGame).score_hand(**keywords(request))
    response = v1.ScoreHandResponse()
    fill(response.hand, hand)
    if hand.claim_check:
        fill(response.claim_check, hand.claim_check)
    return response


@in_requested_language
def score_game(request: v1.ScoreGameRequest, context: Context) -> v1.ScoreGameResponse:
    players = keywords(request).get("players", ())
    scored = context.game(request, PokerGame).score_game(players, budget=context.budget)
    return fill(v1.ScoreGameResponse(), scored)


def explore_hand(request: v1.ExploreHandRequest, context: Context) -> v1.ExploreHandResponse:
    exploration = context.game(request, PokerGame).explore(**keywords(request))
    return fill(v1.ExploreHandResponse(), exploration)
