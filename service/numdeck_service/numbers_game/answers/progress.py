"""Working that is still being written: how far it has got, and where it could be taken up again.

Nothing is parsed here. Each beginning of the text is read by `marking`, as an answer would be.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, dropwhile, pairwise, takewhile
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.numbers_game.answers import joins, problems
from numdeck_service.numbers_game.answers.marking import Reading, read_leniently
from numdeck_service.numbers_game.answers.pool import largest_first
from numdeck_service.numbers_game.answers.problems import Problem
from numdeck_service.numbers_game.answers.terms import Value
from numdeck_service.numbers_game.answers.tokens import BEFORE_A_RESULT, Token, tokenize
from numdeck_service.numbers_game.expressions import last_steps
from numdeck_service.numbers_game.operations import OPERATIONS, Number
from numdeck_service.numbers_game.steps import Step, StepRules

_ENDS = {"LINE_END", "END"}


class Point(NamedTuple):
    """A place in a text up to which its working is legal."""

    at: int
    position: tuple[Number, ...]
    """The unspent cards and results there, largest first."""
    results: tuple[Value, ...] = ()
    """Those of them that the pupil has made."""


class WrittenLine(NamedTuple):
    """A line as the pupil sees it, whatever it holds. The first is number 1."""

    number: int
    start: int
    end: int


class Progress:
    """One text, read as working that may go on."""

    def __init__(self, text: str, numbers: Sequence[int], rules: StepRules) -> None:
        self._text = text[: problems.MAX_CHARACTERS + 1]  # no point lies past the limit
        self._numbers = numbers
        self._rules = rules._replace(use_all=False)  # the other cards may be still to come
        self._whole = read_leniently(text, numbers, self._rules)
        self._tokens = _placed_tokens(self._whole)
        faults = (each for each in self._whole.marking.problems if not self._is_open_end(each))
        self.mistake: Problem | None = next(faults, None)
        """The first problem, apart from the last calculation's being unfinished."""

    def points(self, budget: Budget) -> Iterator[Point]:
        """Each point from which the working could go on, latest first. The last is the hand."""
        tokens = self._tokens
        if self._whole.pools and tokens[-1].kind not in BEFORE_A_RESULT:
            yield _point(len(self._text), self._whole)
        elif self.mistake and tokens and self.mistake.start >= tokens[-1].end:
            # The text passes the limit on length in a remark, which has no token.
            at = max(line_at(self._text, self.mistake.start).start, tokens[-1].end)
            if (reading := self._read(at)).pools:
                yield _point(at, reading)
        limit = self.mistake.end if self.mistake else len(self._text)
        for before, token in reversed([*pairwise(tokens)]):
            starts_line = before.kind in _ENDS and token.kind not in _ENDS
            awaits_result = token.kind in BEFORE_A_RESULT and self._is_in_last_side(token.end)
            may_part = starts_line or token.kind == "SIGN" or (awaits_result and not self.mistake)
            if not may_part or token.start > limit:
                continue
            budget.check()
            at = self._start_of(token, before)
            reading = self._read(at)
            if not reading.pools:
                limit = min([limit, *(problem.end for problem in reading.marking.problems)])
            elif starts_line or _is_complete(reading, token):
                yield _point(at, reading)
        start = line_at(self._text, tokens[0].start).start if tokens else 0
        yield Point(start, largest_first(self._numbers))

    def steps_to(self, point: Point) -> tuple[Step, ...]:
        """Every step before a point, whether or not the last line uses it."""
        pools = self._read(point.at).pools
        return last_steps(pools[-1].worked) if pools else ()

    def _read(self, end: int) -> Reading:
        return read_leniently(self._text[:end], self._numbers, self._rules)

    def _start_of(self, token: Token, before: Token) -> int:
        """Where what a token begins is written. At the head of a line, that is the whole line."""
        line = line_at(self._text, token.start)
        earlier = (each for each in self._tokens if line.start <= each.start < token.start)
        is_first = before.kind in _ENDS and all(each.kind in _ENDS for each in earlier)
        return line.start if is_first else token.start

    def _is_open_end(self, problem: Problem) -> bool:
        """Whether writing on at the end of the text could put a problem right."""
        if problem.message_id == problems.NO_NUMBER_AFTER.message_id:
            return problem.end > self._tokens[-1].start
        is_unclosed = problem.message_id == problems.NEVER_CLOSED.message_id
        return is_unclosed and self._is_in_last_side(problem.end)

    def _is_in_last_side(self, at: int) -> bool:
        later = {token.kind for token in self._tokens if token.start >= at}
        return later.isdisjoint(_ENDS | BEFORE_A_RESULT)


def without_aim(text: str, reading: Reading, target: int) -> str:
    """The text with spaces for the target and its "=", if they head the last line."""
    match _last_line(reading):
        case [aim, equals, *_] if aim.text.lstrip("0") == str(target) and equals.kind == "EQUALS":
            return _blanked(text, [aim, equals])
    return text


def without_open_brackets(text: str, reading: Reading) -> str:
    """The text with spaces for the brackets at the head of its last line that are still open."""
    line = _last_line(reading)
    if any(token.kind in BEFORE_A_RESULT for token in line):
        return text
    depths = [*accumulate((each.kind == "OPENING") - (each.kind == "CLOSING") for each in line)]
    # Only a leading bracket makes the depth exceed its own index, and it stays so until closed.
    return _blanked(text, [token for at, token in enumerate(line) if min(depths[at:]) > at])


def line_at(text: str, at: int) -> WrittenLine:
    """The line that holds a place in a text which is not empty."""
    lines = text[: at + 1].splitlines(keepends=True)
    *_, start, _ = accumulate(map(len, lines), initial=0)
    written = text[start:].splitlines()[0]
    return WrittenLine(len(lines), start, start + len(written.rstrip()))


def _placed_tokens(reading: Reading) -> list[Token]:
    """Its tokens, less the line ends at either end, with their places in the text as sent."""
    tokens = joins.decide(tokenize(reading.source.text))
    written = [at for at, token in enumerate(tokens) if token.kind not in _ENDS]
    tokens = tokens[written[0] : written[-1] + 1] if written else []
    if sources := reading.source.sources:
        for token in tokens:
            token.start, token.end = sources[token.start][0], sources[token.end - 1][1]
    return tokens


def _last_line(reading: Reading) -> list[Token]:
    """The tokens after the last line end, less any label such as "Answer:"."""
    line = takewhile(lambda token: token.kind not in _ENDS, reversed(_placed_tokens(reading)))
    return [*dropwhile(lambda token: token.kind in BEFORE_A_RESULT, [*line][::-1])]


def _blanked(text: str, tokens: list[Token]) -> str:
    """The text with spaces for these tokens, so that every other place stays where it is."""
    for token in tokens:
        text = text[: token.start] + " " * (token.end - token.start) + text[token.end :]
    return text


def _is_complete(reading: Reading, following: Token) -> bool:
    """Whether the last line has taken steps that stand, whatever comes after the next token.

    `75*4` does before any sign, but `75+4` does not before a times.
    """
    *_, before, after = reading.pools
    binding = OPERATIONS[following.text].precedence if following.kind == "SIGN" else 0
    signs = [term.sign for term in reading.lines[-1].sides[-1][1:]]
    has_step = len(after.worked) != len(before.worked)
    return has_step and all(OPERATIONS[sign].precedence >= binding for sign in signs)


def _point(at: int, reading: Reading) -> Point:
    pool = reading.pools[-1]
    made = (each.value for each in pool.results if each.expression and each.expression.operation)
    return Point(at, largest_first(pool.on_table()), tuple(made))
