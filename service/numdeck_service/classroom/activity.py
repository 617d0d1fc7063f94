"""What a teacher chooses, and how that is written in a form, a link or an LMS.

The macros of `activity_fields.html` draw the form, and `Activity.from_fields(fields, games)` reads
it. `to_fields` gives the same choices as plain strings. Links and courses keep those for years,
and keys are hashed from them, so their names, order and meanings never change.
"""

import secrets
from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import Field, PlainValidator, ValidationInfo, field_validator, model_validator

from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import Form, FormChoice, between, not_allowed, whole_numbers
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.numbers_game.limits import (
    MAX_FRACTION_NUMBERS,
    MAX_NUMBER,
    MAX_NUMBERS,
    MAX_SECONDS,
    MAX_STARS,
    MAX_TARGET,
    can_solve,
)
from numdeck_service.poker import PokerGame
from numdeck_service.poker.options import MAX_MULTIPLIER
from numdeck_service.variants import AnyGame, Catalogue

MAX_SEED = 100
MAX_OWN_TARGETS = 30
STAR_LEVELS = {f"{stars}-star": stars for stars in range(1, MAX_STARS + 1)}

Multiplier = Annotated[int | None, between(1, MAX_MULTIPLIER)]


class Mode(FormChoice):
    PRACTICE = "practice"
    """Hints, and no clock unless a time limit is chosen."""
    COMPETITION = "competition"
    """No hints, and the variant's own clock unless a time limit is chosen."""


class ShowSolutions(FormChoice):
    """When the model solutions show."""

    AFTER_HAND_IN = "after-hand-in"
    AFTER_CLOSING = "after-closing"
    NEVER = "never"


class SplitChooser(FormChoice):
    """Who calls the split in the numbers game."""

    PLAYER = "player"
    DEALER = "dealer"


def levels(game: AnyGame) -> list[str]:
    """The difficulties that a game offers, as a link spells them: "1-star" and so on, "easy"."""
    if not isinstance(game, NumbersGame):
        return []
    named = [each.level.name.lower() for each in game.options.difficulties if each.level]
    return [*STAR_LEVELS, *named]


def has_split(game: AnyGame) -> bool:
    """Whether there is more than one way to draw a hand from the piles."""
    choices = game.draw_choices() if isinstance(game, NumbersGame) else {}
    return any(len(counts) > 1 for counts in choices.values())


def usual_time_limit(game: AnyGame) -> int:
    """The whole seconds on a variant's clock in competition, or 0 if it has none."""
    if not isinstance(game, NumbersGame):
        return 0
    options = game.options
    if options.duration:
        return int(options.duration.total_seconds())
    # At a table, a game that uses every card is a race, and a pupil alone races the clock:
    # a minute for four cards, and another for each further one.
    is_race = options.use_all and options.targets_in_round == 1
    return 60 * max(1, options.hand_size - 3) if is_race else 0


def multiplies(game: AnyGame) -> bool:
    return isinstance(game, PokerGame) and game.options.multiples


def new_seed() -> str:
    return secrets.token_hex(4)


def _find_game(variant: str, info: ValidationInfo) -> AnyGame:
    assert isinstance(info.context, Catalogue)
    try:
        return info.context.find(variant)
    except InvalidError:
        raise not_allowed(choices=",".join(game.name for game in info.context)) from None


class Activity(Form):
    """A game and how it is to be played. Its context is the catalogue of games."""

    game: Annotated[AnyGame, PlainValidator(_find_game), Field(alias="variant")]
    level: str = ""
    """One of the game's `levels`, or blank for any deal."""
    mode: Mode = Mode.PRACTICE
    time_limit: Annotated[int | None, between(1, MAX_SECONDS)] = None
    """Seconds from turning the cards over."""
    solutions: ShowSolutions = ShowSolutions.AFTER_HAND_IN
    closes_at: datetime | None = None
    caller: SplitChooser = SplitChooser.DEALER
    multiplier: Multiplier = None
    """For poker variants that multiply. If absent, each player chooses."""
    numbers: Annotated[tuple[int, ...], whole_numbers(MAX_NUMBERS, 0, MAX_NUMBER)] = ()
    """The teacher's own hand, which need not be in the variant's piles. If absent, it is dealt."""
    targets: Annotated[tuple[int, ...], whole_numbers(MAX_OWN_TARGETS, 1, MAX_TARGET)] = ()
    """The teacher's own targets. If absent, they are the variant's or are dealt."""

    @property
    def seconds_allowed(self) -> int | None:
        """The chosen time limit, or else the variant's own in competition."""
        usual = usual_time_limit(self.game) if self.mode is Mode.COMPETITION else 0
        return self.time_limit or usual or None

    @property
    def has_own_puzzle(self) -> bool:
        """Whether the teacher gave numbers, targets or both."""
        return bool(self.numbers or self.targets)

    @property
    def is_whole_puzzle(self) -> bool:
        """Whether the teacher's numbers and targets leave nothing to deal in the first round."""
        has_fixed_targets = isinstance(self.game, NumbersGame) and self.game.options.fixed_targets
        return bool(self.numbers and (self.targets or has_fixed_targets))

    @property
    def is_half_puzzle(self) -> bool:
        """Whether the teacher gave the numbers or the targets, and the others are dealt."""
        return self.has_own_puzzle and not self.is_whole_puzzle

    @property
    def players_call(self) -> bool:
        """Whether the cards depend on a split that each player calls."""
        return self.caller is SplitChooser.PLAYER and not self.numbers and has_split(self.game)

    def to_fields(self) -> dict[str, str]:
        closes_at = self.closes_at and self.closes_at.isoformat()
        fields = {"variant": self.game.name, **dict(self), "game": None, "closes_at": closes_at}
        fields |= {name: " ".join(map(str, fields[name])) for name in ("numbers", "targets")}
        return {name: str(value) for name, value in fields.items() if value}

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, fields: dict[str, str]) -> dict[str, str]:
        fields = {"variant": "", **fields}
        # A browser's date field has no zone, so the form sends the teacher's beside it.
        if "closes_at" in fields:
            fields["closes_at"] += fields.get("utc_offset", "")
        return fields

    @field_validator("closes_at", mode="plain")
    @classmethod
    def _in_utc(cls, text: str) -> datetime:
        try:
            date = datetime.fromisoformat(text)
            return date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
        except (ValueError, OverflowError):
            raise not_allowed() from None

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        variant, offered = self.game.name, levels(self.game)
        if self.level and not offered:
            raise PageError(400, "form.title", "form.no_level", variant=variant, sent=self.level)
        if self.level and self.level not in offered:
            choices = ",".join(offered)
            raise PageError(
                400,
                "form.title",
                "form.bad_level",
                variant=variant,
                choices=choices,
                sent=self.level,
            )
        if self.multiplier and not multiplies(self.game):
            sent = self.multiplier
            raise PageError(400, "form.title", "form.no_multiplier", variant=variant, sent=sent)
        if self.solutions is ShowSolutions.AFTER_CLOSING and not self.closes_at:
            raise PageError(400, "form.title", "form.no_closing_date")
        return self

    @model_validator(mode="after")
    def _check_own_puzzle(self) -> Self:
        """What can be told without the solver. `dealing.check_puzzle` tells the rest."""
        if not self.has_own_puzzle:
            return self
        game, numbers = self.game, self.numbers
        if not isinstance(game, NumbersGame):
            raise PageError(400, "form.title", "form.own.poker", variant=game.name)
        if len(numbers) == 1:
            raise PageError(400, "form.title", "form.own.one_number", sent=numbers[0])
        if not can_solve(len(numbers), game.options.step_rules):
            raise PageError(
                400,
                "form.title",
                "form.own.fractions",
                variant=game.name,
                most=MAX_FRACTION_NUMBERS,
            )
        if repeated := [target for target in self.targets if self.targets.count(target) > 1]:
            raise PageError(400, "form.title", "form.own.repeated_target", target=repeated[0])
        if self.level and self.is_whole_puzzle:
            raise PageError(400, "form.title", "form.own.level")
        return self


class ActivityForm(Form):
    """A form whose own fields stand beside those of an activity."""

    activity: Activity

    @model_validator(mode="before")
    @classmethod
    def _nest_activity(cls, fields: dict[str, str]) -> dict[str, object]:
        return {**fields, "activity": fields}


class SeededActivity(ActivityForm):
    """An activity, and the seed of its deal if one has been chosen."""

    seed: Annotated[str, Field(max_length=MAX_SEED)] = ""
