"""The round that a play link deals."""

from starlette.datastructures import QueryParams

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits
from numdeck_service.classroom.dealing import deal_round
from numdeck_service.classroom.marking.choices import Round
from numdeck_service.classroom.marking.errors import Choice, UnclearError
from numdeck_service.classroom.play.open import Link
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.variants import AnyGame, Catalogue


def round_of_link(address: str, games: Catalogue, budget: Budget) -> Round:
    """The link's first round. The link is only read, and never followed."""
    query = address.strip().partition("#")[0].split("?", 1)[-1]
    limits.check_address(query.encode(errors="replace"))
    link = Link.from_fields(QueryParams(query), games)
    game = numbers_game(link.activity.game)
    if link.activity.players_call:
        raise UnclearError(Choice.NUMBERS, "mark.hand.players_call", variant=game.name)
    dealt = deal_round(link.activity, link.seed, 1, budget)
    return Round(game, dealt.numbers, dealt.targets)


def numbers_game(game: AnyGame) -> NumbersGame:
    if not isinstance(game, NumbersGame):
        raise UnclearError(Choice.NUMBERS, "mark.hand.poker", variant=game.name)
    return game
