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

from babel import Locale, negotiate_locale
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
    """The catalogue for the first tag that has one. "de-AT" and "de_DE" are both "de"."""
    wanted = [tag.strip().replace("_", "-").lower() for tag in tags if tag]
    found = negotiate_locale(wanted, TAGS, sep="-", aliases={}) if wanted else None
    return found and next(tag for tag in TAGS if tag.lower() == found)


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
