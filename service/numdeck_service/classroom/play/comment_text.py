"""The text of a gradebook's comment: quoting what a pupil wrote, and undoing an editor's HTML."""

import re
import sys
import unicodedata

_LOOKALIKES = {"<": "﹤", "&": "﹠", "«": "≪", "»": "≫", "\t": "⇥", "\n": " ↵ "}
"""For the signs that could pass for markup, or for the end of an answer or of a line."""
_ORIGINALS = {lookalike.strip(): sign for sign, lookalike in _LOOKALIKES.items()}
_RESERVED = {*_ORIGINALS, *"⟨⟩№("}
_SPECIAL = re.compile(r"[<&]|\((?=numdeck)|[^ -~]")
_STAND_IN = re.compile(r"⟨([^⟨⟩]+)⟩| ?↵ ?|[﹤﹠≪≫⇥]")
_STAND_IN_1 = re.compile(r"\{U\+([0-9A-F]{4,6})\}")
_MARKUP = re.compile(r"</[a-z]\w*>|<(?:p|br|div|img|hr)\b[^<>]*>|&#?\w+;", re.IGNORECASE)
_BLOCKS = "br, p, div, li, tr, pre, blockquote, h1, h2, h3, h4, h5, h6"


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
    # A teacher's plain "x<y" is no tag, and a parser would drop all that follows it.
    if _MARKUP.search(comment):
        from selectolax.lexbor import LexborHTMLParser  # few comments need it

        page = LexborHTMLParser(comment)
        page.strip_tags(["script", "style"])
        for block in page.css(_BLOCKS):
            block.insert_before("\n")
            block.insert_after("\n")
        comment = "\n".join(filter(None, map(str.strip, page.text().split("\n"))))
    return comment.replace("\N{NO-BREAK SPACE}", " ")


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
