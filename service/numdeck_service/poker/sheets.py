"""A whole table's recording sheets: neighbours, the third-round sum and absent players."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from itertools import zip_longest
from typing import Any, NamedTuple

from numdeck_service import standings
from numdeck_service.budget import Budget
from numdeck_service.checks import check_cards, check_list, check_record, check_text
from numdeck_service.errors import InvalidError, inside
from numdeck_service.poker import playing_number
from numdeck_service.poker.claims import NO_CLAIM, check_claim
from numdeck_service.poker.hands import score_number
from numdeck_service.poker.models import (
    Claim,
    Hand,
    PlayedHand,
    PokerPlayer,
    RecordingSheet,
    ScoredGame,
)
from numdeck_service.poker.options import SUM_ROUND, Combination, PokerOptions
from numdeck_service.poker.playing_number import PlayingNumber

_ABSENT = Hand("", "", Combination.NONE, 0, 0, 0, ())


class _Seat(NamedTuple):
    """A player whose fields have been checked."""

    name: str
    multiplier: int | None
    card_numbers: list[PlayingNumber | None]
    """One for each round so far: None where the player was absent or the round is a sum."""
    claims: list[Claim | None]


def score_game(
    options: PokerOptions, players: Sequence[PokerPlayer | Mapping[str, Any]], budget: Budget
) -> ScoredGame:
    seats = []
    for index, player in enumerate(players):
        with inside(f"players[{index}]"):
            seats.append(_read_seat(options, check_record("", PokerPlayer, player)))
    options.check_neighbors("players", len(seats))

    scored = []
    for index, seat in enumerate(seats):
        budget.check()
        numbers = _playing_numbers(options, seats, index)
        with inside(f"players[{index}]"):
            scored.append(_score_hands(options, seat, numbers))
    totals = [sum(hand.points for hand in hands) for hands in scored]
    checks = [tuple(hand.claim_check or NO_CLAIM for hand in hands) for hands in scored]
    names = [seat.name for seat in seats]
    sheets = tuple(map(RecordingSheet, names, scored, checks, totals, standings.ranks(totals)))
    complete = all(len(hands) == options.rounds for hands in scored)
    return ScoredGame(sheets, standings.winners(totals), complete)


def _read_seat(options: PokerOptions, player: PokerPlayer) -> _Seat:
    name = "" if player.name is None else check_text("name", player.name)
    card_numbers, claims = [], []
    for index, hand in enumerate(check_list("hands", player.hands, 0, options.rounds)):
        with inside(f"hands[{index}]"):
            played = check_record("", PlayedHand, hand)
            card_numbers.append(_card_number(options, played, index + 1))
            claim = Claim() if played.claim is None else check_record("claim", Claim, played.claim)
            claims.append(None if claim == Claim() else claim)
    multiplier = player.multiplier
    if any(card_numbers) or multiplier is not None:  # a player who was always absent needs none
        multiplier = playing_number.check_multiplier(options, multiplier)
    return _Seat(name, multiplier, card_numbers, claims)


def _card_number(
    options: PokerOptions, played: PlayedHand, round_number: int
) -> PlayingNumber | None:
    cards, typed = check_cards("cards", played.cards), played.card_number
    if not cards and typed is None:
        return None
    if options.is_sum(round_number):
        field = "cards" if typed is None else "cardNumber"
        raise InvalidError(field, "cannot be played in round 3, which is a sum of the first two")
    if typed is None:
        return playing_number.form(options, cards)
    if cards:
        raise InvalidError("cardNumber", "cannot go with cards", typed)
    return playing_number.read(options.calculator, typed, "cardNumber")


def _playing_numbers(
    options: PokerOptions, seats: Sequence[_Seat], seat: int
) -> list[PlayingNumber | None]:
    """What one seat plays in each round so far. None is a round that the player missed."""
    card_numbers, multiplier = seats[seat].card_numbers, seats[seat].multiplier
    rounds = len(card_numbers)
    if options.third_round_sum and rounds == SUM_ROUND - 1:
        rounds += 1  # the sum needs no deal, so it is known as soon as its parts are

    numbers: list[PlayingNumber | None] = []
    for index in range(rounds):
        if options.is_sum(index + 1):
            with inside(f"players[{seat}].hands[{index}]"):
                numbers.append(_sum(options, numbers))
        elif own := card_numbers[index]:
            neighbors = _neighbors_number(options, seats, seat, index)
            with inside(f"players[{seat}]"):
                numbers.append(playing_number.combine(options, own, neighbors, multiplier))
        else:
            numbers.append(None)
    return numbers


def _sum(options: PokerOptions, earlier: Sequence[PlayingNumber | None]) -> PlayingNumber | None:
    played = [number for number in earlier if number]
    return reduce(partial(playing_number.add, options.calculator), played) if played else None


def _neighbors_number(
    options: PokerOptions, seats: Sequence[_Seat], seat: int, index: int
) -> PlayingNumber | None:
    """The card number of the nearest neighbour who is present, if there is one."""
    for other in options.neighbors_of(seat, len(seats)):
        card_numbers = seats[other].card_numbers
        if index >= len(card_numbers):
            raise InvalidError(
                f"players[{other}].hands",
                f"needs a hand for round {index + 1}, as the neighbor of players[{seat}]"
                " (an empty hand marks an absent player)",
            )
        if card_numbers[index]:
            return card_numbers[index]
    return None


def _score_hands(
    options: PokerOptions, seat: _Seat, numbers: Sequence[PlayingNumber | None]
) -> tuple[Hand, ...]:
    hands = []
    rounds = zip_longest(numbers, seat.card_numbers, seat.claims)
    for index, (number, card_number, claim) in enumerate(rounds):
        with inside(f"hands[{index}]"):
            if number:
                scored = score_number(options, number, index + 1)
                check = check_claim(options, scored, claim, card_number) if claim else None
                hands.append(scored.as_hand(check))
            elif claim:
                raise InvalidError("claim", "needs cards or cardNumber to be checked against")
            else:
                hands.append(_ABSENT)
    return tuple(hands)
