"""Names and working as the pages show them."""

import re

from markupsafe import Markup

from numdeck_service import messages
from numdeck_service.variants import AnyGame

# A fraction's bar and a negative number's sign are parts of their numbers.
_AFTER_A_SIGN = re.compile(r"(?<=[\d)\]][-+*:=xX−×·÷])")


def variant(game: AnyGame) -> str:
    """A variant's name as a heading."""
    return title("variant", game.name)


def about(game: AnyGame) -> str:
    """A variant's description. A school's own stays as it was written."""
    message_id = f"variant.{game.name}.about".replace("-", "_")
    with messages.in_language(messages.ENGLISH):
        is_ours = message_id in messages.language().message_ids
        is_ours = is_ours and messages.word(message_id) == game.description
    return messages.word(message_id) if is_ours else game.description


def working(text: str) -> Markup:
    """Working that may break after each sign. With no spaces, it would break inside a number."""
    return Markup("<wbr>").join(_AFTER_A_SIGN.split(text))


def title(kind: str, name: str) -> str:
    """The catalogue has the presets' names. Any other is made readable: "year-4" is "Year 4"."""
    name = name.replace("-", "_")
    if (message_id := f"{kind}.{name}") in messages.language().message_ids:
        return messages.word(message_id)
    return capitalised(name.replace("_", " "))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
