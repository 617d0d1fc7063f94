"""Calculator Poker on the board."""

from numdeck_service.classroom.board.presenter import Presenter
from numdeck_service.poker import PokerGame


class PokerPresenter(Presenter[PokerGame]):
    """Each player orders their own cards, so the board shows only the score chart."""
