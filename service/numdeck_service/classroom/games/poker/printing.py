"""Calculator Poker on paper."""

from collections.abc import Sequence
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.classroom.games.poker.dealing import deal_poker, neighbor_seat, score_poker
from numdeck_service.classroom.printing.deals import Hands, Key, Printer, Sheet
from numdeck_service.classroom.printing.order import PrintOrder
from numdeck_service.poker import PokerGame
from numdeck_service.variants import AnyGame


class PokerLine(NamedTuple):
    """One round of Calculator Poker on paper."""

    cards: Sequence[int]
    neighbor_cards: Sequence[int]


class PokerPrinter(Printer[PokerGame]):
    @staticmethod
    def game_for(order: PrintOrder) -> AnyGame:
        game = order.activity.game
        return game.with_options(calculator=order.calculator) if order.calculator else game

    def deal(self, seed: str, seen: Hands, budget: Budget) -> tuple[Sheet, Hands]:
        seats = deal_poker(self.game, seed)
        seat = neighbor_seat(self.game, seats)
        return [
            PokerLine(cards, () if seat is None else seats[seat][at])
            for at, cards in enumerate(seats[0])
        ], seen

    def solve(self, seed: str, sheet: Sheet, budget: Budget) -> Key:
        seats = deal_poker(self.game, seed)
        scored = score_poker(self.game, seats, self.order.activity.multiplier, budget)
        return list(zip(sheet, scored.players[0].hands, strict=True))
