"""One step of working, and the rules that steps obey."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple


class StepRules(NamedTuple):
    """What a variant asks of an answer's working."""

    use_all: bool = False
    allow_fractions: bool = False
    positive_steps: bool = False
    allow_negatives: bool = True
    operations: str = "+-*/"
    """The signs of the operations that may be used."""

    @property
    def makes_fractions(self) -> bool:
        return self.allow_fractions and "/" in self.operations

    @property
    def needs_negatives(self) -> bool:
        """Whether negative steps make anything new. They do where they are the only way to add."""
        is_allowed = self.allow_negatives and not self.positive_steps
        return is_allowed and "-" in self.operations and "+" not in self.operations


class Step(NamedTuple):
    """One operation (+, -, * or /), with its numbers as exact text: "75", "-5", "49/2"."""

    left: str
    operator: str
    right: str
    result: str

    def __str__(self) -> str:
        """The step as a line of working that a pupil could hand in."""
        return f"{_operand(self.left)} {self.operator} {_operand(self.right)} = {self.result}"


# A step from a tuple of its fields, without the Python code that calling the class runs.
make_step: Callable[[tuple[str, str, str, str]], Step] = partial(tuple.__new__, Step)


def _operand(number: str) -> str:
    return number if number.isdigit() else f"({number})"
