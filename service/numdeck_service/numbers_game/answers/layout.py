"""Other ways to lay out a text in lines: without the numbers of its steps, and parted at spaces.

Either could be part of a calculation, as in `(1) 75*4` or `=70 (4+2)`, so the text as it stands is
always read first.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise, takewhile

from numdeck_service.numbers_game.answers import joins
from numdeck_service.numbers_game.answers.edited import Edited, Edits, Span
from numdeck_service.numbers_game.answers.tokens import (
    BEFORE_A_RESULT,
    NUMBERS,
    Kind,
    Token,
    tokenize,
)

_MARKER = re.compile(
    r"""
      (?: (?P<opening> [(\[] ) | (?<! [^\s;,、] ) (?<! \d, (?= \d+\. ) ) )
      (?P<count> \d\d? | [a-zA-Z] )
      (?P<closing> [.°º]?\) | \.-? | [\]:、°º] | [ ]?- | [ ]?/(?=[ ]) )
    | (?P<circled> [①-⑳] )
    """,
    re.VERBOSE,
)
_BULLET = re.compile(r"^[ \t]*+([*>]|-(?= ))", re.MULTILINE)
_DIGIT = re.compile(r"\d")
_SEPARATOR = re.compile(r" +(?://?|[|>]) +")
_GAP = re.compile(r"[ \t]+")
_THREE_DIGITS = re.compile(r"\d\d\d(?!\d)")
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
        if markers and _is_next(marker, markers, before):
            markers.append(marker)
        elif not markers and _count(marker) == 1 and before.count("(") <= before.count(")"):
            if _has_working(before):
                break
            markers.append(marker)
    # 1:5 and 1.5 are more often a division and a decimal, so they must be seen to head steps.
    if any(_may_be_arithmetic(marker) for marker in markers):
        ends = [*(marker.start() for marker in markers[1:]), len(text)]
        steps = [_kinds(text[each.end() : end]) for each, end in zip(markers, ends, strict=True)]
        if len(steps) < 2 or "EQUALS" not in steps[0] or not all("SIGN" in s for s in steps):
            return {}
    return {marker.span(): "\n" for marker in markers}


def _tokens(text: str) -> list[Token]:
    """Layouts go by tokens, so that a word counts as the sign that it spells."""
    return joins.decide(tokenize(text))


def _kinds(text: str) -> list[Kind]:
    return [token.kind for token in _tokens(text)[:-1]]


def _has_working(opening: str) -> bool:
    """Whether the opening of a text has a number that is in no remark, if a line follows it."""
    return bool(_DIGIT.search(opening)) and not NUMBERS.isdisjoint(_kinds(f"{opening}\n0")[:-1])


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
    if not counts_on or (_may_be_arithmetic(marker) and not _may_be_arithmetic(earlier[0])):
        return False
    kinds = _kinds(step)
    wants_a_number = kinds[-1:] in (["SIGN"], ["EQUALS"])
    is_finished = kinds.count("OPENING") == kinds.count("CLOSING") and not wants_a_number
    return is_finished and ("EQUALS" in kinds or not step[-1:].isdecimal())  # 75(2) is a product


def _may_be_arithmetic(marker: re.Match[str]) -> bool:
    closing, after = marker["closing"], marker.string[marker.end() :][:1]
    is_joined = (marker["opening"] or closing == ".") and not after.isspace()
    return bool(is_joined) or (closing or "").strip() in (":", "、", "-", "/")


def _bullets(text: str) -> Edits:
    """A line break for each bullet, if the first calculation has one: it cannot be going on."""
    first = _BULLET.search(text)
    if not first or _has_working(text[: first.start()]):
        return {}
    tokens = _tokens(text)
    signs = [at for at, token in enumerate(tokens) if text[token.start : token.end] == first[1]]
    starts = {each.start(1) for each in _BULLET.finditer(text)}
    bullets = [at for at in signs if tokens[at].start in starts and _starts_an_item(tokens, at)]
    if len(bullets) == 1:  # the list may be on one line
        bullets += [at for at in signs if at > bullets[0] and _parts_two_steps(tokens, at)]
    return {(tokens[at].start, tokens[at].end): "\n" for at in bullets}


def _starts_an_item(tokens: list[Token], at: int) -> bool:
    """Whether a sign at the start of a line is a bullet. In `- 4+75` it may be a minus."""
    item = [token.kind for token in joins.rest_of_line(tokens, at + 1)]
    if tokens[at].text == "-":
        return "EQUALS" in item or joins.OPERAND_STARTS.isdisjoint(item[:1])
    return any(token.kind == "SIGN" and token is not tokens[at] for token in tokens)


def _parts_two_steps(tokens: list[Token], at: int) -> bool:
    """Whether a spaced sign stands between the end of a step and a whole calculation."""
    item = [token.kind for token in joins.rest_of_line(tokens, at + 1)]
    follows_a_step = tokens[at - 1].kind == "LINE_END" or tokens[at - 2].kind == "EQUALS"
    is_spaced = tokens[at].end < tokens[at + 1].start
    return follows_a_step and is_spaced and "SIGN" in takewhile("EQUALS".__ne__, item)


def _stops(text: str) -> Edits:
    """A line break for each CJK comma or stop between digits, once there has been an equation."""
    if "、" not in text:
        return {}
    equals = next((token.start for token in _tokens(text) if token.kind == "EQUALS"), len(text))
    return {(at, at + 1): "\n" for at in range(equals, len(text)) if text[at] == "、"}


def _gaps(text: str) -> Edits:
    """A line break for each space, or spaced / or |, between an equation and a calculation."""
    if not _MAY_HAVE_A_GAP.search(text):
        return {}
    tokens = _tokens(text)
    edits: dict[Span, str] = {}
    has_equals = False
    for at, (before, token) in enumerate(pairwise(tokens), start=1):
        if before.kind in joins.LINE_ENDS or before.kind in BEFORE_A_RESULT:
            has_equals = before.kind in BEFORE_A_RESULT
        if has_equals and (gap := _space(text, before, token) or _separator(text, tokens, at)):
            rest = joins.rest_of_line(tokens, at)
            if token.kind == "LABEL" or _is_a_line(text, gap, rest):
                edits[gap], has_equals = "\n", False
    return edits


def _space(text: str, before: Token, token: Token) -> Span | None:
    """The space in or before a token, if it parts two operands. The tokenizer joins 70 70."""
    if token.kind == "BAD_NUMBER" and (gaps := list(_GAP.finditer(text, token.start, token.end))):
        # In 1 500 1 500, some of the gaps are inside thousands.
        return min(
            reversed(gaps), key=lambda gap: bool(_THREE_DIGITS.match(text, gap.end()))
        ).span()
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
