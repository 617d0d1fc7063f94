"""A closing summary: a line that makes the working's result again, such as `Answer: 75*4-6=294`.

It is worked out from the numbers as they stood before some earlier line, and its pool then takes
the working's place. It must use just the cards that the working used, so it never raises a mark.
"""

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.chains import follow, state
from numdeck_service.numbers_game.answers.pool import Intermediate, Pool, largest_first
from numdeck_service.numbers_game.answers.problems import OF_NUMBERS, Problem, ProblemCode
from numdeck_service.numbers_game.answers.terms import Line, Value, bare_number, is_result

_MOST_CLOSING_LINES = 3


def is_closing(lines: list[Line], at: int) -> bool:
    """Whether nothing follows this line but the answer, said again."""
    later = lines[at + 1 :]
    is_said_again = (line.is_labelled or is_result(line) for line in later)
    return len(later) < _MOST_CLOSING_LINES and all(is_said_again)


def step_or_summary(pools: list[Pool], line: Line) -> Pool:
    """The pool after a closing line, which is one more step unless it reads better as a summary."""
    as_step = follow(pools[-1], line)
    if line.goes_on:
        return as_step
    if as_step.problems:
        return _as_summary(pools, line, as_step)
    # A repeat of the working may be legal as a step too, and use up spare copies of its cards.
    result = pools[-1].results[-1]
    steps = len(as_step.worked) - len(pools[-1].worked)
    may_repeat = steps > 0 if line.is_labelled else steps > 1 and as_step.last == result.value
    if may_repeat and as_step.rules.use_all:
        for start in _starts(pools, line):
            summary = follow(start, line)
            if not summary.problems and _repeats(summary, start, result, line):
                return summary
    return as_step


def _as_summary(pools: list[Pool], line: Line, as_step: Pool) -> Pool:
    """The pool after a line that fails as one more step."""
    earlier = [problem for pool in pools for problem in pool.problems]
    if line.is_labelled and is_result(line):
        return _without_repeats(state(pools[-1], line.sides[0]), earlier)
    if not _lacks_numbers(as_step):
        return as_step

    result = pools[-1].results[-1]
    uses_result = any(each is result for each in as_step.used_results)
    best = as_step
    for start in _starts(pools, line):
        summary = follow(start, line)
        agrees = _agrees(summary, start, result.value, line)
        if not (agrees or line.is_labelled or earlier or _has_the_cards(summary, result, line)):
            continue  # a second go at the cards
        # Worked from the whole hand, a line that takes the working further is an answer by itself.
        finishes = agrees and start is pools[0] and summary.last != result.value
        if not (summary.problems or earlier or finishes or _repeats(summary, start, result, line)):
            summary.problems.append(
                problems.SUMMARY_OF_OTHER_CARDS.at(*line.span, largest_first(result.numbers))
                if agrees
                else problems.SUMMARY_DIFFERS.at(*line.span, summary.last, result.value)
            )
        if not _without_repeats(summary, earlier).problems:
            return summary
        # A line that needs the last result is one more step, whatever its label says.
        is_step = uses_result and _lacks_numbers(summary)
        if not is_step and len(summary.problems) < len(best.problems) + line.is_labelled:
            best = summary
    return best


def _lacks_numbers(pool: Pool) -> bool:
    """Whether a line's numbers are not there, which also makes 8/1/3 ambiguous."""
    return any(each.code in (*OF_NUMBERS, ProblemCode.AMBIGUOUS) for each in pool.problems)


def _starts(pools: list[Pool], line: Line) -> list[Pool]:
    """The latest pools that serve the line's calculation best, and then the hand."""
    hand = pools[0]
    calculation = next((side for side in line.sides if bare_number(side) is None), line.sides[0])

    def faults(pool: Pool) -> int:
        trial = pool.fork()
        trial.work_out(calculation[: 2 * len(hand.dealt)])
        return len(trial.problems)

    # A working has fewer steps than its hand has cards.
    tried = [(faults(pool), pool) for pool in [*pools[1:-1][: -len(hand.dealt) - 1 : -1], hand]]
    fewest = min(count for count, _ in tried)
    best = [pool for count, pool in tried[:-1] if count == fewest]
    return [*(best[:1] if fewest else best), hand]


def _agrees(summary: Pool, start: Pool, result: Value, line: Line) -> bool:
    """Whether it makes the working's result. Under a label, it may also take that further."""
    if summary.last is None or result is None or summary.last == result:
        return True
    on_the_way = (step.value for step in summary.worked[len(start.worked) :])
    return bool(line.is_labelled or summary.problems) and result in on_the_way


def _repeats(summary: Pool, start: Pool, result: Intermediate, line: Line) -> bool:
    """Whether a legal summary makes the working's result from just the working's cards."""
    if summary.last is None or result.value is None:
        return True
    if summary.last == result.value:
        return largest_first(summary.results[-1].numbers) == largest_first(result.numbers)
    return line.is_labelled and any(
        step.value == result.value and largest_first(step.cards) == largest_first(result.numbers)
        for step in summary.worked[len(start.worked) :]
    )


def _has_the_cards(summary: Pool, result: Intermediate, line: Line) -> bool:
    """Whether it has just the cards of several steps, and states no result of its own."""
    cards = largest_first(summary.results[-1].numbers)
    return len(line.sides) == 1 and len(cards) > 2 and cards == largest_first(result.numbers)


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
