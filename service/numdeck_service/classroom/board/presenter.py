"""What each game shows on the board."""

from collections.abc import Mapping
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.classroom.adapters import GamePart, GameType
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.play.open import Link


class Deal(NamedTuple):
    """A round on the board."""

    values: Mapping[str, object]
    """For the game's `board_round.html`."""
    progress: str
    """What the script sends back, to have this round marked or the next one dealt."""


class Presenter(GamePart[GameType]):
    """A game on the board, whose `board.html` extends `board/page.html`.

    By default the board deals nothing, and holds one whole game.
    """

    @property
    def most_rounds(self) -> int:
        """The rounds that the board can deal."""
        return 0

    def deal(self, link: Link, progress: str, budget: Budget) -> Deal:
        """The round after that of `progress`, or the first if it is blank."""
        raise PageError(400, "error.no_deal.title", "board.no_rounds", variant=self.game.name)
