"""Following the lines of an answer, of which the last may sum up the others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.chains import follow
from numdeck_service.numbers_game.answers.pool import Pool, largest_first
from numdeck_service.numbers_game.answers.problems import OF_NOTATION, Problem
from numdeck_service.numbers_game.answers.summary import is_closing, step_or_summary
from numdeck_service.numbers_game.answers.terms import Line, Value, is_result
from numdeck_service.numbers_game.operations import Number
from numdeck_service.numbers_game.steps import StepRules


class Working(NamedTuple):
    """Lines that have been followed."""

    lines: list[Line]
    pools: list[Pool]
    """The hand, and then the pool after each line, which holds that line's problems."""
    problems: list[Problem]

    @property
    def result(self) -> Value:
        return self.pools[-1].last

    @property
    def first_faulty_line(self) -> int | None:
        """Its index. Cards that are left unused are the fault of no line."""
        return next((at for at, pool in enumerate(self.pools[1:]) if pool.problems), None)


def work_through(lines: list[Line], numbers: Sequence[int], rules: StepRules) -> Working:
    """Follow the lines, however an = at the end of one is best read."""
    hand = [Pool(numbers, rules)]
    joined = _join(lines, only_results=False) if len(lines) > 1 else lines
    working = go_on(hand, joined)
    if working.problems and len(joined) < len(lines):
        apart = go_on(hand, _join(lines, only_results=True))
        return min(working, apart, key=lambda each: problems.unlikeliness(each.problems))
    first, *rest = joined
    is_doubtful = first.is_labelled and (working.problems or rules.use_all)
    if rest and (is_doubtful or working.first_faulty_line):
        summed_up = go_on(hand, [*rest, first])  # the summary may have come first
        if summed_up.first_faulty_line is None and summed_up.result == working.result:
            return summed_up
    return working


def go_on(pools: list[Pool], lines: list[Line]) -> Working:
    """Follow the lines that come after these pools."""
    pools = [*pools, *each_pool(pools, lines)]
    found = [problem for pool in pools for problem in pool.problems]
    if pools[0].rules.use_all and not any(problem.code in OF_NOTATION for problem in found):
        found += unused(pools[-1], lines[-1])
    return Working(lines, pools, found)


def each_pool(pools: list[Pool], lines: list[Line]) -> Iterator[Pool]:
    """The pool after each line that comes after these pools."""
    pools = pools[:]
    for at in range(len(pools) - 1, len(lines)):
        is_a_check = lines[at].is_labelled and pools[0].rules.use_all  # it must use up no card
        if at and (is_a_check or is_closing(lines, at)):
            pools.append(step_or_summary(pools, lines[at]))
        else:
            pools.append(follow(pools[-1], lines[at]))
        yield pools[-1]


def unused(pool: Pool, last_line: Line) -> list[Problem]:
    """The problem, if any, that cards which must be used do not feed the last result."""
    if not pool.rules.use_all or len(used := pool.results[-1].numbers) >= len(pool.dealt):
        return []
    left: Counter[Number] = Counter(pool.dealt)
    left.subtract(used)
    return [problems.UNUSED.at(*last_line.span, largest_first(left.elements()))]


def _join(lines: list[Line], only_results: bool) -> list[Line]:
    """An = at the end of a line may lead into the next line, or may stand alone."""
    joined = lines[:1]
    for line in lines[1:]:
        before = joined[-1]
        fits = before.trails and (not only_results or is_result(before) or is_result(line))
        if fits and not line.goes_on:
            joined[-1] = before._replace(sides=before.sides + line.sides, trails=line.trails)
        else:
            joined.append(line)
    return joined
