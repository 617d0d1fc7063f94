"""The numbers game: make each target from a hand of numbers."""

from numdeck_service.numbers_game.answers import Advice, Problem, ProblemCode
from numdeck_service.numbers_game.game import NumbersGame
from numdeck_service.numbers_game.models import (
    Alternative,
    DealtRound,
    Hint,
    MarkedSheet,
    NumbersDeal,
    NumbersHand,
    NumbersPlayer,
    Pile,
    Position,
    Rating,
    ScoredRound,
    Solution,
    TakeBack,
    TargetSet,
    Verdict,
)
from numdeck_service.numbers_game.options import Difficulty, NumbersOptions
from numdeck_service.numbers_game.steps import Step

__all__ = [
    "Advice",
    "Alternative",
    "DealtRound",
    "Difficulty",
    "Hint",
    "MarkedSheet",
    "NumbersDeal",
    "NumbersGame",
    "NumbersHand",
    "NumbersOptions",
    "NumbersPlayer",
    "Pile",
    "Position",
    "Problem",
    "ProblemCode",
    "Rating",
    "ScoredRound",
    "Solution",
    "Step",
    "TakeBack",
    "TargetSet",
    "Verdict",
]
