"""The text of a gradebook's comment: quoting what a pupil wrote, and undoing an editor's HTML."""

import html
import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

_LOOKALIKES = {"<": "﹤", "&": "﹠", "«": "≪", "»": "≫", "\t": "⇥", "\n": " ↵ "}
"""For the signs that could pass for markup, or for the end of an answer or of a line."""
_ORIGINALS = {lookalike.strip(): sign for sign, lookalike in _LOOKALIKES.items()}
_RESERVED = {*_ORIGINALS, *"⟨⟩№("}
_SPECIAL = re.compile(r"[<&]|\((?=numdeck)|[^ -~]")
_STAND_IN = re.compile(r"⟨([^⟨⟩]+)⟩| ?↵ ?|[﹤﹠≪≫⇥]")
_STAND_IN_1 = re.compile(r"\{U\+([0-9A-F]{4,6})\}")
_MARKUP = re.compile(r"</[a-z]\w*>|<br\s*/?>", re.IGNORECASE)
_TAG = re.compile(
    r"""</?([a-z][\w:-]*)(?:\s+[\w:-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)*\s*/?>"""
    r"|<!--[^<>]*-->",
    re.IGNORECASE,
)
_BLOCK = re.compile(r"br|p|div|li|t[dhr]|pre|blockquote|h[1-6r]", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_END_OF_RUN = re.compile(r"(?<=  )(?! )")
_MOST_SPACINGS = 2**12


def escaped(text: str) -> str:
    """One line that is safe in any gradebook: "﹤3 ⟨grinning face⟩". Some refuse an emoji."""
    return _SPECIAL.sub(lambda found: _stand_in(found[0]), text)


def unescaped(text: str, version: int) -> str:
    """What was written, from a comment of this version. Raises KeyError for an unknown name."""
    if version == 1:
        lines = text.replace(" ↵ ", "\n")
        return _STAND_IN_1.sub(lambda found: _numbered(int(found[1], 16)), lines)
    return _STAND_IN.sub(_original, text)


def plain(comment: str) -> str:
    """A comment as text. Moodle's editor makes HTML of it, with no-break spaces among spaces."""
    # Only whole tags go. An HTML parser would take a teacher's "x<y" for one, and drop the rest.
    if _MARKUP.search(comment):
        text = _TAG.sub(lambda tag: "\n" if _BLOCK.fullmatch(tag[1] or "") else "", comment)
        comment = "\n".join(filter(None, map(str.strip, text.split("\n"))))
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), comment)
    return text.replace("\N{NO-BREAK SPACE}", " ")


def spacings(quoted: Sequence[str]) -> Iterator[list[str]]:
    """What these texts from « » may have been before Moodle's editor, the likeliest first.

    It takes one space from each odd run of three or more, so any run may have been one longer.
    Every choice is given for up to 12 runs. With more, a pupil's habit makes most of them alike.
    """
    pieces = _END_OF_RUN.split("»".join(quoted))
    runs = range(len(pieces) - 1)
    counts = sorted(range(len(pieces)), key=lambda count: min(count, len(runs) - count))
    choices = (set(choice) for count in counts for choice in combinations(runs, count))
    for longer in islice(choices, _MOST_SPACINGS):
        yield "".join(piece + " " * (at in longer) for at, piece in enumerate(pieces)).split("»")


def _stand_in(sign: str) -> str:
    if sign in _LOOKALIKES:
        return _LOOKALIKES[sign]
    is_legible = sign.isprintable() or unicodedata.category(sign) == "Zs"
    if is_legible and sign <= "\uffff" and sign not in _RESERVED:
        return sign
    return f"⟨{unicodedata.name(sign, str(ord(sign))).lower()}⟩"


def _original(stand_in: re.Match[str]) -> str:
    if not (name := stand_in[1]):
        return _ORIGINALS[stand_in[0].strip()]
    return _numbered(int(name)) if name.isdecimal() else unicodedata.lookup(name.upper())


def _numbered(code_point: int) -> str:
    return chr(min(code_point, sys.maxunicode))
