"""Estimates of the seconds that the pages add to a game's own, which are in `costs`."""

from numdeck_service import costs
from numdeck_service.classroom.activity import Activity
from numdeck_service.numbers_game import NumbersGame

PAGE = 500e-6
"""A page or a stage of play, apart from its rows."""


def reading_move(size: int) -> float:
    """Parsing a move of so many bytes, which are nearly all in strings."""
    return 200e-6 + 0.1e-6 * size


def drawing(rows: int) -> float:
    """Rendering so many rows, each for one target or one hand."""
    return PAGE + 30e-6 * rows


def drawing_code(characters: int) -> float:
    """Making the QR code of an address, and drawing it."""
    return PAGE + 150e-6 * characters


def dealing_round(game: NumbersGame, level: str) -> float:
    """Dealing a round in which points can be scored. With no level, few deals are passed over."""
    if level:
        return costs.SEARCH
    options = game.options
    cards = sum(len(pile.cards) for pile in options.piles) + len(options.target_pile)
    return costs.dealing_numbers(cards, options.targets_in_round) + costs.solving(options.hand_size)


def checking_puzzle(activity: Activity) -> float:
    """`dealing.check_puzzle`, which searches for the other half of half a puzzle."""
    if activity.is_whole_puzzle:
        return costs.solving(len(activity.numbers), len(activity.targets), gentle=True)
    return costs.SEARCH if activity.is_half_puzzle else 0
