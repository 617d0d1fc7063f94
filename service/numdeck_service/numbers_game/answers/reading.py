"""Reading plain text into lines of working, and reading on past whatever is wrong with it."""

from collections.abc import Callable
from typing import NamedTuple

from numdeck_service.numbers_game.answers import problems, tokens
from numdeck_service.numbers_game.answers.problems import Problem, TooLongError
from numdeck_service.numbers_game.answers.terms import UNKNOWN_SIGN, Line, Side, Term, Value


def read(text: str) -> tuple[list[Line], list[Problem]]:
    """The lines of a plain text, and the problems with how it is written."""
    reader = _Reader(text)
    for match in tokens.TOKEN.finditer(text):
        kind = match.lastindex or 0
        start, end = match.span(kind)
        _HANDLERS[kind](reader, match[kind], start, end)
    return reader.lines, reader.problems


class _Bracket(NamedTuple):
    """An open bracket, with the terms and the sign that came before it."""

    symbol: str
    start: int
    terms: list[Term]
    sign: str


class _Reader:
    """Has one method for each kind of token. Terms are well formed however bad the text is."""

    count = 0  # of the numbers so far
    sign: str | None = "+"  # for the next term; None straight after a term
    place = (0, 0)  # of the last sign or slip
    minus: int | None = None  # the place of a minus that has no number before it
    stray: Problem | None = None  # the last text that is no part of the game
    trails = False  # the last token was an =
    continues = False  # this line's first token was an =
    excused = False  # the last token was reported, so a missing sign or number need not be
    unbalanced = False  # this side has a closing bracket too many
    lost = False  # two lines may have run together, so nothing later can be marked

    def __init__(self, text: str) -> None:
        self.text = text
        self.problems: list[Problem] = []
        self.lines: list[Line] = []
        self.sides: list[Side] = []
        self.terms: list[Term] = []
        self.brackets: list[_Bracket] = []

    def on_number(self, digits: str, start: int, end: int) -> None:
        self.count_number(start)
        if end - start > problems.MAX_DIGITS:
            raise TooLongError(problems.TOO_MANY_DIGITS.at(start, end, problems.MAX_DIGITS))
        number = int(digits)
        if self.minus is not None and number:
            # Legal only as a stated or earlier result, which the ledger decides.
            number, start, self.minus = -number, self.minus, None
        self.add(number, start, end)

    def on_sign(self, sign: str, start: int, end: int) -> None:
        if self.sign is None:
            self.sign = "/" if sign == ":" else sign
            self.place = start, end
            self.excused = False
        elif self.excused:
            self.add(None, start, end)
            self.on_sign(sign, start, end)
        elif sign == "-" and self.minus is None:
            self.minus = start
        else:
            self.minus = None
            self.stumble(
                (problems.LEADING_PLUS if sign == "+" else problems.NO_NUMBER_BEFORE).at(start, end)
            )

    def on_opening(self, symbol: str, start: int, end: int) -> None:
        if len(self.brackets) == problems.MAX_DEPTH:
            raise TooLongError(problems.TOO_DEEP.at(start, end, problems.MAX_DEPTH))
        sign = self.take_sign(start, end)
        self.brackets.append(_Bracket(symbol, start, self.terms, sign))
        self.terms, self.sign = [], "+"

    def on_closing(self, symbol: str, start: int, end: int) -> None:
        if not self.brackets:
            self.unbalanced = True
            self.stumble(problems.NEVER_OPENED.at(start, end))
            return
        bracket = self.brackets.pop()
        partner = tokens.CLOSING_BRACKETS[bracket.symbol]
        if symbol != partner:
            self.problems.append(problems.WRONG_BRACKET.at(start, end, bracket.symbol, partner))
        if not self.terms and not self.excused and self.minus is None:
            self.stumble(problems.EMPTY_BRACKETS.at(bracket.start, end))
        self.finish_terms()
        bracket.terms.append(Term(bracket.sign, self.terms, bracket.start, end))
        self.terms, self.excused = bracket.terms, False

    def on_equals(self, _: str, start: int, end: int) -> None:
        self.finish_side()
        self.continues |= not self.sides
        self.trails = True

    def on_line_end(self, _: str, start: int, end: int) -> None:
        trails = self.trails and not self.terms
        self.finish_side()
        if self.sides:
            earlier = self.lines.pop().sides if self.continues and self.lines else []
            self.lines.append(Line(earlier + self.sides, trails))
            self.sides, self.continues = [], False
        self.trails = False

    def on_dot(self, dot: str, start: int, end: int) -> None:
        """A full stop between two equations ends a line. Elsewhere it might mean times."""
        following = self.text[end:].partition("\n")[0]
        if self.sides and self.text[start - 1] != " " and "=" in following:
            self.on_line_end(dot, start, end)
        else:
            self.lost |= bool(self.sides)
            self.stumble(problems.DOT.at(start, end))

    def on_muddle(self, digits: str, start: int, end: int) -> None:
        """Digits with a comma, a point or a space among them, or a sign such as ½."""
        self.count_number(start)
        if "," in digits:
            slip = problems.COMMA
        elif "." in digits:
            slip = problems.DECIMAL
        else:
            slip = problems.NO_SIGN if len(digits) > 1 else problems.FRACTION_SIGN
        self.lost |= bool(self.sides) and slip in (problems.COMMA, problems.NO_SIGN)
        self.minus = None
        self.stumble(slip.at(start, end))
        self.add(None, start, end)

    def on_suffix(self, suffix: str, start: int, end: int) -> None:
        self.stumble(tokens.SUFFIX_SLIPS.get(suffix[0], problems.POWER).at(start, end))
        self.add(None, start, end)
        self.excused = True

    def on_slashes(self, _: str, start: int, end: int) -> None:
        self.stumble(problems.DOUBLE_SLASH.at(start, end))

    def on_root(self, _: str, start: int, end: int) -> None:
        self.stumble(problems.ROOT.at(start, end))

    def on_label(self, label: str, start: int, end: int) -> None:
        """Before a line, "Answer:" says nothing. After a calculation it is an equals sign."""
        if self.terms:
            self.on_equals(label, start, end)

    def on_word(self, word: str, start: int, end: int) -> None:
        lowered = word.lower()
        if lowered in tokens.SIGN_WORDS:
            self.on_sign(tokens.SIGN_WORDS[lowered], start, end)
        elif lowered in tokens.EQUALS_WORDS and not self.excused:
            self.on_equals(word, start, end)
        elif lowered in tokens.LINE_END_WORDS:
            self.on_line_end(word, start, end)
        else:
            self.on_stray(start, end)

    def on_stray(self, start: int, end: int) -> None:
        if self.excused and self.problems[-1] is self.stray:
            start = self.problems.pop().start  # a whole sentence is one slip
        text = self.text[start:end].replace("\t", " ")
        if text.isprintable():
            self.stray = problems.STRAY_TEXT.at(start, end, text)
        else:
            self.stray = problems.STRAY_CHARACTER.at(start, end)
        self.stumble(self.stray)

    def count_number(self, start: int) -> None:
        self.count += 1
        if self.count > problems.MAX_NUMBERS:
            raise TooLongError(
                problems.TOO_MANY_NUMBERS.at(start, len(self.text), problems.MAX_NUMBERS)
            )

    def stumble(self, problem: Problem) -> None:
        self.problems.append(problem)
        self.place, self.excused = (problem.start, problem.end), True

    def add(self, operand: Value, start: int, end: int) -> None:
        sign = self.sign
        if sign is None or self.excused or self.minus is not None:
            sign = self.take_sign(start, end)
        self.terms.append(Term(sign, operand, start, end))
        self.sign = None

    def take_sign(self, start: int, end: int) -> str:
        """The sign of a term that begins here: written, implied, or unknown after a slip."""
        if self.minus is not None:
            self.stumble(problems.LEADING_MINUS.at(self.minus, self.minus + 1))
            self.minus = None
        if self.sign is None and not self.excused:
            if self.terms[-1].sign != "/":
                return "*"
            self.stumble(problems.PRODUCT_AFTER_DIVISION.at(self.terms[-1].start, end))
        if not self.excused and self.sign is not None:
            return self.sign
        self.excused = False
        if self.sign is not None:
            self.terms.append(Term(self.sign, None, start, end))
        elif self.terms[-1].sign == "/":
            self.terms[-1] = self.terms[-1]._replace(sign=UNKNOWN_SIGN)
        return UNKNOWN_SIGN

    def finish_terms(self) -> None:
        """Supply the term that a last sign is waiting for."""
        if self.sign is None:
            return
        if self.minus is not None:
            self.place, self.minus = (self.minus, self.minus + 1), None
        if not self.excused:
            self.stumble(problems.NO_NUMBER_AFTER.at(*self.place))
        self.add(None, *self.place)

    def finish_side(self) -> None:
        if self.terms or self.minus is not None:
            self.finish_terms()
        if self.brackets or self.unbalanced:
            self.drop_brackets()
        if self.terms and not self.lost:
            self.sides.append(self.terms)
        self.terms, self.sign, self.excused = [], "+", False

    def drop_brackets(self) -> None:
        """Without matching brackets the order of the steps is unknown, so keep only the numbers."""
        self.problems += [problems.NEVER_CLOSED.at(b.start, b.start + 1) for b in self.brackets]
        terms = [term for bracket in self.brackets for term in bracket.terms] + self.terms
        self.terms = [term._replace(sign=UNKNOWN_SIGN) for term in terms]
        self.brackets, self.unbalanced = [], False


_HANDLERS: dict[int, Callable[[_Reader, str, int, int], None]] = {
    group: getattr(_Reader, f"on_{kind}") for kind, group in tokens.TOKEN.groupindex.items()
}
