"""What the table asks of a game."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from numdeck_service.classroom.play.sitting import Fields, Progress, Sitting, View
from numdeck_service.classroom.site import Site

Aside = Mapping[str, Any]
"""A reply that changes a part of the table, and leaves the rest as it is."""
Move = Callable[[], Awaitable[Aside | None]]
"""Updates the progress. Without an aside, the whole table is drawn afresh."""


class Game(ABC):
    def __init__(self, site: Site, sitting: Sitting, fields: Fields) -> None:
        self.site = site
        self.sitting = sitting
        self.variant = sitting.variant.name
        self.fields = fields

    @property
    def progress(self) -> Progress:
        return self.sitting.progress

    @abstractmethod
    def moves(self) -> Mapping[str, Move]:
        """The moves that the player may make now, apart from handing in."""

    @abstractmethod
    def take_sheet(self) -> None:
        """Put what is written in the form into the progress."""

    @abstractmethod
    async def grade(self) -> tuple[int, int]:
        """The score of the sheet in the progress, and its maximum."""

    @abstractmethod
    async def view(self) -> View:
        """The table during play."""

    @abstractmethod
    async def result(self) -> View:
        """The table after handing in, or after the closing date."""
