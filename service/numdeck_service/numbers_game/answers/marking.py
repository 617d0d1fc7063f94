"""From the text of an answer to its result, or to all that is wrong with it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from numdeck_service.numbers_game.answers import notation, numerals, problems, slips
from numdeck_service.numbers_game.answers.edited import Edited
from numdeck_service.numbers_game.answers.layout import layouts
from numdeck_service.numbers_game.answers.problems import (
    OF_NOTATION,
    Problem,
    ProblemCode,
    TooLongError,
)
from numdeck_service.numbers_game.answers.reading import read
from numdeck_service.numbers_game.answers.shortcut import plain_steps
from numdeck_service.numbers_game.answers.working import work_through
from numdeck_service.numbers_game.steps import Step, StepRules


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
    plain = notation.make_plain(text)
    if steps := plain_steps(text if strict else plain.text, numbers, rules):
        return Marking(int(steps[-1].result), len(steps) + 1, tuple(steps), ())
    marking = _mark_reading(plain, numbers, rules, with_numerals=False)
    if marking.result is None and not marking.problems:
        return _refuse([problems.BLANK.at(0, len(text))])
    if marking.problems and marking.problems[0].code is ProblemCode.TOO_LONG:
        return marking
    if strict:
        found = [*marking.problems, *_apart_from(marking.problems, notation.strict_problems(text))]
        return _refuse(found) if found else marking
    if marking.problems:
        for other in _other_readings(plain, marking, numbers, rules):
            if other.result is not None:
                return other
            if other.problems and _unlikeliness(other) <= _unlikeliness(marking):
                marking = other
    return marking


def _other_readings(
    plain: Edited, first: Marking, numbers: Sequence[int], rules: StepRules
) -> Iterator[Marking]:
    """The readings that are tried if the text is not legal as it stands."""
    # Working has fewer steps than cards, and a step seldom has more than two equals signs.
    may_be_working = plain.text.count("=") <= 2 * len(numbers)
    for layout in layouts(plain):
        has_numerals = numerals.may_be_in(layout.text)
        if has_numerals and rules.allow_fractions:
            yield _mark_reading(layout, numbers, rules, with_numerals=True)
            continue
        reading = first if layout is plain else _mark_reading(layout, numbers, rules, False)
        yield reading
        # Where steps are whole, 7.5 is read only so that 75/10=7.5 is one problem.
        is_inexact = any(p.code is ProblemCode.INEXACT_DIVISION for p in reading.problems)
        if has_numerals and is_inexact and may_be_working:
            yield _mark_reading(layout, numbers, rules, with_numerals=True)


def _unlikeliness(reading: Marking) -> tuple[int, int]:
    """Of two readings with as many problems, the likelier understood more of what was written."""
    return len(reading.problems), sum(each.code in OF_NOTATION for each in reading.problems)


def _mark_reading(
    source: Edited, numbers: Sequence[int], rules: StepRules, with_numerals: bool
) -> Marking:
    """One reading. That of a blank text has neither a result nor problems."""
    try:
        lines, found = read(source.text, with_numerals)
    except TooLongError as error:
        return _refuse(source.place([error.problem]))
    if not lines:
        return _refuse(source.place(found))
    working = work_through(lines, numbers, rules)
    if found:
        return _refuse(source.place(found + slips.despite(found, source.text, working.problems)))
    if working.problems:
        return _refuse(source.place(slips.problems_of(working)))
    steps = working.pools[-1].steps()
    return Marking(working.result, len(steps) + 1, steps, ())


def _apart_from(found: Sequence[Problem], others: Iterator[Problem]) -> list[Problem]:
    """The other problems, less those at a place whose notation is already at fault."""
    marked: set[int] = set()
    for problem in found:
        if problem.code in OF_NOTATION:
            marked.update(range(problem.start, problem.end))
    return [other for other in others if marked.isdisjoint(range(other.start, other.end))]


def _refuse(found: list[Problem]) -> Marking:
    in_order = sorted(found, key=lambda problem: (problem.start, problem.end))
    return Marking(None, 0, (), tuple(in_order[: problems.MAX_PROBLEMS]))
