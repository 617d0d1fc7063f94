"""The tokens that may join two lines, whose meaning depends on what stands around them."""

from numdeck_service.numbers_game.answers import remarks
from numdeck_service.numbers_game.answers.tokens import BEFORE_A_RESULT, NUMBERS, Kind, Kinds, Token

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


def _with_joins(tokens: list[Token]) -> list[Token]:
    has_equals = False
    for at, token in enumerate(tokens):
        follows_operand = at and tokens[at - 1].kind in OPERAND_ENDS
        if token.kind == "FACTORIAL":
            token.kind = "LINE_END" if _is_exclamation_mark(tokens, at) else "FACTORIAL"
        elif token.kind in _UNDECIDED:
            ahead = [each.kind for each in rest_of_line(tokens, at + 1)] if follows_operand else []
            token.kind = _join(token.kind, ahead, has_equals)
        is_equals = token.kind == "EQUALS" or bool(token.kind == "LABEL" and follows_operand)
        has_equals = is_equals or (has_equals and token.kind not in LINE_ENDS)
    return tokens


def _join(kind: Kind, ahead: list[Kind], has_equals: bool) -> Kind:
    """An arrow, "and" or a full stop ends a line, unless it stands between two operands."""
    if kind == "ARROW":  # 75*4 → 300
        is_alone = OPERAND_STARTS.isdisjoint(ahead[1:]) and "EQUALS" not in ahead
        # A bad number may be a result with the next line after it: 75*4 → 300 300-6.
        is_result = ahead and (ahead[0] == "BAD_NUMBER" or (ahead[0] in NUMBERS and is_alone))
        return "EQUALS" if is_result else "LINE_END"
    # "And" may mean plus and a stop times, unless it parts an equation from a calculation.
    if not ahead or (has_equals and not {"SIGN", "EQUALS"}.isdisjoint(ahead)):
        return "LINE_END"
    if kind == "AND":
        return "TEXT" if ahead[0] in OPERAND_STARTS else "LINE_END"
    return "DOT" if ahead[0] in OPERAND_STARTS or ahead[0] == "SIGN" else "LINE_END"


def _is_exclamation_mark(tokens: list[Token], at: int) -> bool:
    """Whether a ! follows a word, or the stated result of some working that does not go on."""
    if at and tokens[at - 1].kind == "WORD":
        return True
    if at < 3 or tokens[at - 1].kind not in NUMBERS or tokens[at - 2].kind not in BEFORE_A_RESULT:
        return False
    after = tokens[at + 1]
    starts_another = tokens[at].end < after.start and after.kind not in ("SIGN", "EQUALS")
    has_working = any(token.kind == "SIGN" for token in tokens[:at])
    return has_working and (after.kind in LINE_ENDS or after.kind == "WORD" or starts_another)
