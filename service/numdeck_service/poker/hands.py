"""Scoring one playing number."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from numdeck_service.poker.calculator import Root, press_root
from numdeck_service.poker.combinations import combinations, positions
from numdeck_service.poker.models import ClaimCheck, Hand
from numdeck_service.poker.options import Calculator, Combination, PokerOptions
from numdeck_service.poker.playing_number import PlayingNumber

Chart = Mapping[Combination, tuple[int, bool]]

_NUMBERS_KEPT = 2_200
"""Every number of three cards from 1 to 9, in each of three rounds."""


class Score(NamedTuple):
    """What one combination on the display is worth."""

    combination: Combination
    digits: str
    base_points: int
    bonus_points: int
    points: int


NO_SCORE = Score(Combination.NONE, "", 0, 0, 0)


class ScoredNumber(NamedTuple):
    """A playing number with its root and its best combination."""

    number: PlayingNumber
    presses: int
    root: Root
    score: Score
    positions: tuple[int, ...]

    def as_hand(self, claim_check: ClaimCheck | None = None) -> Hand:
        combination, _, base, bonus, points = self.score
        number, display = self.number.text, self.root.display
        return Hand(number, display, combination, base, bonus, points, self.positions, claim_check)


def score_number(options: PokerOptions, number: PlayingNumber, round_number: int) -> ScoredNumber:
    presses, ratio = options.presses[round_number - 1], number.value.as_integer_ratio()
    return ScoredNumber(number, presses, *_best(options.calculator, ratio, presses, options.points))


def scores(options: PokerOptions, root: Root) -> list[Score]:
    """Every combination on the display with its points, in chart order."""
    return _scores(options.points, root)


def best_of(found: list[Score]) -> Score:
    """Of two that are worth the same, the one further down the chart is named."""
    return max(reversed(found), key=attrgetter("points"))


@lru_cache(maxsize=_NUMBERS_KEPT)
def _best(
    calculator: Calculator, ratio: tuple[int, int], presses: int, chart: Chart
) -> tuple[Root, Score, tuple[int, ...]]:
    root = press_root(calculator, Fraction(*ratio), presses)
    best = best_of(_scores(chart, root))
    return root, best, tuple(positions(root.display, best.digits))


def _scores(chart: Chart, root: Root) -> list[Score]:
    found = []
    for combination, digits in combinations(root):
        base, has_bonus = chart[combination]
        bonus = int(max(digits)) if has_bonus else 0
        found.append(Score(combination, digits, base, bonus, base + bonus))
    return found or [NO_SCORE]
