"""What the equals signs of a line mean: a stated result, running on, or simplifying."""

from collections.abc import Callable, Iterator

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.arithmetic import Arithmetic
from numdeck_service.numbers_game.answers.ledger import Ledger
from numdeck_service.numbers_game.answers.problems import ProblemCode
from numdeck_service.numbers_game.answers.terms import Side, Value, bare_number, fraction_at
from numdeck_service.numbers_game.steps import StepRules

_ANY_STEP = StepRules(allow_fractions=True)


def follow(ledger: Ledger, sides: list[Side]) -> Ledger:
    """The ledger after a line, under its first legal reading or else its likeliest one."""
    if len(sides) == 1:
        ledger.work_out(sides[0])
        return ledger
    best = first_legal(_readings(ledger, sides))
    best.problems += ledger.problems
    return best


def first_legal(readings: Iterator[Ledger]) -> Ledger:
    """Failing a legal reading, the one in which the pupil's sums are most nearly right."""
    illegal = []
    for reading in readings:
        if not reading.problems:
            return reading
        illegal.append(reading)
    return min(illegal, key=_unlikeliness)


def _unlikeliness(reading: Ledger) -> tuple[int, int]:
    codes = [problem.code for problem in reading.problems]
    return codes.count(ProblemCode.WRONG_ARITHMETIC), len(codes)


def _readings(ledger: Ledger, sides: list[Side]) -> Iterator[Ledger]:
    stated = 0
    while stated < len(sides) - 1 and isinstance(bare_number(sides[stated]), int):
        stated += 1
    # In "-6 = 294" the pupil is going on from the line above: the minus is the slip to point at.
    if stated == 1 and bare_number(sides[1]) is not None and _is_negative(bare_number(sides[0])):
        stated = 0
    yield _read(ledger, sides, stated, _run_on)
    yield _read(ledger, sides, stated, _simplify)
    # Unlike a whole number, 1/3 before the first = may be the calculation or its result.
    if ledger.rules.allow_fractions and stated == 0 and bare_number(sides[0]) is not None:
        yield _read(ledger, sides, 1, _run_on)
        yield _read(ledger, sides, 1, _simplify)


def _is_negative(value: Value) -> bool:
    return value is not None and value < 0


def _read(
    ledger: Ledger, sides: list[Side], stated: int, go_on: Callable[[Ledger, Side], None]
) -> Ledger:
    """One reading: so many stated results, then a calculation, then sides that go on from it."""
    ledger = ledger.fork()
    first = ledger.work_out(sides[stated])
    for side in sides[stated + 1 :]:
        go_on(ledger, side)
    last = ledger.results[-1].value
    for side in sides[:stated]:
        claim = bare_number(side)
        if last is None or claim not in (first, last):
            _check(ledger, claim, side[0].start, side[-1].end)
    return ledger


def _run_on(ledger: Ledger, side: Side) -> None:
    """The side starts from the last result, and pays for its other numbers."""
    last = ledger.results[-1].value
    opening = side
    while isinstance(number := opening[0].operand, list):
        opening = number
    fraction = fraction_at(opening, 0)
    is_bare = bare_number(side) is not None
    if fraction is not None and number != last and (is_bare or not isinstance(last, int)):
        _check(ledger, fraction, opening[0].start, opening[1].end)
    else:
        _check(ledger, number, opening[0].start, opening[0].end)
        is_bare = is_bare and fraction is None
    if not is_bare:
        ledger.work_out(side)


def _simplify(ledger: Ledger, side: Side) -> None:
    """The side says the last result another way, so it spends nothing and may take any step."""
    arithmetic = Arithmetic(_ANY_STEP)
    value, last = arithmetic.evaluate(side), ledger.results[-1].value
    ledger.problems += arithmetic.problems
    start, end = side[0].start, side[-1].end
    if bare_number(side) is None and None not in (value, last) and value != last:
        ledger.problems.append(problems.UNEQUAL_SIDES.at(start, end, value, last))
        ledger.restate(value)
    elif value is not None:
        _check(ledger, value, start, end)


def _check(ledger: Ledger, claim: Value, start: int, end: int) -> None:
    """Hold a stated value against the last result."""
    last = ledger.results[-1].value
    if claim != last:
        if claim is not None and last is not None:
            ledger.problems.append(problems.WRONG_RESULT.at(start, end, last, claim))
        ledger.restate(claim)
