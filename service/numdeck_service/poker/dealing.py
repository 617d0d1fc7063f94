"""Dealing a whole game. A seed keeps its deal, so the order of every choice here is fixed."""

from numdeck_service.cards import SeededRandom
from numdeck_service.errors import InvalidError
from numdeck_service.poker.models import PlayedHand, PokerDeal, PokerPlayer
from numdeck_service.poker.options import PokerOptions


def deal(options: PokerOptions, seed: str, player_count: int) -> PokerDeal:
    options.check_neighbors("playerCount", player_count)
    if player_count > options.most_players:
        allowed = f"must be at most {options.most_players} with {options.suits} suit(s) in the deck"
        raise InvalidError("playerCount", allowed, player_count)

    size = options.cards_per_hand
    deck = options.deck * options.suits_for(player_count)
    rng = SeededRandom(seed)
    rounds = [
        () if options.is_sum(number) else tuple(rng.sample(deck, player_count * size))
        for number in range(1, options.rounds + 1)
    ]
    if not rounds[-1]:  # a sum needs a place only where later rounds follow it
        rounds.pop()
    players = (
        PokerPlayer(hands=tuple(PlayedHand(cards[first : first + size]) for cards in rounds))
        for first in range(0, player_count * size, size)
    )
    return PokerDeal(seed, options.presses, tuple(players))
