"""What the equals signs of a line mean: a stated result, running on, or simplifying."""

from collections.abc import Callable, Iterator

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.arithmetic import Evaluator
from numdeck_service.numbers_game.answers.numerals import Numeral
from numdeck_service.numbers_game.answers.pool import Pool
from numdeck_service.numbers_game.answers.terms import (
    Line,
    Side,
    Term,
    Unwritten,
    Value,
    bare_number,
    fraction_at,
    is_stated,
)
from numdeck_service.numbers_game.steps import StepRules

_ANY_STEP = StepRules(allow_fractions=True)


def follow(pool: Pool, line: Line) -> Pool:
    """The pool after a line, with the line's problems under its likeliest reading."""
    after = _likeliest(pool, line.sides)
    may_go_on = after.problems and pool.results and not line.is_labelled
    if may_go_on and (onward := _as_going_on(line.sides[0])):
        going_on = _likeliest(pool, [onward, *line.sides[1:]])
        is_no_result = after.problems[0].message_id == problems.LEADING_MINUS.message_id
        if is_no_result or len(going_on.problems) <= len(after.problems):
            return going_on
    return after


def state(pool: Pool, side: Side) -> Pool:
    """The pool after a bare number that states the last result."""
    pool = pool.fork()
    _check(pool, bare_number(side), side[0].start, side[-1].end)
    return pool


def _as_going_on(side: Side) -> Side | None:
    """A side that starts with a negative number, read as taking it from the last result."""
    _, number, start, end = side[0]
    if not isinstance(number, int | Numeral) or not _is_negative(number):
        return None
    last = Term("+", Unwritten.LAST_RESULT, start, start + 1)
    return [last, Term("-", -number, end - len(str(-number)), end), *side[1:]]


def _likeliest(pool: Pool, sides: list[Side]) -> Pool:
    """The first reading with no problem, or else the one whose sums are most nearly right."""
    if len(sides) == 1:
        pool = pool.fork()
        pool.work_out(sides[0])
        return pool
    illegal = []
    for reading in _readings(pool, sides):
        if not reading.problems:
            return reading
        illegal.append(reading)
    return min(illegal, key=lambda reading: problems.unlikeliness(reading.problems))


def _readings(pool: Pool, sides: list[Side]) -> Iterator[Pool]:
    stated = 0
    while stated < len(sides) - 1 and is_stated(sides[stated]):
        stated += 1
    # In "-6 = 294" the pupil is going on from another line: the minus is what to point at.
    if stated == 1 and bare_number(sides[1]) is not None and _is_negative(bare_number(sides[0])):
        stated = 0
    yield _read(pool, sides, stated, _run_on)
    if len(sides) > stated + 1:
        yield _read(pool, sides, stated, _simplify)
    # Unlike a whole number, 1/3 before the first = may be the calculation or its result.
    if pool.rules.allow_fractions and stated == 0 and bare_number(sides[0]) is not None:
        for go_on in (_run_on, _simplify):
            reading = _read(pool, sides, 1, go_on)
            if bare_number(sides[1]) is None or not reading.problems:
                yield reading


def _value(number: Value | Numeral) -> Value:
    return number.value if isinstance(number, Numeral) else number


def _is_negative(number: Value | Numeral) -> bool:
    return (_value(number) or 0) < 0


def _read(pool: Pool, sides: list[Side], stated: int, go_on: Callable[[Pool, Side], None]) -> Pool:
    """One reading: so many stated results, then a calculation, then sides that go on from it."""
    pool, steps_before = pool.fork(), len(pool.worked)
    first = pool.work_out(sides[stated])
    for side in sides[stated + 1 :]:
        go_on(pool, side)
    last = made = pool.last
    if last is not None and len(pool.worked) > steps_before:
        made = pool.worked[-1].value  # after a slip, the last result is the pupil's own
    for side in sides[:stated]:
        claim = bare_number(side)
        if last is None or _value(claim) not in (first, made, last):
            if made != last:
                pool.restate(made)
            _check(pool, claim, side[0].start, side[-1].end)
    return pool


def _run_on(pool: Pool, side: Side) -> None:
    """The side starts from the last result, and takes its other numbers from the pool."""
    last = pool.last
    opening = side
    while isinstance(number := opening[0].operand, list):
        opening = number
    assert not isinstance(number, Unwritten), "only the first side of a line goes on"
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
    start, end = side[0].start, side[-1].end
    if isinstance(claim := bare_number(side), Numeral):
        _check(pool, claim, start, end)
        return
    evaluator = Evaluator(_ANY_STEP)
    expression = evaluator.evaluate(side)
    value, last = expression.value if expression else None, pool.last
    pool.problems += evaluator.problems
    if pool.problems and pool.worked and value == pool.worked[-1].value:
        pool.restate(value)  # right again, after a side with a slip
    elif claim is None and None not in (value, last) and value != last:
        pool.problems.append(problems.UNEQUAL_SIDES.at(start, end, value, last))
        pool.restate(value)
    elif value is not None:
        _check(pool, value, start, end)


def _check(pool: Pool, claim: Value | Numeral, start: int, end: int) -> None:
    """Check a stated value against the last result."""
    last = pool.last
    if _value(claim) == last:
        return
    if isinstance(claim, Numeral) and isinstance(claim.value, int):
        pool.problems.append(claim.refusal.at(start, end))  # 300,300 may not be meant as thousands
    elif claim is not None and last is not None:
        pool.problems.append(problems.WRONG_RESULT.at(start, end, last, claim))
    # All that follows a rounded decimal is a little out, so none of it is checked.
    pool.restate(None if isinstance(claim, Numeral) else claim)
