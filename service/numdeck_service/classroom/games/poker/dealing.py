"""The deal of poker behind a seed. Links and printed keys rely on it, so each step is fixed."""

from collections.abc import Sequence
from itertools import zip_longest

from numdeck_service.budget import Budget
from numdeck_service.cards import Cards
from numdeck_service.poker import Claim, PlayedHand, PokerGame, PokerPlayer, ScoredGame

SEATS = 3

Seats = list[list[Cards]]
"""Each seat's cards in each round. The player is seat 0, and a sum has no cards."""


def deal_poker(game: PokerGame, seed: str) -> Seats:
    """Deal every round to the player and the computer's seats. So few seats are never heavy."""
    dealt = game.deal(seed, player_count=min(SEATS, game.options.most_players))
    return [
        [tuple(hand.cards) for hand in player.hands]
        + [()] * (game.options.rounds - len(player.hands))
        for player in dealt.players
    ]


def score_poker(
    game: PokerGame,
    seats: Seats,
    multiplier: int | None,
    budget: Budget,
    claims: Sequence[Claim] = (),
) -> ScoredGame:
    """Score seats that all have the same multiplier, and check the player's claims."""
    players = []
    for seat, hands in enumerate(seats):
        claimed = zip_longest(hands, () if seat else claims[: len(hands)])
        played = [PlayedHand(cards, claim=claim) for cards, claim in claimed]
        players.append(PokerPlayer(multiplier=multiplier, hands=played))
    return game.score_game(players, budget=budget)


def neighbor_seat(game: PokerGame, seats: Seats) -> int | None:
    """The seat whose number the player adds, if the variant has one."""
    return next(game.options.neighbors_of(0, len(seats)), None)
