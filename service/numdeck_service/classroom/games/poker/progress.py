"""How far a player has got in Calculator Poker."""

from typing import Annotated

from pydantic import AfterValidator, Field, field_validator

from numdeck_service.classroom.forms import Form, not_allowed
from numdeck_service.classroom.limits import BoundedInt, at_most
from numdeck_service.classroom.play.attempt import Progress
from numdeck_service.poker import Combination

_KEPT_OF_A_COLUMN = 40
_MOST_ROUNDS = 10
_MOST_CARDS = 6

_Column = Annotated[str, AfterValidator(lambda text: text[:_KEPT_OF_A_COLUMN])]
_Order = Annotated[list[Annotated[int, Field(ge=0, lt=_MOST_CARDS)]], at_most(_MOST_CARDS)]


class SheetRow(Form):
    """A row of the recording sheet, as written."""

    unstripped = frozenset({"number", "root", "combination", "points"})

    number: _Column = ""
    root: _Column = ""
    combination: _Column = ""
    points: _Column = ""

    @field_validator("combination")
    @classmethod
    def _is_on_the_chart(cls, combination: str) -> str:
        if combination not in ("", *Combination):
            raise not_allowed()
        return combination


class PokerProgress(Progress):
    multiplier: BoundedInt | None = None
    orders: Annotated[list[_Order], at_most(_MOST_ROUNDS)] = Field(default_factory=list)
    """For each hand turned over: where each card lay when it was dealt."""
    rows: Annotated[list[SheetRow], at_most(_MOST_ROUNDS)] = Field(default_factory=list)
    open_row: SheetRow | None = None
    """The row that is being filled in, as it last arrived in time."""
    erased: SheetRow = SheetRow()
    """What each of its columns held before it was last written over."""
