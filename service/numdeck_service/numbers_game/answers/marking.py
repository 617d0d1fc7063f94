"""From the text of an answer to its result, or to all that is wrong with it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from numdeck_service.numbers_game.answers import notation, problems
from numdeck_service.numbers_game.answers.chains import first_legal, follow
from numdeck_service.numbers_game.answers.pool import Pool
from numdeck_service.numbers_game.answers.problems import Problem, ProblemCode, TooLongError
from numdeck_service.numbers_game.answers.reading import read
from numdeck_service.numbers_game.answers.terms import Line, bare_number
from numdeck_service.numbers_game.operations import Number
from numdeck_service.numbers_game.steps import Step, StepRules

_OF_NOTATION = (ProblemCode.SYNTAX, ProblemCode.AMBIGUOUS, ProblemCode.NOT_ALLOWED)


class Marking(NamedTuple):
    """What an answer makes and how. With problems it has no result, numbers or steps."""

    result: int | Fraction | None
    numbers_used: int
    steps: tuple[Step, ...]
    problems: tuple[Problem, ...]


def mark(text: str, numbers: Sequence[int], rules: StepRules, strict: bool = False) -> Marking:
    """Mark an answer made from these numbers. No text makes this raise."""
    if len(text) > problems.MAX_CHARACTERS:
        limit = problems.MAX_CHARACTERS
        return _refuse([problems.TOO_MANY_CHARACTERS.at(limit, len(text), limit)])
    try:
        lines, found = read(notation.make_plain(text))
    except TooLongError as error:
        return _refuse(notation.place_in(text, [error.problem]))
    if not lines:
        return _refuse(notation.place_in(text, found) or [problems.BLANK.at(0, len(text))])

    if len(lines) == 1:
        pool = _follow_all(lines, numbers, rules)
    else:
        pool = first_legal(_follow_all(each, numbers, rules) for each in _layouts(lines))
    last = pool.results[-1]
    if rules.use_all and len(last.numbers) < len(numbers) and not found:
        found.append(_unused(numbers, last.numbers, lines[-1]))
    found += pool.problems
    if found:
        found = notation.place_in(text, found)
    if strict:
        found += _apart_from(found, notation.strict_problems(text))
    if found:
        return _refuse(found)

    steps = pool.steps()
    return Marking(last.value, len(steps) + 1, steps, ())


def _follow_all(lines: list[Line], numbers: Sequence[int], rules: StepRules) -> Pool:
    pool = Pool(numbers, rules)
    for line in lines:
        pool = follow(pool, line.sides)
    return pool


def _layouts(lines: list[Line]) -> Iterator[list[Line]]:
    """An = at the end of a line may lead into the next line, or may stand alone."""
    joined = _join(lines, only_results=False)
    yield joined
    if len(joined) < len(lines):
        yield _join(lines, only_results=True)


def _join(lines: list[Line], only_results: bool) -> list[Line]:
    joined = lines[:1]
    for line in lines[1:]:
        before = joined[-1]
        if before.trails and (not only_results or _is_result(before) or _is_result(line)):
            joined[-1] = Line(before.sides + line.sides, line.trails)
        else:
            joined.append(line)
    return joined


def _is_result(line: Line) -> bool:
    return len(line.sides) == 1 and isinstance(bare_number(line.sides[0]), int)


def _unused(numbers: Sequence[int], cards: list[Number], line: Line) -> Problem:
    unused: Counter[Number] = Counter(numbers)
    unused.subtract(cards)
    start, end = line.sides[0][0].start, line.sides[-1][-1].end
    return problems.UNUSED.at(start, end, tuple(sorted(unused.elements(), reverse=True)))


def _apart_from(found: list[Problem], others: Iterator[Problem]) -> list[Problem]:
    """The other problems, less those at a place whose notation is already at fault."""
    marked: set[int] = set()
    for problem in found:
        if problem.code in _OF_NOTATION:
            marked.update(range(problem.start, problem.end))
    return [other for other in others if marked.isdisjoint(range(other.start, other.end))]


def _refuse(found: list[Problem]) -> Marking:
    found.sort(key=lambda problem: (problem.start, problem.end))
    return Marking(None, 0, (), tuple(found[: problems.MAX_PROBLEMS]))
