"""Marking an answer as a pupil typed it.

`notation` turns the text into plain signs, `tokens` splits it, `reading` parses it into lines and
sides, `arithmetic` works out one side, `pool` accounts for cards and results, and `chains` decides
what each `=` means. `marking` runs them in turn.
"""

from numdeck_service.numbers_game.answers.marking import Marking, mark
from numdeck_service.numbers_game.answers.problems import Problem, ProblemCode

__all__ = ["Marking", "Problem", "ProblemCode", "mark"]
