"""The tokens that may join two lines, whose meaning depends on what stands around them."""

from numdeck_service.numbers_game.answers import remarks
from numdeck_service.numbers_game.answers.tokens import NUMBERS, Kind, Kinds, Token

LINE_ENDS: Kinds = frozenset({"LINE_END", "FULL_STOP", "ARROW", "AND", "END"})
OPERAND_ENDS = NUMBERS | {"CLOSING"}
OPERAND_STARTS = NUMBERS | {"OPENING"}

_UNDECIDED: Kinds = frozenset({"ARROW", "AND", "FULL_STOP", "FACTORIAL"})


def decide(tokens: list[Token]) -> list[Token]:
    """The tokens that the parser reads: with no remarks, and each join of the kind that fits."""
    kinds = {token.kind for token in tokens}
    if "OPENING" in kinds:
        tokens = remarks.outside_brackets(tokens)
    if not _UNDECIDED.isdisjoint(kinds):
        tokens = _with_joins(tokens)
    return remarks.outside_words(tokens) if "WORD" in kinds else tokens


def rest_of_line(tokens: list[Token], start: int) -> list[Token]:
    ends = (at for at in range(start, len(tokens)) if tokens[at].kind in LINE_ENDS)
    return tokens[start : next(ends, None)]


def stands_alone(tokens: list[Token], at: int) -> bool:
    """Whether what follows a mark after a result is a step: it has an =, or takes that result."""
    line = rest_of_line(tokens, at + 1)
    kinds = [token.kind for token in tokens[at + 1 : at + 2 + len(line)]]
    takes_result = "SIGN" in kinds and any(token.text == tokens[at - 1].text for token in line)
    return takes_result or "EQUALS" in kinds or "ARROW" in kinds


def _with_joins(tokens: list[Token]) -> list[Token]:
    has_equals = False
    for at, token in enumerate(tokens):
        follows_operand = at and tokens[at - 1].kind in OPERAND_ENDS
        if token.kind == "FACTORIAL":
            token.kind = "LINE_END" if _is_exclamation_mark(tokens, at) else "FACTORIAL"
        elif token.kind in _UNDECIDED:
            token.kind = _join(tokens, at, has_equals) if follows_operand else "LINE_END"
        is_equals = token.kind == "EQUALS" or bool(token.kind == "LABEL" and follows_operand)
        has_equals = is_equals or (has_equals and token.kind not in LINE_ENDS)
    return tokens


def _join(tokens: list[Token], at: int, has_equals: bool) -> Kind:
    """The kind of an arrow, "and" or a full stop that follows an operand."""
    kind, ahead = tokens[at].kind, [each.kind for each in rest_of_line(tokens, at + 1)]
    if not ahead:
        return "LINE_END"
    if kind == "ARROW":  # 75*4 → 300
        is_alone = OPERAND_STARTS.isdisjoint(ahead[1:]) and "EQUALS" not in ahead
        # A bad number may be a result with the next line after it: 75*4 → 300 300-6.
        is_result = ahead[0] == "BAD_NUMBER" or (ahead[0] in NUMBERS and is_alone)
        return "EQUALS" if is_result else "LINE_END"
    # Between operands, "and" may mean plus and a stop may mean times.
    if kind == "AND":
        is_line = ahead[0] not in OPERAND_STARTS or (has_equals and "SIGN" in ahead)
        return "LINE_END" if is_line else "TEXT"
    if ahead[0] in OPERAND_STARTS:
        return "LINE_END" if has_equals and stands_alone(tokens, at) else "DOT"
    return "LINE_END" if has_equals or ahead[0] != "SIGN" else "DOT"


def _is_exclamation_mark(tokens: list[Token], at: int) -> bool:
    """Whether a ! follows a word, or the stated result of some working that does not go on."""
    if at and tokens[at - 1].kind == "WORD":
        return True
    if at < 3 or not remarks.ends_in_a_result(tokens[at - 2 : at]):
        return False
    after = tokens[at + 1]
    starts_another = tokens[at].end < after.start and after.kind not in ("SIGN", "EQUALS")
    has_working = any(token.kind == "SIGN" for token in tokens[:at])
    return has_working and (after.kind in LINE_ENDS or after.kind == "WORD" or starts_another)
