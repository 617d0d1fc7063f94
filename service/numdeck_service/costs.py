"""Estimates of the seconds that a call takes, with its answer written out. Add them up freely.

Each is for usual input on one core. The worst input of a size takes five to ten times as long.
"""

import math

LIGHT = 0.01
"""The most that a light call costs. A server keeps dearer, heavy calls out of their way."""
SEARCH = math.inf
"""For work that only its budget bounds."""
LISTING = 0.003
"""Listing the variants."""

_MOST_NUMBERS_SOLVED_QUICKLY = 6
_MOST_CARDS_COUNTED = 10


def reading(size: int) -> float:
    """Parsing and checking so many bytes."""
    return 0.6e-6 * size


def solving(hand_size: int, targets: int = 1, *, gentle: bool = False) -> float:
    if hand_size > _MOST_NUMBERS_SOLVED_QUICKLY:
        return SEARCH
    return 200e-6 + 80e-6 * targets + gentle * (100e-6 + 20e-6 * targets)


def rating(hand_size: int, targets: int) -> float:
    if hand_size > _MOST_NUMBERS_SOLVED_QUICKLY:
        return SEARCH
    return 300e-6 + min(80e-6 * targets, 3e-3) + 5e-6 * targets


def marking(answers: int, characters: int) -> float:
    """Marking so many answers, of so many characters in all."""
    return 80e-6 * answers + 5e-6 * characters


def dealing_numbers(cards: int, targets: int) -> float:
    """A deal that needs no search, from piles of so many cards in all."""
    return 200e-6 + 3e-6 * (cards + targets)


def dealing_poker(hands: int) -> float:
    return 200e-6 + 8e-6 * hands


def scoring_poker(hands: int) -> float:
    return 150e-6 * hands


def exploring(cards: int) -> float:
    """Scoring every order of a hand."""
    return 35e-6 * math.factorial(min(cards, _MOST_CARDS_COUNTED))
