"""Which calls of a game are heavy: may take more than a few milliseconds.

A server answers light calls where they arrive, and makes heavy ones wait their turn.
"""

_MOST_NUMBERS = 6
_MOST_RESULTS = 40
_MOST_CHARACTERS_MARKED = 500
_MOST_PLAYERS_DEALT = 40
_MOST_PLAYERS_SCORED = 6
_MOST_CARDS_EXPLORED = 4


def solving_is_heavy(hand_size: int, results: int = 1) -> bool:
    """For a call that solves a hand, and gives so many solutions and verdicts in all."""
    return hand_size > _MOST_NUMBERS or results > _MOST_RESULTS


def marking_is_heavy(answers: int, characters: int) -> bool:
    """For a call that marks so many answers, of so many characters in all."""
    return answers > _MOST_RESULTS or characters > _MOST_CHARACTERS_MARKED


def numbers_deal_is_heavy(solvable_only: bool, has_difficulty: bool) -> bool:
    """Either makes the dealer search for a round."""
    return solvable_only or has_difficulty


def poker_deal_is_heavy(players: int) -> bool:
    return players > _MOST_PLAYERS_DEALT


def poker_game_is_heavy(players: int) -> bool:
    return players > _MOST_PLAYERS_SCORED


def exploring_is_heavy(cards: int) -> bool:
    return cards > _MOST_CARDS_EXPLORED
