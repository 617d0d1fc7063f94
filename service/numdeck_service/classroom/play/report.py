"""The base of what each game says of a class's sheets, in the teacher's report."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from numdeck_service.budget import Budget
from numdeck_service.classroom.adapters import GamePart, GameType
from numdeck_service.classroom.play.controller import Controller

MOST_LISTED = 5


class Report(ABC, GamePart[GameType]):
    @abstractmethod
    def summarise(self, sheets: Sequence[Controller[Any, Any]], budget: Budget) -> object:
        """The `summary` for the game's report.html. Each sheet has been handed in."""
