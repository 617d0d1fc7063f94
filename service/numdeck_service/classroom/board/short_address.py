"""A play link that is short enough to type from a projector.

    /j/bb2-9f3a1b2c-qm

It has a letter for each choice, then the round, the deal's name and two check letters. Addresses
are kept in lesson plans: every later release must open them. So a list here only grows at its end,
and a new choice takes a new last place, whose first value is the default.
"""

import re
from collections.abc import Callable, Mapping
from urllib.parse import unquote

from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.play.open import link_query

FOLDER = "j"
MAX_NAME = 24

_LETTERS = "abcdefghjkmnpqrstuvwxyz"  # i, l and o look like digits
_MINUTES = (1, 2, 3, 4, 5, 10, 15, 20, 25, 30, 45, 60)
_CAPITALS: dict[str, Callable[[str], str]] = {
    "": str.lower,
    "first letter": lambda name: re.sub("[a-z]", lambda first: first[0].upper(), name, count=1),
    "each word": str.title,
    "all": str.upper,
}
_PLACES = {
    "variant": (
        "ordinals",
        "countdown",
        "twenty-four",
        "krypto",
        "add-and-take",
        "calculator-poker",
        "poker-decimals",
        "poker-fractions",
        "poker-neighbor",
        "poker-third-round-sum",
        "poker-multiples",
    ),
    "mode": ("", "competition"),
    "level": ("", "1-star", "2-star", "3-star", "4-star", "5-star", "easy", "medium", "hard"),
    "time_limit": ("", "30", "45", "90", *(str(60 * minutes) for minutes in _MINUTES)),
    "lang": ("", "en", "de", "es", "fr"),
    "capitals": tuple(_CAPITALS),
    "entry": ("", "tap", "type"),
}
"""The values of each letter in turn. A blank leaves the field out of the link."""

# The name holds no hyphen, so no part of an address is a whole one.
_CODE = re.compile(rf"(([{_LETTERS}]+)([0-9]{{1,3}})-([a-z0-9+.]{{1,{MAX_NAME}}}))-([a-z]{{2}})")
_SIMPLE_NAME = re.compile(rf"[a-zA-Z0-9 -]{{1,{MAX_NAME}}}")
_IN_A_NAME, _IN_A_CODE = " -", "+."
_IN_AN_ADDRESS = re.compile(rf"(?:^|/){FOLDER}/([^/]*)/?$", re.IGNORECASE)
_PRIME = 523  # the largest that two letters can count to


def write(fields: Mapping[str, str], seed: str, round_number: int) -> str | None:
    """The code for a link's choices, or None if any of them is unusual."""
    capitals = [kind for kind, spell in _CAPITALS.items() if spell(seed.lower()) == seed]
    if not (capitals and _SIMPLE_NAME.fullmatch(seed)):
        return None
    chosen = dict.fromkeys(_PLACES, "") | dict(fields) | {"capitals": capitals[0]}
    if any(value not in _PLACES.get(field, ()) for field, value in chosen.items()):
        return None
    variant, *others = (_LETTERS[_PLACES[field].index(value)] for field, value in chosen.items())
    letters = variant + "".join(others).rstrip(_LETTERS[0])
    name = seed.lower().translate(str.maketrans(_IN_A_NAME, _IN_A_CODE))
    body = f"{letters}{round_number}-{name}"
    return f"{body}-{_check_letters(body)}"


def read(code: str) -> str:
    """The query of the play link that a code stands for. Raises PageError."""
    found = _CODE.fullmatch(code.lower().strip(" /").replace(" ", "+"))
    if not found or _check_letters(found[1]) != found[5]:
        raise PageError(400, "error.mistyped.title", "error.mistyped")
    _, letters, round_number, name, _ = found.groups()
    try:
        places = zip(_PLACES.items(), letters.ljust(len(_PLACES), _LETTERS[0]), strict=True)
        fields = {field: values[_LETTERS.index(letter)] for (field, values), letter in places}
    except (IndexError, ValueError):
        raise PageError(400, "error.later_link.title", "error.later_link") from None
    seed = _CAPITALS[fields.pop("capitals")](name.translate(str.maketrans(_IN_A_CODE, _IN_A_NAME)))
    chosen = {field: value for field, value in fields.items() if value}
    return link_query(chosen | {"round": round_number}, seed)


def code_in(address: str) -> str | None:
    """The code in a short address, or None if the address is of another kind."""
    path, _, query = address.partition("?")
    found = _IN_AN_ADDRESS.search(path)
    is_long = "variant=" in query  # a proxy's prefix may end in this folder's name
    return unquote(found[1]) if found and not is_long else None


def _check_letters(body: str) -> str:
    """A remainder by a prime: it changes if one character does, or if two neighbours swap."""
    remainder = 0
    for character in body:
        remainder = (remainder * 128 + ord(character)) % _PRIME
    return "".join(_LETTERS[digit] for digit in divmod(remainder, len(_LETTERS)))
