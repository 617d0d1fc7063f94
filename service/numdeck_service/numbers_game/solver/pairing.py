"""The small values that one step makes from two tables, as bits."""

from .arithmetic import quotient
from .bits import SMALL, Bits, bit, merge, merge_shifted, put
from .compiling import compiled, inlined
from .records import Array
from .rules import ADDS, DIVIDES, MULTIPLIES, SUBTRACTS
from .tables import TableStore, ValueTable, small_values, values_of


@compiled
def pair_up(
    made: Bits,
    store: TableStore,
    knowns: ValueTable,
    others: ValueTable,
    operations: int,
    low: int,
    limit: int,
) -> None:
    """Add the results from `low` up to `limit`, a multiple of 64. Some lower ones come too.

    The tables are sorted, so each loop stops where its results leave that range. A known value
    that is itself a sum is not added or subtracted: a smaller part's split does that term by term.
    """
    rising = values_of(store, others)
    falling = rising[::-1]
    if len(rising) == 0:
        return
    for known in values_of(store, knowns):
        if known >= SMALL or not bit(knowns.sums, known):
            if operations & ADDS and known < limit:
                merge_shifted(made, small_values(others), known, low, limit)
            if operations & SUBTRACTS:
                if known + low < SMALL:
                    merge_shifted(made, small_values(others), -known, low, limit)
                _other_differences(made, known, rising, falling, low, limit)
        if not operations & (MULTIPLIES | DIVIDES):
            continue
        if known == 0:
            put(made, 0, operations & MULTIPLIES != 0 or others.largest > 0)
        elif known == 1:
            merge(made, small_values(others), limit)
        else:
            if operations & MULTIPLIES:
                _products(made, known, rising, low, limit)
            if operations & DIVIDES:
                _quotients(made, known, rising, falling, low, limit)


@inlined
def _other_differences(
    made: Bits, known: int, rising: Array[int], falling: Array[int], low: int, limit: int
) -> None:
    """No shift takes a value from the known one, or the known one from a large value."""
    for other in rising:
        if known - other < low:
            break
        put(made, known - other, known - other < limit)
    if known + limit > SMALL:
        for other in falling:
            if other < max(SMALL, known):
                break
            put(made, other - known, other - known < limit)


@inlined
def _products(made: Bits, known: int, rising: Array[int], low: int, limit: int) -> None:
    largest_factor = quotient(limit - 1, known)
    for other in rising:
        if other > largest_factor:
            break
        if known * other >= low:
            put(made, known * other, 1)


@inlined
def _quotients(
    made: Bits, known: int, rising: Array[int], falling: Array[int], low: int, limit: int
) -> None:
    for other in falling:
        if other < known * low:
            break
        put_quotient(made, other, known, limit)
    largest_divisor = quotient(known, max(low, 1)) if known >= low else -1
    for other in rising:
        if other > largest_divisor:
            break
        if other > 0:
            put_quotient(made, known, other, limit)


@inlined
def put_quotient(made: Bits, dividend: int, divisor: int, limit: int) -> None:
    """Add a quotient if it is exact, in range and new: one test, which is seldom passed."""
    result = quotient(dividend, divisor)
    objections = (dividend - result * divisor) | max(result - limit + 1, 0) | bit(made, result)
    if objections == 0:
        put(made, result, 1)
