"""Playing and scoring one hand."""

from collections.abc import Sequence
from itertools import permutations
from operator import itemgetter
from typing import NamedTuple

from numdeck_service.poker import playing_number
from numdeck_service.poker.calculator import Root, press_root
from numdeck_service.poker.combinations import combinations, positions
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


class Hand(NamedTuple):
    number: PlayingNumber
    presses: int
    root: Root
    score: Score
    """The best combination."""

    @property
    def positions(self) -> list[int]:
        return positions(self.root.display, self.score.digits)


def play(
    options: PokerOptions,
    card_number: PlayingNumber,
    neighbors: PlayingNumber | None = None,
    multiplier: int | None = None,
) -> PlayingNumber:
    """The playing number: the card number, plus the neighbour's, times the constant."""
    number = card_number
    if neighbors is not None:
        number = playing_number.add(options.calculator, number, neighbors)
    if multiplier is not None:
        number = playing_number.multiply(options.calculator, number, multiplier)
    return number


def scores(options: PokerOptions, root: Root) -> list[Score]:
    """Every combination on the display with its worth, in chart order."""
    return [Score(*worth) for worth in _worths(options, root)]


def _worths(options: PokerOptions, root: Root) -> list[tuple[Combination, str, int, int, int]]:
    found, chart = [], options.worth
    for combination, digits in combinations(root):
        base, has_bonus = chart[combination]
        bonus = int(max(digits)) if has_bonus else 0
        found.append((combination, digits, base, bonus, base + bonus))
    return found or [NO_SCORE]


def score_hand(options: PokerOptions, number: PlayingNumber, round_number: int) -> Hand:
    presses = options.presses[round_number - 1]
    root = press_root(options.calculator, number.value, presses)
    # Of two that are worth the same, the one further down the chart is named.
    best = Score(*max(reversed(_worths(options, root)), key=_POINTS))
    return Hand(number, presses, root, best)


def what_if(
    options: PokerOptions,
    cards: Sequence[int],
    round_number: int,
    neighbors: PlayingNumber | None = None,
    multiplier: int | None = None,
) -> list[tuple[tuple[int, ...], Hand]]:
    """Every distinct order of the cards with its hand, best first, then in ascending order."""
    table = []
    for order in sorted(set(permutations(cards))):
        number = play(options, playing_number.form(options, order), neighbors, multiplier)
        table.append((order, score_hand(options, number, round_number)))
    return sorted(table, key=lambda row: -row[1].score.points)
