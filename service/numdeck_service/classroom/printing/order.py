"""What a teacher asks to have printed, and how much of it goes on a sheet."""

from functools import cached_property
from hashlib import sha256
from typing import Annotated, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from numdeck_service.classroom.activity import SeededActivity, multiplies
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import FormChoice, between
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.numbers_game.options import NumbersOptions, TargetSource
from numdeck_service.numbers_game.targets import CARDS_IN_SET, TARGETS_IN_SET
from numdeck_service.poker import PokerGame
from numdeck_service.variants import AnyGame

MAX_PUPILS = 60
USUAL_PUPILS = 30
_PRACTICE_FRAMES = 4
_TARGETS_IN_A_PRACTICE_FRAME = 6
_LINES_ON_A_PAGE = 20
_LINES_OF_A_FRAMES_HEAD = 2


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

    @cached_property
    def game(self) -> AnyGame:
        """The activity's game, on the chosen calculator."""
        game = self.activity.game
        is_chosen = self.calculator and isinstance(game, PokerGame)
        return game.with_options(calculator=self.calculator) if is_chosen else game

    @property
    def sheet_count(self) -> int:
        return self.pupils if self.fill is Fill.CLASS else 1

    @property
    def needs_seed(self) -> bool:
        """Whether anything on the sheets is dealt."""
        return self.fill is not Fill.BLANK and not self.activity.is_whole_puzzle

    @property
    def set_mark(self) -> str:
        """A code that pairs sheets with their key, and does not tell a pupil the seed."""
        activity = self.activity
        made_from = [self.seed, activity.game.name, activity.level, activity.multiplier]
        made_from += [self.form, self.fill]
        if activity.has_own_puzzle:
            made_from += [str(activity.numbers), str(activity.targets)]
        if self.game.options != activity.game.options:
            made_from += [self.calculator]
        return sha256("\n".join(map(str, made_from)).encode()).hexdigest()[:4].upper()

    @property
    def lacks_multiplier(self) -> bool:
        return multiplies(self.activity.game) and not self.activity.multiplier

    @property
    def hand_size(self) -> int:
        return len(self.activity.numbers) or self._options.hand_size

    @property
    def targets_in_frame(self) -> int:
        """A teacher's own puzzle keeps all of its targets. Practice takes the first few dealt."""
        targets = len(self.activity.targets) or self._options.targets_in_round
        is_cut = self.is_in_quarters and not self.activity.targets
        return min(targets, _TARGETS_IN_A_PRACTICE_FRAME) if is_cut else targets

    @property
    def is_in_quarters(self) -> bool:
        """Whether a sheet has four small frames, and not frames as wide as the page."""
        activity = self.activity
        fits = len(activity.targets) <= _TARGETS_IN_A_PRACTICE_FRAME
        return self.form is Layout.PRACTICE and fits and not activity.is_whole_puzzle

    @property
    def frames(self) -> int:
        """The frames on one sheet."""
        if self.activity.is_whole_puzzle:
            return 1
        if self.is_in_quarters:
            return _PRACTICE_FRAMES
        return max(1, _LINES_ON_A_PAGE // (self.targets_in_frame + _LINES_OF_A_FRAMES_HEAD))

    @property
    def target_card_places(self) -> list[int]:
        """The cards in each set that a blank frame's targets are read from."""
        if self.fill is not Fill.BLANK or self._options.target_source is not TargetSource.CARDS:
            return []
        return [CARDS_IN_SET] * (self.targets_in_frame // TARGETS_IN_SET)

    @property
    def _options(self) -> NumbersOptions:
        assert isinstance(self.activity.game, NumbersGame)
        return self.activity.game.options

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
