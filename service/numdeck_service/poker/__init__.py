"""Calculator Poker: the digits of a square root are the hand."""

from numdeck_service.poker.game import PokerGame
from numdeck_service.poker.models import (
    Arrangement,
    Claim,
    ClaimCheck,
    ColumnCheck,
    Exploration,
    Hand,
    Mark,
    PlayedHand,
    PokerDeal,
    PokerPlayer,
    RecordingSheet,
    ScoredGame,
)
from numdeck_service.poker.options import Combination, PokerOptions

__all__ = [
    "Arrangement",
    "Claim",
    "ClaimCheck",
    "ColumnCheck",
    "Combination",
    "Exploration",
    "Hand",
    "Mark",
    "PlayedHand",
    "PokerDeal",
    "PokerGame",
    "PokerOptions",
    "PokerPlayer",
    "RecordingSheet",
    "ScoredGame",
]
