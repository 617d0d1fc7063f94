"""A recursive-descent parser for answers.

docs/answers.md gives the grammar and the rules for recovering from errors. `_Parser` has one
method for each, under the same name. Its terms are well formed however bad the text is.
"""

from typing import NoReturn

from numdeck_service.numbers_game.answers import joins, numerals, problems
from numdeck_service.numbers_game.answers.numerals import Numeral, Numerals
from numdeck_service.numbers_game.answers.problems import Problem, ProblemKind, TooLongError
from numdeck_service.numbers_game.answers.terms import UNKNOWN_SIGN, Line, Side, Term, Unwritten
from numdeck_service.numbers_game.answers.tokens import (
    BEFORE_A_RESULT,
    BRACKETS,
    NUMBERS,
    Kind,
    Kinds,
    Token,
    tokenize,
)

_OPERANDS: Kinds = NUMBERS | {"OPENING"}
_SUFFIXES: Kinds = frozenset({"POWER", "FACTORIAL", "PERCENT"})
_RESTARTS: Kinds = _OPERANDS | _SUFFIXES | {"SIGN"}  # where reading goes on after errors
_SIDE_ENDS: Kinds = BEFORE_A_RESULT | {"LINE_END", "END"}
_BRACKET_ENDS: Kinds = _SIDE_ENDS | {"CLOSING"}

# The problem with a token that the grammar has no place for.
_MISPLACED: dict[Kind, ProblemKind] = {
    "SIGN": problems.NO_NUMBER_BEFORE,
    "CLOSING": problems.NEVER_OPENED,
    "DOT": problems.DOT,
    "POWER": problems.POWER,
    "FACTORIAL": problems.FACTORIAL,
    "PERCENT": problems.PERCENT,
    "DOUBLE_SLASH": problems.DOUBLE_SLASH,
    "ROOT": problems.ROOT,
}
_LIMITS: dict[Kind, tuple[ProblemKind, int]] = {
    "TOO_MANY_NUMBERS": (problems.TOO_MANY_NUMBERS, problems.MAX_WRITTEN_NUMBERS),
    "TOO_MANY_DIGITS": (problems.TOO_MANY_DIGITS, problems.MAX_DIGITS),
}


def read(text: str, taken: Numerals = Numerals.NONE) -> tuple[list[Line], list[Problem]]:
    """The lines of a plain text, and the problems with how it is written.

    Raises `TooLongError` if the text passes a limit on numbers, digits or depth.
    """
    parser = _Parser(text, taken)
    return parser.answer(), parser.problems


class _Parser:
    """Reads one text, with `token` as the next token to be used.

    The rules within an expression add to its `terms`. They are told how many brackets are open
    (`depth`). A rule that looks back at what a side or a bracket reported is told how many
    problems came before it (`since`).
    """

    def __init__(self, text: str, taken: Numerals) -> None:
        self.text, self.taken = text, taken
        self.problems: list[Problem] = []
        self.rest = iter(joins.decide(tokenize(text, taken)))
        self.token = next(self.rest)

    # The grammar

    def answer(self) -> list[Line]:
        """answer = { LINE_END | continuation | line }"""
        lines: list[Line] = []
        is_labelled = False  # a label may have a line to itself
        while (kind := self.token.kind) != "END":
            is_labelled |= kind == "LABEL"
            if kind == "LINE_END":
                self.take()
            elif kind == "EQUALS":
                self.continuation(lines)
            elif line := self.line(after_equals=False, may_go_on=bool(lines)):
                lines.append(line._replace(is_labelled=True) if is_labelled else line)
                is_labelled = False
        return lines

    def continuation(self, lines: list[Line]) -> None:
        """continuation = EQUALS { EQUALS | LINE_END } [ line ]

        Its sides are added to the line before.
        """
        line = None
        while not line and self.token.kind != "END":
            line = self.line(after_equals=self.take().kind == "EQUALS")
        if line:
            earlier = lines.pop() if lines else Line([], trails=False)
            lines.append(earlier._replace(sides=earlier.sides + line.sides, trails=line.trails))

    def line(self, after_equals: bool, may_go_on: bool = False) -> Line | None:
        """line = ( side | going_on ) { ( EQUALS | LABEL ) [ side ] } LINE_END"""
        since = len(self.problems)
        goes_on = may_go_on and self.token.kind == "SIGN"
        side = self.going_on(since) if goes_on else self.side(since)
        if not side:
            return None
        sides = [side]
        has_equals = after_equals or self.token.kind in BEFORE_A_RESULT
        while self.token.kind in BEFORE_A_RESULT:
            self.take()
            since = len(self.problems)
            side = self.side(since)
            if self.problems and self.unclear_line_end(since):
                return Line(sides, False)
            if side:
                sides.append(side)
        trails = has_equals and (self.unfinished_side(side, since) if self.problems else not side)
        if self.token.kind != "END":
            self.take()
        return Line(sides, trails)

    def side(self, since: int) -> Side:
        """side = expression"""
        terms = self.expression(0)
        return self.unmatched_bracket(terms, since) if self.problems else terms

    def going_on(self, since: int) -> Side:
        """going_on = SIGN term { SIGN term | operand }

        It starts from the last result. `-6` is left as a negative, which it may also be.
        """
        sign = self.take()
        terms: list[Term] = []
        while sign.text == "-" and self.token.kind == "LABEL":
            self.take()
        if sign.text == "-" and (number := self.number_ahead()):
            terms.append(Term("+", -number, sign.start, self.take().end))
        else:
            terms.append(Term("+", Unwritten.LAST_RESULT, sign.start, sign.end))
            self.term(terms, sign, 0)
        self.further_terms(terms, 0)
        return self.unmatched_bracket(terms, since) if self.problems else terms

    def expression(self, depth: int) -> list[Term]:
        """expression = { LABEL } term { SIGN term | operand }

        It has no terms if it ends before any has begun.
        """
        while self.token.kind == "LABEL":
            self.take()
        terms: list[Term] = []
        self.term(terms, None, depth)
        self.further_terms(terms, depth)
        return terms

    def term(self, terms: list[Term], after: Token | None, depth: int) -> None:
        """term = operand | negative

        It comes `after` a sign, unless it is the first.
        """
        sign = after.text if after else "+"
        token = self.token
        if token.kind in _OPERANDS:
            self.operand(terms, sign, depth)
        elif token.text == "-":
            self.negative(terms, sign, depth)
        elif token.kind not in _ends(depth):
            self.error_before_operand(terms, sign, depth)
        elif after:
            self.missing_operand(terms, sign, after)

    def negative(self, terms: list[Term], sign: str, depth: int) -> None:
        """negative = "-" { LABEL } ( NUMBER | NUMERAL )

        It is legal only as a stated or an earlier result, which is checked later.
        """
        start = self.take().start
        minus = Token("SIGN", "-", start, start + 1)  # problems mark one character of a minus
        while self.token.kind == "LABEL" and not terms:
            self.take()
        if self.token.kind in _ends(depth):
            self.missing_operand(terms, sign, minus)
        elif self.token.kind == "SIGN":
            self.error_before_operand(terms, sign, depth)
        elif number := self.number_ahead():
            terms.append(Term(sign, -number, start, self.take().end))
        else:
            self.leading_minus(terms, sign, minus, depth)

    def operand(self, terms: list[Term], sign: str, depth: int) -> None:
        """operand = NUMBER | NUMERAL | bracket"""
        token = self.token
        if token.kind == "NUMBER":
            terms.append(Term(sign, int(token.text), token.start, token.end))
            self.token = next(self.rest)
        elif token.kind == "OPENING":
            self.bracket(terms, sign, depth)
        elif token.kind == "NUMERAL":
            terms.append(Term(sign, self.number_ahead(), token.start, self.take().end))
        else:
            self.bad_number(terms, sign)

    def bracket(self, terms: list[Term], sign: str, depth: int) -> None:
        """bracket = OPENING expression CLOSING"""
        if depth == problems.MAX_DEPTH:
            self.too_long(problems.TOO_DEEP, problems.MAX_DEPTH)
        opening = self.take()
        since = len(self.problems)
        inside = self.expression(depth + 1)
        if self.token.kind != "CLOSING":
            self.report(problems.NEVER_CLOSED, opening)
            terms += inside
            return
        inside = inside or self.empty_brackets(opening, since)
        if self.token.text != (partner := BRACKETS[opening.text]):
            self.report(problems.WRONG_BRACKET, self.token, opening.text, partner)
        terms.append(Term(sign, inside, opening.start, self.take().end))

    def implied_sign(self, terms: list[Term]) -> str:
        """The sign of an operand that directly follows another: times, if that is clear."""
        last = terms[-1]
        if self.token.kind == "BAD_NUMBER" or last.operand is None:
            return _unknown_sign_after(terms)
        if self.token.kind in NUMBERS and not isinstance(last.operand, list):  # as in ½ 4
            self.problems.append(problems.NO_SIGN.at(last.start, self.token.end))
            return _unknown_sign_after(terms)
        if last.sign == "/":
            self.problems.append(problems.PRODUCT_AFTER_DIVISION.at(last.start, self.token.end))
            return _unknown_sign_after(terms)
        return "*"

    # Recovering from errors

    def error_before_operand(self, terms: list[Term], sign: str, depth: int) -> None:
        """Errors where an operand is due stand for an unknown one. Alone, they make no terms."""
        if self.token.kind not in _SUFFIXES:
            self.skip_errors(terms, depth)
        if terms or self.token.kind not in _ends(depth):
            terms.append(self.unknown(sign))
            self.resume(terms, depth)

    def error_after_operand(self, terms: list[Term], depth: int) -> None:
        """Errors after an operand are skipped, and a suffix such as ^2 leaves its value unknown."""
        if self.token.kind in _SUFFIXES:
            terms.append(self.unknown(_unknown_sign_after(terms)))
        self.skip_errors(terms, depth)
        self.resume(terms, depth)

    def missing_operand(self, terms: list[Term], sign: str, last_sign: Token) -> None:
        """A sign that ends an expression is given an unknown operand."""
        self.report(problems.NO_NUMBER_AFTER, last_sign)
        terms.append(self.unknown(sign))

    def leading_minus(self, terms: list[Term], sign: str, minus: Token, depth: int) -> None:
        """A minus before anything but a number above 0 stands for an unknown operand.

        It is reported too, unless what follows may be the only mistake, as in -7.5 or -$5.
        """
        if self.token.kind not in _RESTARTS:
            self.skip_errors(terms, depth)
        if number := self.number_ahead():
            terms.append(Term(sign, None, minus.start, minus.end))
            terms.append(Term(UNKNOWN_SIGN, -number, minus.start, self.take().end))
            return
        if self.token.kind != "BAD_NUMBER" and self.token.kind not in _ends(depth):
            self.report(problems.LEADING_MINUS, minus)
        terms.append(self.unknown(sign))
        self.resume(terms, depth)

    def bad_number(self, terms: list[Term], sign: str) -> None:
        """A number such as 7.5 is an unknown operand."""
        terms.append(self.unknown(sign))
        self.report(_problem_with(self.token), self.take())

    def empty_brackets(self, opening: Token, since: int) -> list[Term]:
        """Brackets without terms hold an unknown operand. Errors inside are problem enough."""
        if len(self.problems) == since:
            self.problems.append(problems.EMPTY_BRACKETS.at(opening.start, self.token.end))
        return [self.unknown("+")]

    def unmatched_bracket(self, side: Side, since: int) -> Side:
        """A bracket without a partner leaves the order of steps unknown, so only operands stay."""
        if self.reported(since, problems.NEVER_OPENED, problems.NEVER_CLOSED):
            return [term._replace(sign=UNKNOWN_SIGN) for term in side]
        return side

    def unfinished_side(self, side: Side, since: int) -> bool:
        """Whether a side has no operand after its = or last open bracket, so that it may go on."""
        opened = max((p.start for p in self.reported(since, problems.NEVER_CLOSED)), default=-1)
        return not any(opened < term.start < self.token.start for term in side)

    def unclear_line_end(self, since: int) -> bool:
        """Whether two lines may have run together. If so, reads the rest for its notation alone."""
        if not self.reported(since, problems.NO_SIGN, problems.COMMA, problems.DOT):
            return False
        while self.token.kind in BEFORE_A_RESULT:
            self.take()
            self.expression(0)
        while self.token.kind != "END":
            self.take()
            self.expression(0)
        return True

    def stray_text(self, terms: list[Term]) -> None:
        """Words in a row are one problem."""
        start, end = self.token.start, self.take().end
        while self.is_word_ahead(terms):
            if (word := self.take()).kind != "LABEL":
                end = word.end
        text = self.text[start:end].replace("\t", " ")
        if text.isprintable():
            self.problems.append(problems.STRAY_TEXT.at(start, end, text))
        else:
            self.problems.append(problems.STRAY_CHARACTER.at(start, end))

    def too_long(self, kind: ProblemKind, limit: int) -> NoReturn:
        """There is no recovery from passing a limit."""
        raise TooLongError(kind.at(self.token.start, self.token.end, limit))

    # Steps that the rules share

    def further_terms(self, terms: list[Term], depth: int) -> None:
        ends = _ends(depth)
        while (token := self.token).kind not in ends:
            if token.kind == "SIGN":
                self.token = next(self.rest)
                self.term(terms, token, depth)
            elif token.kind in _OPERANDS:
                self.operand(terms, self.implied_sign(terms), depth)
            else:
                self.error_after_operand(terms, depth)

    def take(self) -> Token:
        """Move past the next token, and return it."""
        token, self.token = self.token, next(self.rest)
        return token

    def report(self, kind: ProblemKind, token: Token, *values: object) -> None:
        self.problems.append(kind.at(token.start, token.end, *values))

    def reported(self, since: int, *kinds: ProblemKind) -> list[Problem]:
        """The problems of these kinds that follow the first `since` problems."""
        ids = [kind.message_id for kind in kinds]
        return [problem for problem in self.problems[since:] if problem.message_id in ids]

    def skip_errors(self, terms: list[Term], depth: int) -> None:
        """Report the next token and all after it, up to a sign, a suffix, an operand or the end."""
        while True:
            if self.token.kind in _LIMITS:
                self.too_long(*_LIMITS[self.token.kind])
            elif self.token.kind == "LABEL":
                self.take()
            elif self.is_word_ahead(terms):
                self.stray_text(terms)
            else:
                self.report(_problem_with(self.token), self.take())
            kind = self.token.kind
            if kind in _RESTARTS or (kind in _ends(depth) and (terms or kind != "LABEL")):
                return

    def resume(self, terms: list[Term], depth: int) -> None:
        """An operand that directly follows an error is joined on by an unknown sign."""
        if self.token.kind in _OPERANDS:
            self.operand(terms, _unknown_sign_after(terms), depth)

    def unknown(self, sign: str) -> Term:
        """A term of unknown value, placed at the next token."""
        return Term(sign, None, self.token.start, self.token.end)

    def number_ahead(self) -> int | Numeral | None:
        if self.token.kind == "NUMERAL":
            return numerals.read(self.token.text, self.taken)
        return int(self.token.text) if self.token.kind == "NUMBER" else None

    def is_word_ahead(self, terms: list[Term]) -> bool:
        """Whether the next token counts as text after an error, like "is" in "half is 7"."""
        if self.token.kind == "EQUALS":
            return self.token.text != "="
        return self.token.kind in ("WORD", "TEXT") or (self.token.kind == "LABEL" and not terms)


def _ends(depth: int) -> Kinds:
    """The tokens that end an expression."""
    return _BRACKET_ENDS if depth else _SIDE_ENDS


def _unknown_sign_after(terms: list[Term]) -> str:
    """The unknown sign. A division just before it becomes unknown too: its divisor may go on."""
    if terms[-1].sign == "/":
        terms[-1] = terms[-1]._replace(sign=UNKNOWN_SIGN)
    return UNKNOWN_SIGN


def _problem_with(token: Token) -> ProblemKind:
    """The problem with a token that the grammar has no place for."""
    if token.kind == "BAD_NUMBER":
        return numerals.refusal_of(token.text)
    return problems.LEADING_PLUS if token.text == "+" else _MISPLACED[token.kind]
