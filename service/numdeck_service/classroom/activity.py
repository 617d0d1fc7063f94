"""What a teacher chooses, and how that is written in a form, a link or an LMS.

To let a teacher choose, put these in a page that has `variants=await site.variants()`:

    {% from "activity_fields.html" import activity_fields %}
    <form method="post"> ... {{ activity_fields(variants, root, graded=true) }} ... </form>

and read the posted form with `Activity.from_fields`. `to_fields` gives the same choices as plain
strings, which `from_fields` reads back. Links and courses keep those strings for years, so a
field's name and meaning never change.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Self, TypeVar

from numdeck_service.classroom import wording
from numdeck_service.classroom.site import PageError, Variants
from numdeck_service.numbers_game.limits import MAX_SECONDS
from numdeck_service.poker.options import MAX_MULTIPLIER

_LONGEST_ECHO = 60

Choice = TypeVar("Choice", bound=StrEnum)


class Mode(StrEnum):
    PRACTICE = "practice"
    """Hints, and no clock unless a time limit is chosen."""
    COMPETITION = "competition"
    """No hints, and the variant's own clock unless a time limit is chosen."""


class Solutions(StrEnum):
    """When the model solutions show."""

    AFTER_HAND_IN = "after-hand-in"
    AFTER_CLOSING = "after-closing"
    NEVER = "never"


class Caller(StrEnum):
    """Who calls the split in the numbers game."""

    PLAYER = "player"
    DEALER = "dealer"


@dataclass(frozen=True)
class Activity:
    variant: str
    level: str = ""
    """One of the variant's difficulties ("easy", "medium", "hard"), or any deal."""
    mode: Mode = Mode.PRACTICE
    time_limit: int | None = None
    """Seconds from turning the cards over."""
    solutions: Solutions = Solutions.AFTER_HAND_IN
    closes_at: datetime | None = None
    caller: Caller = Caller.DEALER
    multiplier: int | None = None
    """For poker variants that multiply. If absent, each player chooses."""

    @classmethod
    def from_fields(cls, fields: Mapping[str, object], variants: Variants) -> Self:
        """Read a form, a link's query or custom parameters, or raise a PageError that says why.

        Other keys are passed over, and a blank or missing field takes its default.
        """
        name = text_of(fields, "variant")
        if name not in variants:
            raise bad_choice("The variant", f"one of {', '.join(variants)}", name)
        level, levels = text_of(fields, "level"), wording.levels(variants[name])
        if level and level not in levels:
            raise bad_choice(f"The difficulty of {name}", " or ".join([*levels, "blank"]), level)
        activity = cls(
            name,
            level,
            choice_of(fields, "mode", Mode.PRACTICE),
            whole_number(fields, "time_limit", MAX_SECONDS),
            choice_of(fields, "solutions", Solutions.AFTER_HAND_IN),
            _closing_date(fields),
            choice_of(fields, "caller", Caller.DEALER),
            whole_number(fields, "multiplier", MAX_MULTIPLIER),
        )
        if activity.multiplier and not variants[name].config.poker.multiples:
            raise bad_choice(f"The multiplier of {name}", "blank", str(activity.multiplier))
        if activity.solutions is Solutions.AFTER_CLOSING and not activity.closes_at:
            message = "Solutions are to show after the closing date, so choose a closing date."
            raise PageError(400, "Check your choices", message)
        return activity

    def to_fields(self) -> dict[str, str]:
        closes_at = self.closes_at and self.closes_at.isoformat()
        fields = vars(self) | {"closes_at": closes_at}
        return {name: str(value) for name, value in fields.items() if value}


def text_of(fields: Mapping[str, object], name: str) -> str:
    value = fields.get(name)
    return "" if value is None else str(value).strip()


def whole_number(fields: Mapping[str, object], name: str, most: int, least: int = 1) -> int | None:
    text = text_of(fields, name)
    if not text:
        return None
    if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
        what = f"The {name.replace('_', ' ')}"
        raise bad_choice(what, f"a whole number from {least} to {most:,}", text)
    return int(text)


def bad_choice(what: str, allowed: str, sent: str) -> PageError:
    message = f"{what} must be {allowed}, not “{sent[:_LONGEST_ECHO]}”."
    return PageError(400, "Check your choices", message)


def choice_of(fields: Mapping[str, object], name: str, default: Choice) -> Choice:
    text, choices = text_of(fields, name), type(default)
    try:
        return choices(text or default)
    except ValueError:
        raise bad_choice(f"The {name}", " or ".join(choices), text) from None


def _closing_date(fields: Mapping[str, object]) -> datetime | None:
    """A browser's date field has no zone, so the form sends the teacher's beside it."""
    text = text_of(fields, "closes_at")
    if not text:
        return None
    try:
        date = datetime.fromisoformat(text + text_of(fields, "utc_offset"))
        return date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise bad_choice("The closing date", "like 2030-06-28T15:30+01:00", text) from None
