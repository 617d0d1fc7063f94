"""A closing summary: a line that makes the working's result again, such as `Answer: 75*4-6=294`.

It is worked out from the numbers as they stood before some earlier line, and its pool then takes
the working's place. So it is checked like any other line, and gains no number.
"""

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.chains import follow, state
from numdeck_service.numbers_game.answers.pool import Intermediate, Pool
from numdeck_service.numbers_game.answers.problems import OF_NUMBERS, Problem, ProblemCode
from numdeck_service.numbers_game.answers.terms import Line, Value, bare_number, is_result

_MOST_CLOSING_LINES = 3


def is_closing(lines: list[Line], at: int) -> bool:
    """Whether nothing follows this line but the answer, said again."""
    later = lines[at + 1 :]
    is_said_again = (line.is_labelled or is_result(line) for line in later)
    return len(later) < _MOST_CLOSING_LINES and all(is_said_again)


def as_summary(pools: list[Pool], line: Line, as_step: Pool) -> Pool:
    """The pool after a line that fails as one more step, if it reads better as a summary."""
    earlier = [problem for pool in pools for problem in pool.problems]
    if line.is_labelled and is_result(line):
        return _without_repeats(state(pools[-1], line.sides[0]), earlier)
    if line.goes_on or not _lacks_numbers(as_step):
        return as_step

    result = pools[-1].results[-1]
    uses_result = any(each is result for each in as_step.used_results)
    best = as_step
    for start in _starts(pools, line):
        summary = follow(start, line)
        if not _agrees(summary, start, result.value, line):
            if not (line.is_labelled or earlier or _repeats_the_cards(summary, result, line)):
                continue  # a second go at the cards
            if not summary.problems:
                values = summary.results[-1].value, result.value
                summary.problems.append(problems.SUMMARY_DIFFERS.at(*line.span, *values))
        if not _without_repeats(summary, earlier).problems:
            return summary
        # A line that needs the last result is one more step, whatever its label says.
        is_step = uses_result and _lacks_numbers(summary)
        if not is_step and len(summary.problems) < len(best.problems) + line.is_labelled:
            best = summary
    return best


def _lacks_numbers(pool: Pool) -> bool:
    return any(problem.code in OF_NUMBERS for problem in pool.problems)


def _starts(pools: list[Pool], line: Line) -> list[Pool]:
    """The latest pool that serves the line's calculation best, and then the hand."""
    hand = pools[0]
    calculation = next((side for side in line.sides if bare_number(side) is None), line.sides[0])

    def faults(pool: Pool) -> int:
        trial = pool.fork()
        trial.work_out(calculation[: 2 * len(hand.dealt)])
        return len(trial.problems)

    # A working has fewer steps than its hand has cards.
    latest = min([*pools[-2 : -len(hand.dealt) - 2 : -1], hand], key=faults)
    return [hand] if latest is hand else [latest, hand]


def _agrees(summary: Pool, start: Pool, result: Value, line: Line) -> bool:
    """Whether it makes the working's result. Under a label, it may also take that further."""
    made = summary.results[-1].value
    if made is None or result is None or made == result:
        return True
    on_the_way = (step.value for step in summary.worked[len(start.worked) :])
    return bool(line.is_labelled or summary.problems) and result in on_the_way


def _repeats_the_cards(summary: Pool, result: Intermediate, line: Line) -> bool:
    """Whether it has just the cards of several steps, and states no result of its own."""
    cards = sorted(summary.results[-1].numbers)
    return len(line.sides) == 1 and len(cards) > 2 and cards == sorted(result.numbers)


def _without_repeats(summary: Pool, earlier: list[Problem]) -> Pool:
    """A summary of faulty working repeats its faults, and cannot be expected to agree with it."""
    if earlier:
        said = [(problem.message_id, problem.arguments) for problem in earlier]
        summary.problems = [
            problem
            for problem in summary.problems
            if problem.code is not ProblemCode.WRONG_ARITHMETIC
            and (problem.message_id, problem.arguments) not in said
        ]
    return summary
