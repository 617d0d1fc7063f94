"""Replacing look-alike characters with ASCII ones, and checking strict notation."""

import re
from collections.abc import Iterator

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.edited import Edited
from numdeck_service.numbers_game.answers.markup import without_markup
from numdeck_service.numbers_game.answers.problems import Problem

# One character for one, and never Unicode normalisation, which would turn 10² into 102.
_LOOK_ALIKES = {
    "+": "➕﹢﬩✚˖ᐩ",
    "-": "−–—‐‑‒―➖﹣﹘ーｰ⁃˗⎯─━",
    "*": "×·⋅∗∙•✕✖⨯⨉╳⁎✱✳⋆٭﹡・･‧⸱\u0387𝑥",
    "/": "÷∶∕⁄➗⧸╱⟋﹕︰꞉",
    "=": "﹦🟰꞊゠═",
    "^": "ˆ˄‸⌃∧",
    "→": "⇒⟶⟹⇨➔➜➝➞➡⮕∴⇔⟺↦",
    ",": "،٬",
    "、": "，﹐﹑､。｡",  # CJK commas and stops, which are never a decimal mark
    ";": "؛﹔\u037e",
    ".": "٫﹒…",
    "!": "﹗‼❗",
    "'": "’",
    "(": "﹙❨⟮",
    ")": "﹚❩⟯",
    "[": "【〔〖「『〈《⟨﹝｢",
    "]": "】〕〗」』〉》⟩﹞｣",
    "{": "﹛",
    "}": "﹜",
    "\n": "\x85\u2028\u2029",
    # After the spaces come MathML's invisible operators, which keep numbers apart, and ticks.
    " ": "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u202f\u205f\u3000\u2061\u2062\u2063\u2064✓✔✅¡",
}
_FULL_WIDTH = {code + 0xFEE0: chr(code) for code in range(ord("!"), ord("~") + 1)}
_PLAIN = _FULL_WIDTH | {ord(sign): plain for plain, signs in _LOOK_ALIKES.items() for sign in signs}

# Zero-width characters, direction marks, what turns a sign or digit into an emoji, and an accent
# that is typed after its letter.
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\u20e3\ufe00-\ufe0f\ufeff]"
    "|(?<=[a-zA-Z])[\u0300-\u0327]"
)
_INVISIBLE_TIMES = re.compile(r"(?<=\d)\u2062(?=\d)")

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


def make_plain(text: str) -> Edited:
    """The text with plain signs for their look-alikes, and no invisible characters or markup."""
    if text.isascii():
        return without_markup(Edited(text))
    visible = Edited(text).replace({found.span(): "" for found in _INVISIBLE.finditer(text)})
    plain = _INVISIBLE_TIMES.sub("*", visible.text).translate(_PLAIN)
    return without_markup(visible._replace(text=plain))


def strict_problems(text: str) -> Iterator[Problem]:
    """The problems under strict notation: one ASCII expression with every sign written out."""
    start = len(text) - len(text.lstrip(" \t\r\n"))
    for match in _NOT_STRICT.finditer(text, start, len(text.rstrip(" \t\r\n"))):
        yield _STRICT_PROBLEMS[str(match.lastgroup)].at(*match.span())
