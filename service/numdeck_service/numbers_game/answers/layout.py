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
from numdeck_service.numbers_game.answers.tokens import NUMBERS, Token, tokenize

_MARKER = re.compile(
    r"""
    (?<! [^\s;,、] )
    (?: (?P<opening> \(? ) (?P<count> \d\d? | [a-zA-Z] ) (?P<closing> \.?\) | \. | : | [ ]-[ ] )
      | (?P<circled> [①-⑳] )
    )
    """,
    re.VERBOSE,
)
_BULLET = re.compile(r"^[ \t]*+[-*>] (?=.*=)", re.MULTILINE)
_DIGIT = re.compile(r"\d")
_EQUATION = re.compile(r"\d.*[-+*/:x].*=")
_WANTS_A_NUMBER = re.compile(r"[-+*/:x=(\[{][ \t]*\Z")
_GAP = re.compile(r"[ \t]+")
_MAY_HAVE_A_GAP = re.compile(r"[\d)\]}][ \t]+(?:[\w(\[{]|-\d)")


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
    if _style(marker) != _style(earlier[0]):
        return False
    if step.rstrip(" \t").endswith(("\n", "\r")) and not _may_be_arithmetic(marker):
        return True  # people miscount, and Markdown numbers every item 1
    is_finished = step.count("(") == step.count(")") and not _WANTS_A_NUMBER.search(step)
    return is_finished and _count(marker) == len(earlier) + 1


def _style(marker: re.Match[str]) -> tuple[object, ...]:
    return marker["opening"], marker["closing"], _may_be_arithmetic(marker)


def _may_be_arithmetic(marker: re.Match[str]) -> bool:
    closing, after = marker["closing"], marker.string[marker.end() :][:1]
    is_joined = (marker["opening"] or closing == ".") and not after.isspace()
    return closing in (":", " - ") or bool(is_joined)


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
    """A line break for each space that stands between an equation and the next calculation."""
    if not _MAY_HAVE_A_GAP.search(text):
        return {}
    tokens = joins.decide(tokenize(text))
    edits: dict[Span, str] = {}
    has_equals = False
    for at, (before, token) in enumerate(pairwise(tokens), start=1):
        has_equals = before.kind == "EQUALS" or (has_equals and before.kind not in joins.LINE_ENDS)
        if has_equals and (gap := _gap(text, before, token)):
            start, end = gap
            last_number = re.split(r"[^\d.,]", text[:start])[-1]
            rest = joins.rest_of_line(tokens, at)
            if token.kind == "LABEL" or _is_a_line(text[end : rest[-1].end], rest, last_number):
                edits[gap], has_equals = "\n", False
    return edits


def _gap(text: str, before: Token, token: Token) -> Span | None:
    """The space in or before a token, if it parts two operands. The tokenizer joins 70 70."""
    if token.kind == "BAD_NUMBER" and (gaps := list(_GAP.finditer(text, token.start, token.end))):
        return gaps[-1].span()
    starts_operand = token.kind in {*NUMBERS, "OPENING", "LABEL"} or text.startswith(
        f"-{before.text}", token.start
    )
    if starts_operand and before.kind in {*NUMBERS, "CLOSING"} and before.end < token.start:
        return before.end, token.start
    return None


def _is_a_line(text: str, tokens: list[Token], last_number: str) -> bool:
    """Whether this is a calculation of its own. In `=300 6+4`, a sign may have been forgotten."""
    kinds = {token.kind for token in tokens}
    goes_on = last_number in re.findall(r"[\d.,]*\d", text)
    return not kinds.isdisjoint({"SIGN", "OPENING"}) and ("EQUALS" in kinds or goes_on)
