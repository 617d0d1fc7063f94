"""The words that are read, which each catalogue lists for its language."""

import unicodedata
from functools import cache

from numdeck_service.messages.languages import TAGS, load


@cache
def spellings(message_id: str) -> frozenset[str]:
    """The words that a message lists, in every language, as `fold` gives them."""
    listed = ",".join(load(tag).translations.gettext(message_id) for tag in TAGS)
    return frozenset(fold(each.strip()) for each in listed.split(","))


def fold(text: str) -> str:
    """Text in lower case and without accents."""
    decomposed = unicodedata.normalize("NFD", text.casefold())
    return "".join(each for each in decomposed if not unicodedata.combining(each))
