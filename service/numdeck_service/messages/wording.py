"""Turning a message's ID and arguments into text."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any, Literal, TypeAlias

from babel.dates import format_date, format_time
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent, get_decimal_symbol
from babel.units import format_unit
from immutabledict import immutabledict

from numdeck_service.messages.languages import ENGLISH, TAGS, language, load

Arguments: TypeAlias = Mapping[str, str]
"""A message's arguments by name, as text that belongs to no language."""

NO_ARGUMENTS: Arguments = immutabledict()

_LONGEST_SENT = 60
# A slash straight after a digit is a fraction's, and stays.
_ASCII_NOTATION = re.compile(r"[-*]|(?<!\d)/|(?<=\d)\.(?=\d)")

_format_unit = lru_cache(format_unit)  # slow, and the chooser shows a dozen durations


def arguments(**values: object) -> Arguments:
    """Frozen arguments for a result to carry."""
    return immutabledict({name: str(value) for name, value in values.items()})


def word(message_id: str, /, **values: Any) -> str:
    """The text of a message. An argument named `count` picks the plural form."""
    translations = language().translations
    if "count" in values:
        text = translations.ngettext(message_id, message_id, int(values["count"]))
    else:
        text = translations.gettext(message_id)
    for name in _FORMATS.keys() & values:
        values[name] = _FORMATS[name](str(values[name]))
    return text % values


def combination_name(combination: str) -> str:
    """A poker combination as it stands in a sentence: COMBINATION_RUN is "run of five"."""
    return word(f"combination.{combination.removeprefix('COMBINATION_').lower()}")


def listed(items: Iterable[object], style: Literal["standard", "or"] = "standard") -> str:
    """Items as a list in a sentence: "75, 10 and 7", or "75, 10 or 7"."""
    return format_list([str(item) for item in items], style, language().locale)


def duration(seconds: int) -> str:
    """A time in minutes if they are whole, or else in seconds: "30 minutes", "90 seconds"."""
    amount, unit = (seconds, "second") if seconds % 60 else (seconds // 60, "minute")
    return _format_unit(amount, f"duration-{unit}", locale=language().locale)


def percent(amount: float) -> str:
    """A percentage, to the nearest whole one: "63%", or "63 %"."""
    return format_percent(amount / 100, locale=language().locale)


def date(when: datetime) -> str:
    """A moment in UTC: "28 Jun 2030, 14:30 UTC"."""
    when, locale = when.astimezone(UTC), language().locale
    day, time = format_date(when, locale=locale), format_time(when, "short", locale=locale)
    return word("date.utc", day=day, time=time)


def school_notation(text: str) -> str:
    """ASCII arithmetic with the language's signs and decimal mark: "4.8 * 5" may be "4,8 · 5"."""
    signs = _school_signs(language().tag)
    return _ASCII_NOTATION.sub(lambda found: signs[found[0]], text)


def decimal_mark() -> str:
    return _school_signs(language().tag)["."]


def language_names() -> dict[str, str]:
    """What each language calls itself, by tag."""
    return {tag: load(tag).translations.gettext("language.name") for tag in TAGS}


def for_scripts() -> dict[str, str]:
    """The messages that the pages' scripts word for themselves, by ID."""
    _, _, translations, _ = language()
    return {each: translations.gettext(each) for each in _script_ids()}


def times(count: int) -> str:
    """How often: "once", "twice", "3 times"."""
    # Plural rules have no form for two, so these are three messages.
    return word({1: "times.once", 2: "times.twice"}.get(count, "times.many"), number=count)


@cache
def _school_signs(tag: str) -> dict[str, str]:
    _, locale, translations, _ = load(tag)
    times, divided_by = translations.gettext("sign.times"), translations.gettext("sign.divided_by")
    return {"-": "−", "*": times, "/": divided_by, ".": get_decimal_symbol(locale)}


@cache
def _script_ids() -> list[str]:
    return sorted(each for each in load(ENGLISH).message_ids if each.startswith("script."))


_FORMATS: dict[str, Callable[[str], str]] = {
    "choices": lambda choices: listed(choices.split(","), "or"),
    "combination": combination_name,
    "limit": lambda limit: format_decimal(limit, locale=language().locale),
    "numbers": lambda numbers: listed(school_notation(numbers).split()),
    "pressed": lambda count: times(int(count)),
    "presses": lambda count: times(int(count)),
    "sent": lambda text: text[:_LONGEST_SENT],
    "signs": lambda signs: listed(school_notation(signs).split()),
    **dict.fromkeys(["display", "expression", "step", "steps"], school_notation),
    **dict.fromkeys(["left", "number", "previous", "result", "right", "stated"], school_notation),
}
"""The arguments that are not shown as they stand, by name."""
