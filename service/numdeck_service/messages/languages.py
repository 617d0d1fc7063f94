"""The languages, and which of them is in use.

Each is one gettext catalogue in this folder, named by its BCP 47 tag. It is compiled in memory at
first use, so there is no build step.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel import Locale
from babel.messages import Catalog, mofile, pofile
from babel.support import Translations

ENGLISH = "en"
_FOLDER = Path(__file__).parent
TAGS = tuple(sorted(file.stem for file in _FOLDER.glob("*.po")))

_in_use = ContextVar("language", default=ENGLISH)


class Language(NamedTuple):
    """A catalogue, ready for use."""

    tag: str
    locale: Locale
    """Says how lists, numbers and dates are written."""
    translations: Translations
    message_ids: frozenset[str]


def read_catalogue(tag: str) -> Catalog:
    with (_FOLDER / f"{tag}.po").open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


@cache
def load(tag: str) -> Language:
    catalogue, compiled = read_catalogue(tag), BytesIO()
    mofile.write_mo(compiled, catalogue)
    compiled.seek(0)
    ids = frozenset(each.id for each in catalogue if isinstance(each.id, str))
    return Language(tag, Locale.parse(catalogue.locale), Translations(compiled), ids)


def language() -> Language:
    """The language in use."""
    return load(_in_use.get())


def first_known(*tags: str) -> str | None:
    """The nearest catalogue to the first tag whose language has one, as "de" is to "de-AT"."""
    for tag in tags:
        wanted = _subtags(tag)
        if found := [known for known in TAGS if _subtags(known)[0] == wanted[0]]:
            return max(found, key=lambda known: (_subtags(known) == wanted[:2], -len(known)))
    return None


def _subtags(tag: str) -> list[str]:
    return tag.strip().lower().replace("_", "-").split("-", 2)


@contextmanager
def in_language(*tags: str) -> Iterator[None]:
    """Within this block, word messages in the first of these languages that is known.

    Each is a BCP 47 tag, such as "de" or "fr-CA". If none is known, messages are in English.
    """
    earlier = _in_use.set(first_known(*tags) or ENGLISH)
    try:
        yield
    finally:
        _in_use.reset(earlier)
