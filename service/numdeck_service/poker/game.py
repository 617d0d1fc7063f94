"""Calculator Poker, as callers see it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations
from statistics import fmean
from typing import Any

from numdeck_service.budget import UNLIMITED, Budget, check_budget
from numdeck_service.cards import Cards, check_seed
from numdeck_service.checks import MAX_PLAYERS, check_cards, check_list, check_range
from numdeck_service.errors import InvalidError
from numdeck_service.game import Game
from numdeck_service.poker import calculator, dealing, playing_number, sheets
from numdeck_service.poker.claims import check_claim
from numdeck_service.poker.hands import score_number
from numdeck_service.poker.models import (
    Arrangement,
    Claim,
    Exploration,
    Hand,
    PokerDeal,
    PokerPlayer,
    ScoredGame,
)
from numdeck_service.poker.options import MAX_PRESSES, USUAL_PLAYERS, Neighbor, PokerOptions
from numdeck_service.poker.playing_number import PlayingNumber


@dataclass(frozen=True, eq=False)
class PokerGame(Game[PokerOptions]):
    """Calculator Poker under one variant's rules. Every method may raise InvalidError."""

    kind = "poker"

    def deal(
        self, seed: str | None = None, *, player_count: int = USUAL_PLAYERS, seat: int | None = None
    ) -> PokerDeal:
        """Deal every round of a game. The same seed always gives the same deal.

        With `seat`, counted from 0, the deal holds only that seat's cards, and no seed.
        """
        player_count = check_range("playerCount", player_count, 1, MAX_PLAYERS)
        table = dealing.deal(self.options, check_seed(seed), player_count)
        if seat is None:
            return table
        seat = check_range("seat", seat, 0, player_count - 1)
        if not seed:  # a drawn one would be lost, and with it the rest of the table
            raise InvalidError("seed", "is needed with seat, so that every seat is of one table")
        return PokerDeal("", table.presses, (table.players[seat],), seat)

    def score_hand(
        self,
        cards: Iterable[int] = (),
        *,
        number: str | None = None,
        round: int = 1,
        multiplier: int | None = None,
        neighbor_cards: Iterable[int] = (),
        claim: Claim | Mapping[str, Any] | None = None,
    ) -> Hand:
        """Score some cards in order, or else a playing `number` such as "38.2".

        Cards need `multiplier` and `neighbor_cards` if, and only if, the variant uses them.
        A pupil's `claim` is marked in the result's `claim_check`.
        """
        options = self.options
        round = check_range("round", round, 1, options.rounds)
        cards = check_cards("cards", cards)
        neighbor_cards = check_cards("neighborCards", neighbor_cards)
        card_number = None
        if number is not None:
            if cards or neighbor_cards or multiplier is not None:
                allowed = (
                    "is the playing number: send it without cards, neighborCards or multiplier"
                )
                raise InvalidError("number", allowed, number)
            playing = playing_number.read(options.calculator, number)
        elif cards:
            card_number = self._card_number(cards, round)
            neighbors = self._neighbors_number(neighbor_cards)
            multiplier = playing_number.check_multiplier(options, multiplier)
            playing = playing_number.combine(options, card_number, neighbors, multiplier)
        else:
            raise InvalidError("cards", "is needed, or else number")

        scored = score_number(options, playing, round)
        if claim is None:
            return scored.as_hand()
        return scored.as_hand(check_claim(options, scored, claim, card_number))

    def score_game(
        self, players: Iterable[PokerPlayer | Mapping[str, Any]], *, budget: Budget = UNLIMITED
    ) -> ScoredGame:
        """Score and rank a table in seat order, finished or part-way, and mark any claims."""
        players = check_list("players", players, 1, MAX_PLAYERS)
        return sheets.score_game(self.options, players, check_budget(budget))

    def explore(
        self,
        cards: Iterable[int] = (),
        *,
        round: int = 1,
        multiplier: int | None = None,
        neighbor_cards: Iterable[int] = (),
    ) -> Exploration:
        """Score every distinct order of some cards: best first, then in ascending order."""
        options = self.options
        round = check_range("round", round, 1, options.rounds)
        cards = check_cards("cards", cards)
        neighbor_cards = check_cards("neighborCards", neighbor_cards)
        self._card_number(cards, round)  # checks the hand's size before its orders are listed
        neighbors = self._neighbors_number(neighbor_cards)
        multiplier = playing_number.check_multiplier(options, multiplier)
        arrangements = []
        for order in sorted(set(permutations(cards))):
            card_number = playing_number.form(options, order)
            playing = playing_number.combine(options, card_number, neighbors, multiplier)
            hand = score_number(options, playing, round).as_hand()
            arrangements.append(Arrangement(order, hand))
        arrangements.sort(key=lambda each: -each.hand.points)
        return Exploration(tuple(arrangements), fmean(each.hand.points for each in arrangements))

    def press_root(self, number: str, presses: int = 1) -> str:
        """What the variant's calculator shows after so many presses of the square-root key."""
        model = self.options.calculator
        presses = check_range("presses", presses, 1, MAX_PRESSES)
        keyed = playing_number.read(model, number)
        return calculator.press_root(model, keyed.value, presses).display

    def _card_number(self, cards: Cards, round_number: int) -> PlayingNumber:
        if self.options.is_sum(round_number):
            allowed = (
                "cannot be played in round 3, which is the sum of the first two playing numbers"
            )
            raise InvalidError("cards", allowed, cards)
        return playing_number.form(self.options, cards)

    def _neighbors_number(self, neighbor_cards: Cards) -> PlayingNumber | None:
        if self.options.neighbor is Neighbor.NONE:
            if neighbor_cards:
                allowed = "needs a variant that adds them: poker-neighbor, or config.poker.neighbor"
                raise InvalidError("neighborCards", allowed, neighbor_cards)
            return None
        if not neighbor_cards:
            raise InvalidError("neighborCards", "is needed, since this variant adds a neighbor's")
        return playing_number.form(self.options, neighbor_cards, "neighborCards")
