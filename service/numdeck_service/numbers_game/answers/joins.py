"""The tokens that may join two lines, whose meaning depends on what stands around them."""

from numdeck_service.numbers_game.answers.tokens import NUMBERS, Kind, Token

LINE_ENDS: frozenset[Kind] = frozenset({"LINE_END", "FULL_STOP", "ARROW", "AND", "END"})
BEFORE_A_RESULT: frozenset[Kind] = frozenset({"EQUALS", "LABEL"})
OPERAND_ENDS = NUMBERS | {"CLOSING"}
OPERAND_STARTS = NUMBERS | {"OPENING"}

_UNDECIDED: frozenset[Kind] = frozenset({"ARROW", "AND", "FACTORIAL"})


def decide(tokens: list[Token]) -> list[Token]:
    """Give each arrow, "and" and ! the kind that it has in its place."""
    if _UNDECIDED.isdisjoint([token.kind for token in tokens]):
        return tokens
    has_equals = False
    for at, token in enumerate(tokens):
        if token.kind == "FACTORIAL":
            token.kind = "LINE_END" if _is_cheer(tokens, at) else "FACTORIAL"
        elif token.kind in _UNDECIDED:
            follows_operand = at and tokens[at - 1].kind in OPERAND_ENDS
            ahead = [each.kind for each in rest_of_line(tokens, at + 1)] if follows_operand else []
            token.kind = _arrow(ahead) if token.kind == "ARROW" else _and(ahead, has_equals)
        has_equals = token.kind == "EQUALS" or (has_equals and token.kind not in LINE_ENDS)
    return tokens


def rest_of_line(tokens: list[Token], start: int) -> list[Token]:
    ends = (at for at in range(start, len(tokens)) if tokens[at].kind in LINE_ENDS)
    return tokens[start : next(ends, None)]


def _arrow(ahead: list[Kind]) -> Kind:
    """Between an operand and a number alone it is an equals sign: 75*4 → 300."""
    is_result = ahead and ahead[0] in NUMBERS and ahead[1:] in ([], ["FACTORIAL"])
    return "EQUALS" if is_result else "LINE_END"


def _and(ahead: list[Kind], has_equals: bool) -> Kind:
    """Between two operands it might mean plus, unless it parts an equation from a calculation."""
    if ahead and ahead[0] in OPERAND_STARTS:
        return "LINE_END" if has_equals and "SIGN" in ahead else "TEXT"
    return "LINE_END"


def _is_cheer(tokens: list[Token], at: int) -> bool:
    """Whether a ! follows the stated result of some working, which does not go on."""
    if at < 3 or tokens[at - 1].kind not in NUMBERS or tokens[at - 2].kind not in BEFORE_A_RESULT:
        return False
    after = tokens[at + 1]
    starts_another = tokens[at].end < after.start and after.kind not in ("SIGN", "EQUALS")
    has_working = any(token.kind == "SIGN" for token in tokens[:at])
    return has_working and (after.kind in LINE_ENDS or starts_another)
