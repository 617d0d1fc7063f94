"""The base of the games' controllers, which turn moves into progress and views."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar, cast

from numdeck_service.budget import Budget
from numdeck_service.classroom.adapters import GameType, Part
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.play.attempt import Attempt, Progress
from numdeck_service.classroom.site import Site
from numdeck_service.variants import AnyGame

MAX_REPLY = 2_000_000
"""Characters of HTML in the reply to a move."""

ProgressType = TypeVar("ProgressType", bound=Progress, covariant=True)

PartialReply = Mapping[str, Any]
"""A reply that changes one part of the page, and leaves the rest as it is."""


class Refill(NamedTuple):
    """A move's reply that draws the whole table afresh, with new text in some of its fields."""

    fields: Mapping[str, str]


Move = Callable[[], PartialReply | Refill | None]
"""Updates the progress. Unless it gives a partial reply, the whole table is drawn afresh."""


@dataclass(frozen=True)
class View:
    """A template and its values."""

    template: str
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Controller(ABC, Part, Generic[GameType, ProgressType]):
    """Handles one request in one attempt at a game."""

    site: Site
    game: GameType
    attempt: Attempt
    fields: Mapping[str, str]
    """The page's form, as the player has filled it in."""
    budget: Budget

    @property
    def progress(self) -> ProgressType:
        return cast("ProgressType", self.attempt.progress)

    def save(self) -> PartialReply:
        """The move that saves the sheet, in case the hand-in is late. It changes nothing shown."""
        self.save_sheet()
        return {}

    @abstractmethod
    def moves(self) -> Mapping[str, Move]:
        """The moves that the player may make now, apart from handing in.

        While a sheet is being filled in, they include "save".
        """

    @abstractmethod
    def save_sheet(self) -> None:
        """Put what is written in the form into the progress."""

    @abstractmethod
    def keep_erased(self, name: str, text: str) -> None:
        """Note what a field of the form held before it was changed, in case time runs out."""

    @abstractmethod
    def close_sheet(self, is_cut_short: bool) -> None:
        """Make the saved sheet final. If the clock cut it short, keep the best that was complete.

        Whatever shows or sends the sheet afterwards sees only what counts.
        """

    @abstractmethod
    def view(self) -> View:
        """What the page shows during play."""

    @abstractmethod
    def result(self) -> View:
        """What the page shows after handing in, or after the closing date.

        Once there is a deal, its value `marks` is the sheet's grade and the most that it could be.
        """


AnyController = Controller[AnyGame, Progress]


def controller_for(
    site: Site, attempt: Attempt, fields: Mapping[str, str], budget: Budget
) -> AnyController:
    game = attempt.activity.game
    controller: type[AnyController] = Controller.class_for(game)
    return controller(site, game, attempt, fields, budget)


def require(condition: object) -> None:
    """Refuse the move as out of turn, unless the condition holds."""
    if not condition:
        raise PageError(409, "error.out_of_turn.title", "error.out_of_turn")
