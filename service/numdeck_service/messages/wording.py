"""Turning a message's ID and arguments into text."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from babel.lists import format_list
from babel.numbers import format_decimal
from immutabledict import immutabledict

from numdeck_service.messages.catalogue import locale, translations

Arguments: TypeAlias = Mapping[str, str]
"""A message's arguments by name, as text that belongs to no language."""

NO_ARGUMENTS: Arguments = immutabledict()


def arguments(**values: object) -> Arguments:
    """Frozen arguments for a result to carry."""
    return immutabledict({name: str(value) for name, value in values.items()})


def word(message_id: str, /, **values: Any) -> str:
    """The text of a message. An argument named `count` picks the plural form."""
    if "count" in values:
        text = translations().ngettext(message_id, message_id, int(values["count"]))
    else:
        text = translations().gettext(message_id)
    for name in _FORMATS.keys() & values:
        values[name] = _FORMATS[name](str(values[name]))
    return text % values


def combination_name(combination: str) -> str:
    """A poker combination as it stands in a sentence: COMBINATION_RUN is "run of five"."""
    return word(f"combination.{combination.removeprefix('COMBINATION_').lower()}")


def listed(items: Iterable[object]) -> str:
    """Items as a list in a sentence: "75, 10 and 7"."""
    return format_list([str(item) for item in items], locale=locale())


def times(count: int) -> str:
    """How often: "once", "twice", "3 times"."""
    # Plural rules have no form for two, so these are three messages.
    return word({1: "times.once", 2: "times.twice"}.get(count, "times.many"), number=count)


_FORMATS: dict[str, Callable[[str], str]] = {
    "combination": combination_name,
    "limit": lambda limit: format_decimal(limit, locale=locale()),
    "numbers": lambda numbers: listed(numbers.split()),
    "pressed": lambda count: times(int(count)),
    "presses": lambda count: times(int(count)),
}
"""The arguments that are not shown as they stand, by name."""
