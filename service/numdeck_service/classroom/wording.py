"""Names, lists and working as the pages show them."""

import re
from collections.abc import Iterable
from itertools import groupby

from markupsafe import Markup

from numdeck_service import messages
from numdeck_service.variants import AnyGame

_SHORTEST_RANGE = 5
_MOST_LISTED = 8
_SEAT_IDS = ("poker.seat.you", "poker.seat.owl", "poker.seat.fox")
# A fraction's bar and a negative number's sign are parts of their numbers.
_AFTER_A_SIGN = re.compile(r"(?<=[\d)\]][-+*:=xX−×·÷])")
_SHORT_NUMBER = re.compile(r"(?<![\d.,/])(\d[\d.,/]{0,9})(?![\d.,/])")


def variant(game: AnyGame) -> str:
    """A variant's name as a heading."""
    return _title("variant", game.name)


def about(game: AnyGame) -> str:
    """A variant's description. A school's own stays as it was written."""
    message_id = f"variant.{game.name}.about".replace("-", "_")
    with messages.in_language(messages.ENGLISH):
        is_ours = message_id in messages.language().message_ids
        is_ours = is_ours and messages.word(message_id) == game.description
    return messages.word(message_id) if is_ours else game.description


def pile_name(name: str) -> str:
    return _title("pile", name)


def combination(value: str) -> str:
    return _capitalised(messages.combination_name(value))


def seat(index: int) -> str:
    """The name of whoever sits in a seat at poker."""
    return messages.word(_SEAT_IDS[index])


def seats(indexes: Iterable[int]) -> str:
    return messages.listed(map(seat, indexes))


def pile(cards: Iterable[int]) -> str:
    """A pile's different cards, in a few words: "1 to 10, 25, 50", "2, 3, 5, 7, 11, 13"."""
    values = sorted(set(cards))
    runs: list[list[int]] = []
    for _, members in groupby(enumerate(values), lambda each: each[1] - each[0]):
        run = [value for _, value in members]
        runs += [run] if len(run) >= _SHORTEST_RANGE else [[value] for value in run]
    parts = [
        messages.word("numbers.pile.range", first=run[0], last=run[-1]) if run[1:] else run[0]
        for run in runs[:_MOST_LISTED]
    ]
    listed = ", ".join(map(str, parts))
    rest = sum(map(len, runs[_MOST_LISTED:]))
    return messages.word("numbers.pile.more", cards=listed, count=rest) if rest else listed


def working(text: str) -> Markup:
    """Working that may break after each sign. With no spaces, it would break inside a number."""
    return Markup("<wbr>").join(_AFTER_A_SIGN.split(text))


def cell(text: str) -> Markup:
    """Working for a narrow column, which widens for any number that a calculator could show."""
    unbroken = Markup('<span class="unbroken">{}</span>')
    return Markup().join(
        unbroken.format(piece) if at % 2 else Markup("{}<wbr>").format(piece)
        for at, piece in enumerate(_SHORT_NUMBER.split(text))
    )


def _title(kind: str, name: str) -> str:
    """The catalogue has the presets' names. Any other is made readable: "year-4" is "Year 4"."""
    name = name.replace("-", "_")
    if (message_id := f"{kind}.{name}") in messages.language().message_ids:
        return messages.word(message_id)
    return _capitalised(name.replace("_", " "))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
