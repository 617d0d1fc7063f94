"""Passing over remarks, such as `I did`, `(1 away)` or a smiley.

The grammar has no place for a remark, so leaving one out changes no answer that is legal with it.
"""

from collections.abc import Iterator
from dataclasses import replace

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
        line = tokens[start:end]
        working = _without_opening_words(_without_closing_words(line))
        if len(working) == 1 and working[0].kind in NUMBERS and any(map(_is_a_word, line)):
            working = _number_among_words(working[0], line, kept, tokens[end:])
        kept += [*working, tokens[end]]
    return kept if _has_a_number(kept) else tokens


def _is_an_aside(tokens: list[Token], opening: int) -> bool:
    """Whether what follows an opening bracket is a remark."""
    inside = tokens[opening + 1 :]
    if not _IN_A_BRACKET.issuperset([token.kind for token in inside]):
        return False
    words = (token for token in inside if token.kind not in BEFORE_A_RESULT)
    if not any(token.kind == "WORD" or token.text[0].isalpha() for token in words):
        return False
    # In 6(75 plsu 4), the word may be meant as a sign.
    is_between_numbers = inside[0].kind in NUMBERS and inside[-1].kind in NUMBERS
    return not is_between_numbers or ends_in_a_result(tokens[:opening])


def _lines(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends. A label parts a line in two."""
    start = 0
    for at, token in enumerate(tokens):
        if token.kind in ("LINE_END", "LABEL") or at == len(tokens) - 1:
            yield start, at
            start = at + 1


def _without_opening_words(line: list[Token]) -> list[Token]:
    end = next((at for at, token in enumerate(line) if token.kind not in _IN_A_REMARK), len(line))
    words, rest = line[:end], line[end:]
    if not any(token.kind == "WORD" for token in words):
        return line
    # A distance is a remark only at the end: "6 away from 75*4" may be a calculation.
    has_distance = any(token.text[0].isdecimal() for token in words)
    return line if rest and (has_distance or _may_be_part(words[-1], rest[0])) else rest


def _without_closing_words(line: list[Token]) -> list[Token]:
    start = len(line)
    while start and (line[start - 1].kind in _IN_A_REMARK or line[start - 1].kind == "OPENING"):
        start -= 1
    while line[start:] and line[start].kind == "CLOSING":
        start += 1
    rest, words = line[:start], line[start:]
    kinds = [token.kind for token in rest]
    if kinds.count("OPENING") > kinds.count("CLOSING") or all(t.kind != "WORD" for t in words):
        return line
    is_dash = rest and rest[-1].text == "-" and rest[-1].start + 1 == rest[-1].end < words[0].start
    if is_dash and ends_in_a_result(rest[:-1]):  # 294 - easy
        return rest[:-1]
    return line if rest and _may_be_part(words[0], rest[-1]) else rest


def _may_be_part(word: Token, neighbour: Token) -> bool:
    """Whether a word may belong to the calculation beside it, as in 75*six, 1O or sqr(4)."""
    if neighbour.kind == "SIGN":
        return word.start > neighbour.start or _is_a_word(word) or word.kind == "EQUALS"
    touches = word.start == neighbour.end or (word.end == neighbour.start and word.text[-1] != ":")
    return neighbour.kind == "TEXT" or (touches and _is_a_word(word))


def _number_among_words(
    number: Token, line: list[Token], before: list[Token], after: list[Token]
) -> list[Token]:
    """What is read of a line such as "Target: 294" or "so I got 294"."""
    working = [token for token in before if token.kind != "LINE_END"]
    if working and working[-1].kind in BEFORE_A_RESULT:
        return [number]
    if len(number.text.split()) > 2 and number.kind == "BAD_NUMBER":
        return []  # a list of the cards that are left
    if not _has_a_number(working):
        following = next(token.kind for token in after if token.kind != "LINE_END")
        is_heading = _has_a_number(after) and following not in ("SIGN", "EQUALS")
        return [] if is_heading else [number]
    if ends_in_a_result(working) and working[-1].text != number.text:
        return line  # it may be a step in words, such as "remove 6"
    return [replace(number, kind="EQUALS", text="="), number]


def ends_in_a_result(tokens: list[Token]) -> bool:
    return len(tokens) > 1 and tokens[-2].kind in BEFORE_A_RESULT and tokens[-1].kind in NUMBERS


def _has_a_number(tokens: list[Token]) -> bool:
    return any(token.kind in NUMBERS for token in tokens)


def _is_a_word(token: Token) -> bool:
    """Whether a token is a plain word, and no smiley or quotation mark."""
    return token.kind == "WORD" and token.text[0].isalnum()
