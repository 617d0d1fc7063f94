"""Scoring one playing number."""

from operator import itemgetter
from typing import NamedTuple

from numdeck_service.poker.calculator import Root, press_root
from numdeck_service.poker.combinations import combinations, positions
from numdeck_service.poker.models import ClaimCheck, Hand
from numdeck_service.poker.options import Combination, PokerOptions
from numdeck_service.poker.playing_number import PlayingNumber


class Score(NamedTuple):
    """What one combination on the display is worth."""

    combination: Combination
    digits: str
    base_points: int
    bonus_points: int
    points: int


_POINTS = itemgetter(Score._fields.index("points"))
NO_SCORE = Score(Combination.NONE, "", 0, 0, 0)


class ScoredNumber(NamedTuple):
    """A playing number with its root and its best combination."""

    number: PlayingNumber
    presses: int
    root: Root
    score: Score

    def as_hand(self, claim_check: ClaimCheck | None = None) -> Hand:
        display = self.root.display
        combination, digits, base, bonus, points = self.score
        places = tuple(positions(display, digits))
        return Hand(
            self.number.text, display, combination, base, bonus, points, places, claim_check
        )


def score_number(options: PokerOptions, number: PlayingNumber, round_number: int) -> ScoredNumber:
    presses = options.presses[round_number - 1]
    root = press_root(options.calculator, number.value, presses)
    # Of two that are worth the same, the one further down the chart is named.
    best = Score(*max(reversed(_plain_scores(options, root)), key=_POINTS))
    return ScoredNumber(number, presses, root, best)


def scores(options: PokerOptions, root: Root) -> list[Score]:
    """Every combination on the display with its points, in chart order."""
    return [Score(*score) for score in _plain_scores(options, root)]


def _plain_scores(
    options: PokerOptions, root: Root
) -> list[tuple[Combination, str, int, int, int]]:
    """`scores` as plain tuples, which are quicker to make."""
    found, chart = [], options.points
    for combination, digits in combinations(root):
        base, has_bonus = chart[combination]
        bonus = int(max(digits)) if has_bonus else 0
        found.append((combination, digits, base, bonus, base + bonus))
    return found or [NO_SCORE]
