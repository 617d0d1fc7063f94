"""What a teacher may choose in Calculator Poker."""

from numdeck_service.classroom.activity import Offer
from numdeck_service.poker import PokerGame


class PokerOffer(Offer[PokerGame]):
    @property
    def multiplies(self) -> bool:
        return self.game.options.multiples
