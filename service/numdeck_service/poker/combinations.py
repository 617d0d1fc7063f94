"""The combinations that a display holds."""

from collections.abc import Iterator

from numdeck_service.poker.calculator import Root
from numdeck_service.poker.options import Combination

_RUNS = ["9876543210"[start : start + 5] for start in range(6)]
_ALL_DIFFERENT = {
    6: Combination.SIX_DIFFERENT,
    7: Combination.SEVEN_DIFFERENT,
    8: Combination.EIGHT_DIFFERENT,
}


def combinations(root: Root) -> Iterator[tuple[Combination, str]]:
    """Each combination on the display in chart order, made of its highest digits.

    Lesser ones count too, since a school's chart may pay more for a pair than for a trio.
    """
    digits = root.display.replace(".", "")
    different = "".join(sorted(set(digits), reverse=True))
    yield from _repeats(digits, different)
    for run in _RUNS:
        if run in different:
            yield Combination.RUN, run
            break
    if root.exact:
        yield Combination.PERFECT_SQUARE, digits
    if len(different) == len(digits) and len(digits) in _ALL_DIFFERENT:
        yield _ALL_DIFFERENT[len(digits)], digits


def positions(display: str, digits: str) -> list[int]:
    """Where a combination's digits stand: the first copies of each."""
    found = []
    for digit in digits:
        found.append(display.index(digit))
        display = display.replace(digit, " ", 1)
    return sorted(found)


def _repeats(digits: str, different: str) -> Iterator[tuple[Combination, str]]:
    pairs = "".join([digit for digit in different if digits.count(digit) >= 2])
    if not pairs:
        return
    trios = "".join([digit for digit in pairs if digits.count(digit) >= 3])
    yield Combination.ONE_PAIR, pairs[0] * 2
    if len(pairs) >= 2:
        yield Combination.TWO_PAIRS, pairs[:2] * 2
    if trios:
        yield Combination.THREE_OF_A_KIND, trios[0] * 3
    if len(pairs) >= 3:
        yield Combination.THREE_PAIRS, pairs[:3] * 2
    if trios and len(pairs) >= 2:
        yield Combination.FULL_HOUSE, trios[0] * 3 + pairs.replace(trios[0], "")[0] * 2
    if len(trios) >= 2:
        yield Combination.TWO_TRIOS, trios[:2] * 3
    if fours := [digit for digit in trios if digits.count(digit) >= 4]:
        yield Combination.FOUR_OF_A_KIND, fours[0] * 4
        if digits.count(fours[0]) >= 5:  # eight digits leave no room for a second four
            yield Combination.FIVE_OF_A_KIND, fours[0] * 5
