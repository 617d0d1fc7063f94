"""How far a player has got in the numbers game."""

from typing import Annotated

from pydantic import Field

from numdeck_service.classroom.activity import Entry
from numdeck_service.classroom.games.numbers.dealing import NumbersRound, PileName
from numdeck_service.classroom.limits import BoundedInt, at_most
from numdeck_service.classroom.play.attempt import Progress
from numdeck_service.numbers_game.answers.problems import MAX_CHARACTERS
from numdeck_service.numbers_game.limits import MAX_PILES, MAX_ROUND, MAX_TARGETS
from numdeck_service.options import MAX_POINTS

KEPT_OF_AN_ANSWER = MAX_CHARACTERS + 1
"""One past the longest answer, so that a longer one is still marked as too long."""

_Answer = Annotated[str, Field(max_length=KEPT_OF_AN_ANSWER)]


class NumbersProgress(Progress):
    is_dealt_on_the_board = True

    last_round: NumbersRound | None = None
    keep_numbers: bool = False
    entry: Entry | None = None
    """As the player has chosen, if they have."""
    split: Annotated[dict[PileName, BoundedInt], at_most(MAX_PILES)] | None = None
    turned: NumbersRound | None = None
    answers: Annotated[list[_Answer], at_most(MAX_TARGETS)] = Field(default_factory=list)
    """As they last arrived in time. Once they are handed in, as they count."""
    erased: Annotated[dict[BoundedInt, _Answer], at_most(MAX_TARGETS)] = Field(default_factory=dict)
    """By the index of its target, the best answer that scored and was then written over."""
    earlier_points: Annotated[int, Field(ge=0, le=MAX_ROUND * MAX_TARGETS * MAX_POINTS)] = 0
    earlier_replayed: bool = False
    """Whether any of those points are from a replay."""
