"""What the equals signs of a line mean: a stated result, running on, or simplifying."""

from collections.abc import Callable, Iterator

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.arithmetic import Evaluator
from numdeck_service.numbers_game.answers.pool import Pool
from numdeck_service.numbers_game.answers.problems import ProblemCode
from numdeck_service.numbers_game.answers.terms import Side, Value, bare_number, fraction_at
from numdeck_service.numbers_game.steps import StepRules

_ANY_STEP = StepRules(allow_fractions=True)


def follow(pool: Pool, sides: list[Side]) -> Pool:
    """The pool after a line, under its first legal reading or else its likeliest one."""
    if len(sides) == 1:
        pool.work_out(sides[0])
        return pool
    best = first_legal(_readings(pool, sides))
    best.problems += pool.problems
    return best


def first_legal(readings: Iterator[Pool]) -> Pool:
    """The first reading with no problem, or else the one whose sums are most nearly right."""
    illegal = []
    for reading in readings:
        if not reading.problems:
            return reading
        illegal.append(reading)
    return min(illegal, key=_unlikeliness)


def _unlikeliness(reading: Pool) -> tuple[int, int]:
    codes = [problem.code for problem in reading.problems]
    return codes.count(ProblemCode.WRONG_ARITHMETIC), len(codes)


def _readings(pool: Pool, sides: list[Side]) -> Iterator[Pool]:
    stated = 0
    while stated < len(sides) - 1 and isinstance(bare_number(sides[stated]), int):
        stated += 1
    # In "-6 = 294" the pupil is going on from the line above: the minus is what to point at.
    if stated == 1 and bare_number(sides[1]) is not None and _is_negative(bare_number(sides[0])):
        stated = 0
    yield _read(pool, sides, stated, _run_on)
    yield _read(pool, sides, stated, _simplify)
    # Unlike a whole number, 1/3 before the first = may be the calculation or its result.
    if pool.rules.allow_fractions and stated == 0 and bare_number(sides[0]) is not None:
        yield _read(pool, sides, 1, _run_on)
        yield _read(pool, sides, 1, _simplify)


def _is_negative(value: Value) -> bool:
    return value is not None and value < 0


def _read(pool: Pool, sides: list[Side], stated: int, go_on: Callable[[Pool, Side], None]) -> Pool:
    """One reading: so many stated results, then a calculation, then sides that go on from it."""
    pool = pool.fork()
    first = pool.work_out(sides[stated])
    for side in sides[stated + 1 :]:
        go_on(pool, side)
    last = pool.results[-1].value
    for side in sides[:stated]:
        claim = bare_number(side)
        if last is None or claim not in (first, last):
            _check(pool, claim, side[0].start, side[-1].end)
    return pool


def _run_on(pool: Pool, side: Side) -> None:
    """The side starts from the last result, and takes its other numbers from the pool."""
    last = pool.results[-1].value
    opening = side
    while isinstance(number := opening[0].operand, list):
        opening = number
    fraction = fraction_at(opening, 0)
    is_bare = bare_number(side) is not None
    if fraction is not None and number != last and (is_bare or not isinstance(last, int)):
        _check(pool, fraction, opening[0].start, opening[1].end)
    else:
        _check(pool, number, opening[0].start, opening[0].end)
        is_bare = is_bare and fraction is None
    if not is_bare:
        pool.work_out(side)


def _simplify(pool: Pool, side: Side) -> None:
    """The side says the last result another way, so it uses no number and may take any step."""
    evaluator = Evaluator(_ANY_STEP)
    expression = evaluator.evaluate(side)
    value, last = expression.value if expression else None, pool.results[-1].value
    pool.problems += evaluator.problems
    start, end = side[0].start, side[-1].end
    if bare_number(side) is None and None not in (value, last) and value != last:
        pool.problems.append(problems.UNEQUAL_SIDES.at(start, end, value, last))
        pool.restate(value)
    elif value is not None:
        _check(pool, value, start, end)


def _check(pool: Pool, claim: Value, start: int, end: int) -> None:
    """Check a stated value against the last result."""
    last = pool.results[-1].value
    if claim != last:
        if claim is not None and last is not None:
            pool.problems.append(problems.WRONG_RESULT.at(start, end, last, claim))
        pool.restate(claim)
