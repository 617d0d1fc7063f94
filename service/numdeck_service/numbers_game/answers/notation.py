"""Replacing look-alike characters with ASCII ones, and checking strict notation."""

import re
from collections.abc import Iterator

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.problems import Problem

# One character for one, and never Unicode normalisation, which would turn 10² into 102.
_LOOK_ALIKES = {
    "+": "➕﹢﬩",
    "-": "−–—‐‑‒―➖﹣ー",
    "*": "×·⋅∗∙•✕✖⨯⁎✱✳﹡・",
    "/": "÷∶∕⁄➗",
    "=": "﹦🟰",
    ",": "،٬、",
    ";": "؛",
    ".": "٫。",
    "[": "【",
    "]": "】",
    "\n": "\x85\u2028\u2029",
    # The last four are MathML's invisible operators, which keep numbers apart.
    " ": "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u202f\u205f\u3000\u2061\u2062\u2063\u2064",
}
_FULL_WIDTH = {code + 0xFEE0: chr(code) for code in range(ord("!"), ord("~") + 1)}
_PLAIN = _FULL_WIDTH | {ord(sign): plain for plain, signs in _LOOK_ALIKES.items() for sign in signs}

# Zero-width characters, direction marks, and what turns a sign or digit into an emoji.
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\u20e3\ufe00-\ufe0f\ufeff]"
)

_NOT_STRICT = re.compile(
    r"""
      (?P<working> [=;,\r\n]+ )
    | (?P<signs>   [^-+*/()0-9 \t=;,\r\n]+ )
    | (?P<product> (?<=[0-9)]) [ \t]* \( | (?<=\)) [ \t]* [0-9] )
    """,
    re.VERBOSE,
)
_STRICT_PROBLEMS = {
    "working": problems.STRICT_WORKING,
    "signs": problems.STRICT_SIGNS,
    "product": problems.STRICT_PRODUCT,
}


def make_plain(text: str) -> str:
    """The text with plain signs for their look-alikes, and without invisible characters."""
    return text if text.isascii() else _INVISIBLE.sub("", text).translate(_PLAIN)


def place_in(text: str, found: list[Problem]) -> list[Problem]:
    """Move problems from their places in the plain text to their places in the text as sent."""
    dropped = {match.start() for match in _INVISIBLE.finditer(text)}
    if not dropped:
        return found
    places = [place for place in range(len(text)) if place not in dropped]
    return [each._replace(start=places[each.start], end=places[each.end - 1] + 1) for each in found]


def strict_problems(text: str) -> Iterator[Problem]:
    """The problems under strict notation: one ASCII expression with every sign written out."""
    start = len(text) - len(text.lstrip(" \t\r\n"))
    for match in _NOT_STRICT.finditer(text, start, len(text.rstrip(" \t\r\n"))):
        yield _STRICT_PROBLEMS[str(match.lastgroup)].at(*match.span())
