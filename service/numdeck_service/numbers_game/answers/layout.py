"""Other ways to lay out a text in lines: without the numbers of its steps, and parted at spaces.

Either could be part of a calculation, as in `(1) 75*4` or `=70 (4+2)`, so the text as it stands is
always read first.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from numdeck_service.numbers_game.answers import joins
from numdeck_service.numbers_game.answers.edited import Edited, Edits, Span
from numdeck_service.numbers_game.answers.tokens import Token, tokenize

_MARKER = re.compile(
    r"""
      (?: (?P<opening> [(\[] ) | (?<! [^\s;,、] ) ) (?P<count> \d\d? | [a-zA-Z] )
      (?P<closing> [.°º]?\) | \.-? | [\]:、°º] | [ ]?- | [ ]?/(?=[ ]) )
    | (?P<circled> [①-⑳] )
    """,
    re.VERBOSE,
)
_BULLET = re.compile(r"^[ \t]*+(?:[*>●◦▪]|- (?=.*=|[^\W\d]))", re.MULTILINE)
_DIGIT = re.compile(r"\d")
_EQUATION = re.compile(r"\d.*[-+*/:x].*=")
_WANTS_A_NUMBER = re.compile(r"[-+*/:x=(\[{][ \t]*\Z")
_SEPARATOR = re.compile(r" +(?://?|[|>]) +")
_GAP = re.compile(r"[ \t]+")
_MAY_HAVE_A_GAP = re.compile(r"[\d)\]}][ \t]+(?:[\w(\[{/|>]|-\d)")


def layouts(plain: Edited) -> Iterator[Edited]:
    """The text as it stands, then as each change leaves it."""
    yield plain
    for change in (_numbering, _bullets, _stops, _gaps):
        if edits := change(plain.text):
            plain = plain.replace(edits)
            yield plain


def _numbering(text: str) -> Edits:
    """A line break for each of 1), (2), 3., d) or ⑤, where they count up from the first step."""
    markers: list[re.Match[str]] = []
    for marker in _MARKER.finditer(text):
        before = text[markers[-1].end() if markers else 0 : marker.start()]
        if not markers and (_DIGIT.search(before) or _count(marker) != 1):
            if marker["count"] and marker["count"].isalpha():
                continue
            break
        if not markers or _is_next(marker, markers, before):
            markers.append(marker)
    # 1:5 and 1.5 are more often a division and a decimal, so each of their steps must be whole.
    if any(_may_be_arithmetic(marker) for marker in markers):
        ends = [*(marker.start() for marker in markers[1:]), len(text)]
        steps = (text[marker.end() : end] for marker, end in zip(markers, ends, strict=True))
        if len(markers) < 2 or not all(map(_EQUATION.search, steps)):
            return {}
    return {marker.span(): "\n" for marker in markers}


def _count(marker: re.Match[str]) -> int:
    if marker["circled"]:
        return int(unicodedata.numeric(marker["circled"]))
    count = marker["count"]
    return int(count) if count.isdecimal() else ord(count.lower()) - ord("a") + 1


def _is_next(marker: re.Match[str], earlier: list[re.Match[str]], step: str) -> bool:
    """Whether a marker follows the earlier ones, and is not the end of a step such as (4 + 2)."""
    if marker.group("opening", "closing") != earlier[0].group("opening", "closing"):
        return False
    counts_on = _count(marker) == len(earlier) + 1
    if step.rstrip(" \t").endswith(("\n", "\r")):
        # People miscount, and Markdown numbers every item 1.
        return counts_on or not _may_be_arithmetic(marker)
    is_finished = step.count("(") == step.count(")") and not _WANTS_A_NUMBER.search(step)
    is_apart = "=" in step or not step[-1:].isdecimal()  # 75(2) is a product
    is_as_clear = _may_be_arithmetic(earlier[0]) or not _may_be_arithmetic(marker)
    return counts_on and is_finished and is_apart and is_as_clear


def _may_be_arithmetic(marker: re.Match[str]) -> bool:
    closing, after = marker["closing"], marker.string[marker.end() :][:1]
    is_joined = (marker["opening"] or closing == ".") and not after.isspace()
    return bool(is_joined) or (closing or "").strip() in (":", "、", "-", "/")


def _bullets(text: str) -> Edits:
    """A line break for each bullet, if the first equation has one: it cannot be going on."""
    bullets = [bullet.span() for bullet in _BULLET.finditer(text)]
    if len(bullets) < 2 or _DIGIT.search(text, 0, bullets[0][0]):
        return {}
    return dict.fromkeys(bullets, "\n")


def _stops(text: str) -> Edits:
    """A line break for each CJK comma or stop between digits, once there has been an equation."""
    if "、" not in text:
        return {}
    equals = next((token.start for token in tokenize(text) if token.kind == "EQUALS"), len(text))
    return {(at, at + 1): "\n" for at in range(equals, len(text)) if text[at] == "、"}


def _gaps(text: str) -> Edits:
    """A line break for each space, or spaced / or |, between an equation and a calculation."""
    if not _MAY_HAVE_A_GAP.search(text):
        return {}
    tokens = joins.decide(tokenize(text))
    edits: dict[Span, str] = {}
    has_equals = False
    for at, (before, token) in enumerate(pairwise(tokens), start=1):
        if before.kind in joins.LINE_ENDS or before.kind in joins.BEFORE_A_RESULT:
            has_equals = before.kind in joins.BEFORE_A_RESULT
        if has_equals and (gap := _space(text, before, token) or _separator(text, tokens, at)):
            rest = joins.rest_of_line(tokens, at)
            if token.kind == "LABEL" or _is_a_line(text, gap, rest):
                edits[gap], has_equals = "\n", False
    return edits


def _space(text: str, before: Token, token: Token) -> Span | None:
    """The space in or before a token, if it parts two operands. The tokenizer joins 70 70."""
    if token.kind == "BAD_NUMBER" and (gaps := list(_GAP.finditer(text, token.start, token.end))):
        return gaps[-1].span()
    is_negative_result = text.startswith(f"-{before.text}", token.start)
    starts_line = token.kind in joins.OPERAND_STARTS or token.kind == "LABEL" or is_negative_result
    if starts_line and before.kind in joins.OPERAND_ENDS and before.end < token.start:
        return before.end, token.start
    return None


def _separator(text: str, tokens: list[Token], at: int) -> Span | None:
    """A spaced sign after a stated result. A slash divides, unless that result comes again."""
    result = tokens[at - 1]
    found = _SEPARATOR.match(text, result.end) if tokens[at - 2].kind == "EQUALS" else None
    if found and (tokens[at].text != "/" or tokens[at + 1].text == result.text):
        return found.span()
    return None


def _is_a_line(text: str, gap: Span, tokens: list[Token]) -> bool:
    """Whether what follows a gap stands alone. In `=300 6+4`, a sign may have been forgotten."""
    start, end = gap
    kinds = [token.kind for token in tokens if token.end > end]
    if kinds[:1] == ["OPENING"] and kinds[-1] == "CLOSING":
        return True  # a summary in brackets
    result = re.split(r"[^\d.,]", text[:start])[-1]
    uses_result = result in re.findall(r"[\d.,]*\d", text[end : tokens[-1].end])
    return ("SIGN" in kinds or "OPENING" in kinds) and ("EQUALS" in kinds or uses_result)
