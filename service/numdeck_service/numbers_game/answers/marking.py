"""From the text of an answer to its result, or to all that is wrong with it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from numdeck_service.numbers_game.answers import notation, numerals, problems, slips
from numdeck_service.numbers_game.answers.advice import Advice, advise
from numdeck_service.numbers_game.answers.edited import Edited
from numdeck_service.numbers_game.answers.layout import layouts
from numdeck_service.numbers_game.answers.numerals import Numerals
from numdeck_service.numbers_game.answers.pool import Pool
from numdeck_service.numbers_game.answers.problems import (
    OF_NOTATION,
    Problem,
    ProblemCode,
    TooLongError,
)
from numdeck_service.numbers_game.answers.reading import read
from numdeck_service.numbers_game.answers.shortcut import may_lack_brackets, plain_steps
from numdeck_service.numbers_game.answers.terms import Line
from numdeck_service.numbers_game.answers.working import work_through
from numdeck_service.numbers_game.steps import Step, StepRules


class Marking(NamedTuple):
    """What an answer makes and how. With problems it has no result, numbers or steps."""

    result: int | Fraction | None
    numbers_used: int
    steps: tuple[Step, ...]
    problems: tuple[Problem, ...]
    advice: tuple[Advice, ...] = ()


class Reading(NamedTuple):
    """One way to read a text."""

    marking: Marking
    source: Edited
    lines: list[Line]
    """Empty unless all of the text could be read."""
    pools: Sequence[Pool] = ()
    """The hand, and then the pool after each line. Empty unless the text is legal."""


def mark(
    text: str,
    numbers: Sequence[int],
    rules: StepRules,
    strict: bool = False,
    target: int | None = None,
) -> Marking:
    """Mark an answer made from these numbers. The target is for advice. No text makes it raise."""
    if len(text) > problems.MAX_CHARACTERS:
        return _refuse_length(text)
    plain = notation.make_plain(text)
    if steps := plain_steps(text if strict else plain.text, numbers, rules):
        marking = Marking(int(steps[-1].result), len(steps) + 1, tuple(steps), ())
        misses = target is not None and target != marking.result
        if not (misses and may_lack_brackets(plain.text, numbers, rules, target)):
            return marking
    marking, source, lines, _ = _likeliest(plain, numbers, rules, strict)
    if marking.result is None and not marking.problems:
        return _refuse([problems.BLANK.at(0, len(text))])
    if strict and not _is_too_long(marking):
        found = [*marking.problems, *_apart_from(marking.problems, notation.strict_problems(text))]
        marking = _refuse(found) if found else marking
    if target is None or target == marking.result:
        return marking
    advice = advise(lines, numbers, rules, target)
    return marking._replace(advice=tuple(source.place(advice))) if advice else marking


def read_leniently(text: str, numbers: Sequence[int], rules: StepRules) -> Reading:
    """The reading that `mark` goes by, where notation is not strict."""
    if len(text) > problems.MAX_CHARACTERS:
        return Reading(_refuse_length(text), Edited(text[: problems.MAX_CHARACTERS]), [])
    return _likeliest(notation.make_plain(text), numbers, rules, strict=False)


def _likeliest(plain: Edited, numbers: Sequence[int], rules: StepRules, strict: bool) -> Reading:
    """The first legal reading, or else the one with the fewest problems."""
    best = _mark_reading(plain, numbers, rules, Numerals.NONE)
    if strict or not best.marking.problems or _is_too_long(best.marking):
        return best
    for other in _other_readings(plain, best, numbers, rules):
        if other.marking.result is not None:
            return other
        if other.marking.problems and _unlikeliness(other) <= _unlikeliness(best):
            best = other
    return best


def _other_readings(
    plain: Edited, first: Reading, numbers: Sequence[int], rules: StepRules
) -> Iterator[Reading]:
    """The readings that are tried if the text is not legal as it stands."""
    # Working has fewer steps than cards, and a step seldom has more than two equals signs.
    may_be_working = plain.text.count("=") <= 2 * len(numbers)
    for layout in layouts(plain):
        has_fractions = numerals.may_have_fractions(layout.text)
        taken = Numerals.FRACTIONS if has_fractions and rules.allow_fractions else Numerals.NONE
        is_read = layout is plain and not taken
        yield (reading := first if is_read else _mark_reading(layout, numbers, rules, taken))
        codes = {problem.code for problem in reading.marking.problems}
        # Where steps are whole, 7.5 is read only so that 75/10=7.5 is one problem.
        if has_fractions and ProblemCode.INEXACT_DIVISION in codes and may_be_working:
            yield _mark_reading(layout, numbers, rules, Numerals.FRACTIONS)
        elif numerals.may_have_thousands(layout.text) and may_be_working:
            yield _mark_reading(layout, numbers, rules, taken | Numerals.THOUSANDS)


def _unlikeliness(reading: Reading) -> tuple[int, int]:
    """Of two readings with as many problems, the likelier understood more of what was written."""
    found = reading.marking.problems
    return len(found), sum(each.code in OF_NOTATION for each in found)


def _mark_reading(
    source: Edited, numbers: Sequence[int], rules: StepRules, taken: Numerals
) -> Reading:
    """One reading. That of a blank text has neither a result nor problems."""
    try:
        lines, found = read(source.text, taken)
    except TooLongError as error:
        lines, found = [], [error.problem]
    if not lines:
        return Reading(_refuse(source.place(found)), source, [])
    working = work_through(lines, numbers, rules)
    if found:
        found += slips.despite(found, source.text, working.problems)
        return Reading(_refuse(source.place(found)), source, [])
    if working.problems:
        return Reading(_refuse(source.place(slips.problems_of(working))), source, lines)
    steps = working.pools[-1].steps()
    return Reading(Marking(working.result, len(steps) + 1, steps, ()), source, lines, working.pools)


def _is_too_long(marking: Marking) -> bool:
    return bool(marking.problems) and marking.problems[0].code is ProblemCode.TOO_LONG


def _apart_from(found: Sequence[Problem], others: Iterator[Problem]) -> list[Problem]:
    """The other problems, less those at a place whose notation is already at fault."""
    marked: set[int] = set()
    for problem in found:
        if problem.code in OF_NOTATION:
            marked.update(range(problem.start, problem.end))
    return [other for other in others if marked.isdisjoint(range(other.start, other.end))]


def _refuse_length(text: str) -> Marking:
    limit = problems.MAX_CHARACTERS
    return _refuse([problems.TOO_MANY_CHARACTERS.at(limit, len(text), limit)])


def _refuse(found: list[Problem]) -> Marking:
    in_order = sorted(found, key=lambda problem: (problem.start, problem.end))
    return Marking(None, 0, (), tuple(in_order[: problems.MAX_PROBLEMS]))
