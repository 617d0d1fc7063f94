"""Marking an answer as a pupil typed it. `marking` runs these in turn:

- `notation` and `markup` turn the text into plain signs, and `layout` offers other line breaks.
- `tokens`, with `words` and `numerals`, splits it. `joins` finds the lines, and drops `remarks`.
- `reading` parses what is left into `terms`.
- `working` follows the lines, and `summary` a last one that repeats them. In a line, `chains`
  decides what each `=` means, `arithmetic` works out a side, and `pool` accounts for the numbers.
- `slips` leaves out the problems that only follow from another, and `advice` names a likely slip.

For hints, `progress` has `marking` read the beginnings of a working that is not finished.
"""

from numdeck_service.numbers_game.answers.advice import Advice
from numdeck_service.numbers_game.answers.marking import Marking, mark
from numdeck_service.numbers_game.answers.problems import Problem, ProblemCode

__all__ = ["Advice", "Marking", "Problem", "ProblemCode", "mark"]
