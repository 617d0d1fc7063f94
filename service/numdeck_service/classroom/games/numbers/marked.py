"""An answer with its mark, and a sheet of them."""

from collections.abc import Sequence
from typing import NamedTuple

from numdeck_service.numbers_game import Advice, Solution, Verdict
from numdeck_service.numbers_game.answers import Problem, ProblemCode

UNREADABLE = {ProblemCode.EMPTY, ProblemCode.SYNTAX, ProblemCode.AMBIGUOUS, ProblemCode.TOO_LONG}


class MarkedAnswer(NamedTuple):
    numbers: tuple[int, ...]
    solution: Solution
    text: str
    verdict: Verdict
    cell: str = ""
    """Where it is in a file, as in F3."""
    is_damaged: bool = False
    """Whether a spreadsheet or an encoding seems to have changed what the pupil typed."""
    is_stray: bool = False
    """Whether its target was paired with it by position, and it makes another one instead."""

    @property
    def target(self) -> int:
        return self.solution.target

    @property
    def puzzle(self) -> tuple[tuple[int, ...], int]:
        return self.numbers, self.solution.target

    @property
    def is_unread(self) -> bool:
        """Whether something was written that could not be read, and so may not be wrong."""
        is_unclear = any(each.code in UNREADABLE for each in self.verdict.problems)
        return self.is_damaged or (is_unclear and bool(self.text.strip()))

    @property
    def faults(self) -> Sequence[Problem | Advice]:
        """A blank has none, and nor has an answer that is not the pupil's own."""
        if self.is_damaged or not self.text.strip():
            return ()
        return [*self.verdict.problems, *self.verdict.advice]


class Sheet(list[MarkedAnswer]):
    """A submission's answers, one for each question."""

    @property
    def total(self) -> int:
        return sum(each.verdict.points for each in self)

    @property
    def best_possible(self) -> int:
        return sum(each.solution.points for each in self)

    @property
    def share(self) -> float:
        return self.total / (self.best_possible or 1)

    @property
    def is_suspect(self) -> bool:
        """Whether an answer is damaged, or most of them seem to answer other questions."""
        written = [each for each in self if each.text]
        is_shuffled = 2 * sum(each.is_stray for each in written) > len(written)
        return is_shuffled or any(each.is_damaged for each in written)
