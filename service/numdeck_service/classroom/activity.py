"""What a teacher chooses, and how that is written in a form, a link or an LMS.

The macros of `activity_fields.html` draw the form, and `Activity.from_fields(fields, games)` reads
it. `to_fields` gives the same choices as plain strings. Links and courses keep those for years,
and keys are hashed from them, so their names, order and meanings never change.
"""

import secrets
from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import Field, PlainValidator, ValidationInfo, field_validator, model_validator

from numdeck_service.budget import Budget
from numdeck_service.classroom.adapters import GamePart, GameType
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import Form, FormChoice, between, not_allowed, whole_numbers
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game.limits import (
    MAX_NUMBER,
    MAX_NUMBERS,
    MAX_SECONDS,
    MAX_STARS,
    MAX_TARGET,
)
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


class Entry(FormChoice):
    """How a player gives an answer in the numbers game."""

    TAP = "tap"
    TYPE = "type"


class Offer(GamePart[GameType]):
    """The choices that a variant offers a teacher. By default there are none."""

    @property
    def levels(self) -> list[str]:
        """The difficulties, as a link spells them: "1-star" and so on, "easy"."""
        return []

    @property
    def has_split(self) -> bool:
        """Whether there is more than one way to draw a hand from the piles."""
        return False

    @property
    def multiplies(self) -> bool:
        return False

    @property
    def can_tap(self) -> bool:
        """Whether answers can be tapped as well as typed."""
        return False

    @property
    def is_for_young_children(self) -> bool:
        """Whether the players may barely read."""
        return False

    @property
    def has_fixed_targets(self) -> bool:
        return False

    @property
    def usual_time_limit(self) -> int:
        """The whole seconds on the clock in competition, or 0 if there is none."""
        return 0

    @property
    def most_answers(self) -> int:
        """The long answers that a sheet may hold."""
        return 0

    def check_own_puzzle(self, activity: "Activity") -> None:
        """Refuse a teacher's numbers or targets for any fault that is quick to see."""
        raise PageError(400, "form.title", "form.own.poker", variant=self.game.name)

    def check_playable(self, activity: "Activity", budget: Budget) -> None:
        """Refuse an activity that pupils could not play. This may be slow, so it is asked once."""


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
    entry: Entry | None = None
    """If absent, each player may change between tapping and typing."""

    @property
    def offer(self) -> Offer[AnyGame]:
        return Offer.of(self.game)

    @property
    def seconds_allowed(self) -> int | None:
        """The chosen time limit, or else the variant's own in competition."""
        usual = self.offer.usual_time_limit if self.mode is Mode.COMPETITION else 0
        return self.time_limit or usual or None

    @property
    def is_for_young_children(self) -> bool:
        return self.offer.is_for_young_children and self.entry is not Entry.TYPE

    @property
    def has_own_puzzle(self) -> bool:
        """Whether the teacher gave numbers, targets or both."""
        return bool(self.numbers or self.targets)

    @property
    def is_whole_puzzle(self) -> bool:
        """Whether the teacher's numbers and targets leave nothing to deal in the first round."""
        return bool(self.numbers and (self.targets or self.offer.has_fixed_targets))

    @property
    def is_half_puzzle(self) -> bool:
        """Whether the teacher gave the numbers or the targets, and the others are dealt."""
        return self.has_own_puzzle and not self.is_whole_puzzle

    @property
    def players_call(self) -> bool:
        """Whether the cards depend on a split that each player calls."""
        return self.caller is SplitChooser.PLAYER and not self.numbers and self.offer.has_split

    def check_playable(self, budget: Budget) -> None:
        self.offer.check_playable(self, budget)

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
        variant, offered = self.game.name, self.offer.levels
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
        if self.multiplier and not self.offer.multiplies:
            sent = self.multiplier
            raise PageError(400, "form.title", "form.no_multiplier", variant=variant, sent=sent)
        if self.entry is Entry.TAP and not self.offer.can_tap:
            raise PageError(400, "form.title", "form.no_tapping", variant=variant)
        if self.solutions is ShowSolutions.AFTER_CLOSING and not self.closes_at:
            raise PageError(400, "form.title", "form.no_closing_date")
        if self.has_own_puzzle:
            self.offer.check_own_puzzle(self)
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
