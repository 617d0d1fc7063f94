"""Passing over remarks, such as `I did`, `(1 away)` or a smiley.

The grammar has no place for a remark, so leaving one out changes no answer that is legal with it.
"""

from collections.abc import Iterator

from numdeck_service.numbers_game.answers.tokens import BEFORE_A_RESULT, NUMBERS, Kinds, Token

# What may stand among the words of a remark: "I think it is", "well ... ok :))".
_IN_A_REMARK: Kinds = frozenset({"WORD", "EQUALS", "DOT", "CLOSING"})
_IN_A_BRACKET: Kinds = NUMBERS | {
    "WORD", "EQUALS", "LABEL", "LINE_END", "FULL_STOP", "DOT", "ARROW", "AND", "FACTORIAL",
}  # fmt: skip


def outside_brackets(tokens: list[Token]) -> list[Token]:
    """The tokens, less each bracket that holds a word and no arithmetic."""
    kept: list[Token] = []
    opening = None
    for token in tokens:
        if token.kind == "CLOSING" and opening is not None:
            start, opening = opening, None
            if _is_an_aside(kept, start):
                del kept[start:]
                continue
        elif token.kind == "OPENING":
            opening = len(kept)
        kept.append(token)
    return kept if _has_a_number(kept) else tokens


def outside_words(tokens: list[Token]) -> list[Token]:
    """The tokens, less the words before each line's first number and after its last."""
    kept: list[Token] = []
    for start, end in _lines(tokens):
        line = _without_closing_words(tokens[start:end])
        first = _opening_words(line)
        is_a_remark = len(line) == first + 1 and any(map(_is_lettered, tokens[start:end]))
        if not (is_a_remark and line[first].kind in NUMBERS):
            kept += line[first:]
        elif first and line[first - 1].kind == "EQUALS" and _awaits_a_result(kept):
            kept += line[first - 1 :]  # 75*4, that makes 300
        elif _is_needed(kept, tokens[end:]):
            kept.append(line[first])
        kept.append(tokens[end])
    return kept if _has_a_number(kept) else tokens


def _is_an_aside(tokens: list[Token], opening: int) -> bool:
    """Whether what follows an opening bracket is a remark."""
    inside = tokens[opening + 1 :]
    if not _IN_A_BRACKET.issuperset([token.kind for token in inside]):
        return False
    if not any(t.kind == "WORD" or (t.kind != "LABEL" and t.text[0].isalpha()) for t in inside):
        return False
    # In 6(75 plsu 4), the word may be meant as a sign.
    is_between_numbers = inside[0].kind in NUMBERS and inside[-1].kind in NUMBERS
    return not is_between_numbers or _ends_in_a_result(tokens[:opening])


def _lines(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends. A label parts a line in two."""
    start = 0
    for at, token in enumerate(tokens):
        if token.kind in ("LINE_END", "LABEL") or at == len(tokens) - 1:
            yield start, at
            start = at + 1


def _opening_words(line: list[Token]) -> int:
    """How many tokens of a remark open a line. Before a sign, a word may be meant as a number."""
    end = next((at for at, token in enumerate(line) if token.kind not in _IN_A_REMARK), len(line))
    words = [token for token in line[:end] if token.kind == "WORD"]
    following = line[end].kind if line[end:] else None
    if following == "TEXT" or (following == "SIGN" and any(map(_is_lettered, words))):
        return 0
    return end if words else 0


def _without_closing_words(line: list[Token]) -> list[Token]:
    """The line up to its closing remark. After a sign, a word may be meant as a number."""
    start = len(line)
    while start and (line[start - 1].kind in _IN_A_REMARK or line[start - 1].kind == "OPENING"):
        start -= 1
    while line[start:] and line[start].kind == "CLOSING":
        start += 1
    if not any(token.kind == "WORD" for token in line[start:]):
        return line
    if start and _is_a_dash(line[start - 1]) and _ends_in_a_result(line[: start - 1]):
        return line[: start - 1]
    return line if start and line[start - 1].kind in ("SIGN", "TEXT") else line[:start]


def _is_needed(before: list[Token], after: list[Token]) -> bool:
    """Whether a lone number among words is part of the answer, unlike that of "I used 3 cards"."""
    last = next((token.kind for token in reversed(before) if token.kind != "LINE_END"), None)
    following = next(token.kind for token in after if token.kind != "LINE_END")
    is_alone = not (_has_a_number(before) or _has_a_number(after))
    return is_alone or last in BEFORE_A_RESULT or following in ("SIGN", "EQUALS")


def _awaits_a_result(tokens: list[Token]) -> bool:
    working = [token for token in tokens if token.kind != "LINE_END"]
    return _has_a_number(working) and not _ends_in_a_result(working)


def _ends_in_a_result(tokens: list[Token]) -> bool:
    return len(tokens) > 1 and tokens[-2].kind in BEFORE_A_RESULT and tokens[-1].kind in NUMBERS


def _has_a_number(tokens: list[Token]) -> bool:
    return any(token.kind in NUMBERS for token in tokens)


def _is_a_dash(token: Token) -> bool:
    return token.text == "-" and token.end == token.start + 1  # and not the word "minus"


def _is_lettered(token: Token) -> bool:
    return token.kind == "WORD" and any(map(str.isalpha, token.text))
