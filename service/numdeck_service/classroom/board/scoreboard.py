"""What the scoreboard has marked. The browser keeps the teams and their entries.

Each request holds one deal: a round that the board dealt, or else a whole game.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from numdeck_service.budget import Budget
from numdeck_service.classroom.activity import Activity
from numdeck_service.classroom.adapters import GamePart, GameType
from numdeck_service.classroom.limits import at_most

MAX_TEAMS = 16
MAX_NAME = 30
MAX_TEXT = 200
MAX_POINTS = 99_999
_MOST_ANSWERS = 1_000
_MOST_ROUNDS = 10
_MOST_FIELDS = 4

_Text = Annotated[str, Field(max_length=MAX_TEXT)]
_Question = Annotated[int, Field(ge=0, lt=_MOST_ANSWERS)]


class RoundEntry(BaseModel):
    """What the teacher entered for one team in one round."""

    answers: Annotated[dict[_Question, _Text], at_most(_MOST_ANSWERS)] = {}
    """By the index of the question, such as a target. Blanks are left out."""
    points: Annotated[int, Field(ge=0, le=MAX_POINTS)] | None = None
    """The teacher's own, which count in place of the answers' points."""


class Team(BaseModel):
    """A team's entries. Its name never leaves the browser."""

    fields: Annotated[dict[_Text, _Text], at_most(_MOST_FIELDS)] = {}
    """What the game asks of each team once, such as a multiplier."""
    rounds: Annotated[list[RoundEntry], at_most(_MOST_ROUNDS)] = []

    def entry(self, index: int) -> RoundEntry:
        return self.rounds[index] if index < len(self.rounds) else RoundEntry()


class DealEntries(BaseModel):
    """Every team's entries for one deal."""

    progress: str = ""
    """The deal's own, if the board dealt it."""
    teams: Annotated[list[Team], at_most(MAX_TEAMS)]


class RoundScore(NamedTuple):
    """One team's round, marked."""

    points: int | None
    """None if there is nothing to mark, or if a note says why it cannot be scored."""
    notes: Mapping[int, Mapping[str, object]]
    """For each question that gets a note, the values for the game's `scoreboard_note.html`."""


class Scorer(GamePart[GameType], ABC):
    """A game on the scoreboard.

    A deal's HTML has a `<template class="questions">` for each of its rounds. In that, each
    `data-question` is the label of something that a team may answer.
    """

    @property
    def rounds_in_deal(self) -> int:
        return 1

    @property
    def teams_interact(self) -> bool:
        """Whether one team's entry can change another's points."""
        return False

    @abstractmethod
    def mark(
        self, activity: Activity, entries: DealEntries, budget: Budget
    ) -> list[list[RoundScore]]:
        """Each team's score in each round of the deal. A faulty answer is a note, not an error."""
