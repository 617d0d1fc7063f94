"""Dealing a whole game to a table of any size."""

from numdeck_service.cards import Chance
from numdeck_service.errors import InvalidError
from numdeck_service.poker.options import PokerOptions

Cards = tuple[int, ...]


def deal(options: PokerOptions, seed: str, player_count: int) -> list[list[Cards]]:
    """Each seat's cards for each round. A round that is a sum has none."""
    size = options.cards_per_hand
    needed = player_count * size
    deck = options.deck * options.suits_for(player_count)
    if needed > len(deck):
        allowed = f"must be at most {len(deck) // size} with {options.suits} suit(s) in the deck"
        raise InvalidError("playerCount", allowed, player_count)

    chance = Chance(seed)
    seats: list[list[Cards]] = [[] for _ in range(player_count)]
    for round_number in range(1, len(options.presses) + 1):
        cards = [] if options.is_sum(round_number) else chance.sample(deck, needed)
        for seat, hands in enumerate(seats):
            hands.append(tuple(cards[seat * size : (seat + 1) * size]))
    return seats
