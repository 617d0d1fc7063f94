"""The gettext catalogue. It is compiled in memory at first use, so there is no build step."""

from functools import cache
from importlib.resources import files
from io import BytesIO

from babel import Locale
from babel.messages import Catalog, mofile, pofile
from babel.support import Translations


@cache
def catalogue() -> Catalog:
    """Every message's text, by ID."""
    with (files(__package__) / "en.po").open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


@cache
def translations() -> Translations:
    """The catalogue as gettext and Jinja take it."""
    compiled = BytesIO()
    mofile.write_mo(compiled, catalogue())
    compiled.seek(0)
    return Translations(compiled)


@cache
def locale() -> Locale:
    """The catalogue's locale, which says how lists, numbers and dates are written."""
    return Locale.parse(catalogue().locale)
