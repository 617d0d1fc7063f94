"""Seats, combinations and the columns of a sheet, as the pages show them."""

import re
from collections.abc import Iterable

from markupsafe import Markup

from numdeck_service import messages
from numdeck_service.classroom.wording import capitalised

_SEAT_IDS = ("poker.seat.you", "poker.seat.owl", "poker.seat.fox")
_SHORT_NUMBER = re.compile(r"(?<![\d.,/])(\d[\d.,/]{0,9})(?![\d.,/])")


def combination(value: str) -> str:
    return capitalised(messages.combination_name(value))


def seat(index: int) -> str:
    """The name of whoever sits in a seat at poker."""
    return messages.word(_SEAT_IDS[index])


def seats(indexes: Iterable[int]) -> str:
    return messages.listed(map(seat, indexes))


def cell(text: str) -> Markup:
    """Working for a narrow column, which widens for any number that a calculator could show."""
    unbroken = Markup('<span class="unbroken">{}</span>')
    return Markup().join(
        unbroken.format(piece) if at % 2 else Markup("{}<wbr>").format(piece)
        for at, piece in enumerate(_SHORT_NUMBER.split(text))
    )
