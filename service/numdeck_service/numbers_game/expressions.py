"""Expressions: what an answer, a hint and an alternative solution are all made of."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from numdeck_service.numbers_game.operations import Number, Operation
from numdeck_service.numbers_game.steps import Step, make_step


class Expression(NamedTuple):
    """A card, or an operation on two expressions. Make one with `card` and `combine`.

    Its text has only the brackets that keep its steps as they are, so two expressions are equal
    if their texts are. They sort by value, and then by text.
    """

    value: Number
    text: str
    operation: Operation | None = None
    operands: tuple["Expression", ...] = ()  # left and right; a card has none

    def __str__(self) -> str:
        return self.text

    @property
    def cards(self) -> tuple[Number, ...]:
        """The numbers that it uses, from left to right."""
        return tuple(part.value for part in self.parts() if not part.operation)

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps of working out its text from left to right."""
        return last_steps(self.parts())

    def parts(self) -> list["Expression"]:
        """Every expression inside it, each after its own operands, and last of all itself."""
        if not self.operands:
            return [self]
        left, right = self.operands
        return [*left.parts(), *right.parts(), self]


# Twice as fast as calling the class, which runs Python code.
_make: Callable[[tuple[Any, ...]], Expression] = partial(tuple.__new__, Expression)


@lru_cache(maxsize=1024, typed=True)
def card(number: Number) -> Expression:
    """The expression that is just this number."""
    return Expression(number, str(number))


def combine(left: Expression, operation: Operation, right: Expression) -> Expression:
    """The expression `left operation right`. Raises ZeroDivisionError for a division by zero."""
    before, after = left.text, right.text
    if left.operation and left.operation.precedence < operation.precedence:
        before = f"({before})"
    if right.operation and right.operation.precedence <= operation.precedence:
        after = f"({after})"
    value = operation.calculate(left.value, right.value)
    return _make((value, f"{before} {operation.sign} {after}", operation, (left, right)))


def last_steps(expressions: Iterable[Expression]) -> tuple[Step, ...]:
    """The last step of each of these expressions. A card has none."""
    steps = []
    for value, _, operation, operands in expressions:
        if operation:
            left, right = operands
            steps.append(make_step((str(left.value), operation.sign, str(right.value), str(value))))
    return tuple(steps)
