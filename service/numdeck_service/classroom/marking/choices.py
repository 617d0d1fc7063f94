"""What a teacher gives beside the file."""

from collections.abc import Sequence
from dataclasses import dataclass

from numdeck_service.classroom.gradebook import CountedAttempt
from numdeck_service.numbers_game import NumbersGame


@dataclass(frozen=True)
class Round:
    """The rules and the hand, and the targets that were dealt with it, if they are known."""

    game: NumbersGame
    numbers: Sequence[int]
    dealt_targets: Sequence[int] = ()

    @property
    def targets(self) -> Sequence[int]:
        return self.dealt_targets or self.game.options.fixed_targets


@dataclass(frozen=True)
class Choices:
    """How to read the file. A column is its letter or its header. What is empty is found."""

    targets: Sequence[int] = ()
    sheet: str = ""
    name_columns: Sequence[str] = ()
    id_column: str = ""
    answer_columns: Sequence[str] = ()
    counts: CountedAttempt = CountedAttempt.BEST
    merges_names: bool = False
    """Whether rows that have one name and no ID are one pupil's attempts."""
