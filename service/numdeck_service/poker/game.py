"""A whole table, round by round: neighbours, the third-round sum and absent players."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple

from numdeck_service.errors import InvalidError, inside
from numdeck_service.poker import playing_number
from numdeck_service.poker.hands import Hand, play, score_hand
from numdeck_service.poker.options import SUM_ROUND, Neighbor, PokerOptions
from numdeck_service.poker.playing_number import PlayingNumber


class Player(NamedTuple):
    card_numbers: Sequence[PlayingNumber | None]
    """One for each round so far: None where the player was absent or the round is a sum."""
    multiplier: int | None = None


def score_game(options: PokerOptions, players: Sequence[Player]) -> list[list[Hand | None]]:
    """Each player's hands so far. None is a round that the player missed."""
    options.check_neighbors(len(players))
    return [_score_seat(options, players, seat) for seat in range(len(players))]


def _score_seat(options: PokerOptions, players: Sequence[Player], seat: int) -> list[Hand | None]:
    card_numbers, multiplier = players[seat]
    rounds = len(card_numbers)
    if options.third_round_sum and rounds == SUM_ROUND - 1:
        rounds += 1  # the sum needs no deal, so it is known as soon as its parts are

    numbers: list[PlayingNumber | None] = []
    for index in range(rounds):
        if options.is_sum(index + 1):
            with inside(f"players[{seat}].hands[{index}]"):
                numbers.append(_sum(options, numbers))
        elif own := card_numbers[index]:
            neighbors = _neighbors_number(options.neighbor, players, seat, index)
            with inside(f"players[{seat}]"):
                numbers.append(play(options, own, neighbors, multiplier))
        else:
            numbers.append(None)
    return [
        number and score_hand(options, number, round_number)
        for round_number, number in enumerate(numbers, start=1)
    ]


def _sum(options: PokerOptions, earlier: Sequence[PlayingNumber | None]) -> PlayingNumber | None:
    played = [number for number in earlier if number]
    return reduce(partial(playing_number.add, options.calculator), played) if played else None


def _neighbors_number(
    neighbor: Neighbor, players: Sequence[Player], seat: int, index: int
) -> PlayingNumber | None:
    """The card number of the nearest player present; None for a player left alone."""
    if neighbor is Neighbor.NONE:
        return None
    direction = 1 if neighbor is Neighbor.NEXT else -1
    for distance in range(1, len(players)):
        other = (seat + direction * distance) % len(players)
        card_numbers = players[other].card_numbers
        if index >= len(card_numbers):
            raise InvalidError(
                f"players[{other}].hands",
                f"needs a hand for round {index + 1}, as the neighbor of players[{seat}]"
                " (an empty hand marks an absent player)",
            )
        if card_numbers[index]:
            return card_numbers[index]
    return None
