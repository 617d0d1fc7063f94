"""What a teacher asks to have printed."""

from typing import Annotated, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from numdeck_service.classroom.activity import SeededActivity
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import FormChoice, between

MAX_PUPILS = 60
USUAL_PUPILS = 30


class Layout(FormChoice):
    """The two layouts of a sheet for the numbers game."""

    PRACTICE = "practice"
    COMPETITION = "competition"


class Fill(FormChoice):
    """Which cards are printed: none, one deal for all, or a deal for each pupil."""

    BLANK = "blank"
    DEAL = "deal"
    CLASS = "class"


class ClassCalculator(FormChoice):
    """The calculator that a class uses for poker, under the game's names for them."""

    FOUR_FUNCTION = "four-function"
    SCIENTIFIC = "scientific"
    SCIENTIFIC_ROUNDED = "scientific-rounded"


class PrintOrder(SeededActivity):
    """What is to be printed."""

    fill: Annotated[Fill, Field(validate_default=True)] = Fill.BLANK
    pupils: Annotated[int, between(1, MAX_PUPILS)] = USUAL_PUPILS
    form: Layout = Layout.PRACTICE
    calculator: ClassCalculator | None = None
    """If absent, the variant's own."""

    @property
    def sheet_count(self) -> int:
        return self.pupils if self.fill is Fill.CLASS else 1

    @property
    def needs_seed(self) -> bool:
        """Whether anything on the sheets is dealt."""
        return self.fill is not Fill.BLANK and not self.activity.is_whole_puzzle

    @property
    def lacks_multiplier(self) -> bool:
        return self.activity.offer.multiplies and not self.activity.multiplier

    @field_validator("fill")
    @classmethod
    def _shows_own_puzzle(cls, fill: Fill, info: ValidationInfo) -> Fill:
        """The form starts at blank sheets, which nobody means who has typed in a puzzle."""
        activity = info.data.get("activity")
        has_own = activity and activity.has_own_puzzle
        return Fill.DEAL if has_own and fill is Fill.BLANK else fill

    @model_validator(mode="after")
    def _can_differ(self) -> Self:
        if self.fill is Fill.CLASS and self.activity.is_whole_puzzle:
            raise PageError(400, "error.one_puzzle.title", "error.one_puzzle")
        return self
