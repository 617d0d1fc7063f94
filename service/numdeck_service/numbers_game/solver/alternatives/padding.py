"""Telling a padded expression, which has a useless step, from one in which every step counts."""

from collections.abc import Iterator

from numdeck_service.budget import Budget
from numdeck_service.numbers_game.expressions import Expression
from numdeck_service.numbers_game.operations import ADD, Number
from numdeck_service.numbers_game.solver.alternatives.canonical import (
    join,
    operands_of,
    regroupings,
    run_of,
)

_MAX_REMEMBERED = 10_000


class PaddingDetector:
    """Finds expressions in which, under some grouping, a part has the value of a part inside it."""

    def __init__(self, allow_fractions: bool, budget: Budget) -> None:
        self._allow_fractions = allow_fractions
        self._budget = budget
        self._known: dict[str, tuple[Number, ...]] = {}

    def is_padded(self, expression: Expression) -> bool:
        return not self._values_in(expression)

    def _values_in(self, expression: Expression) -> tuple[Number, ...]:
        """The values of an expression and of all its parts, or none if it is padded."""
        if not expression.operation:
            return (expression.value,)
        values = self._known.get(expression.text)
        if values is None:
            if len(self._known) >= _MAX_REMEMBERED:
                self._known.clear()
            values = self._known[expression.text] = self._collect(expression)
        return values

    def _collect(self, expression: Expression) -> tuple[Number, ...]:
        self._budget.check()
        value = expression.value
        values = {value}
        for left, right in regroupings(expression, self._allow_fractions):
            if value in (left.value, right.value):
                return ()
            for part in (left, right):
                inside = self._values_in(part)
                if not inside or value in inside:
                    return ()
                values.update(inside)
        return tuple(values)


def has_neutral_group(expression: Expression) -> bool:
    """Whether some of a run's own operands only add 0 or multiply by 1."""
    return any(_without_own_group(expression))


def cores(expression: Expression, budget: Budget) -> set[str]:
    """The texts that can be left by crossing out all that adds 0 or multiplies by 1."""
    found, seen, waiting = set(), {expression.text}, [expression]
    while waiting:
        budget.check()
        expression = waiting.pop()
        shorter = {each.text: each for each in _without_any_group(expression)}
        if not shorter:
            found.add(expression.text)
        waiting += [each for text, each in shorter.items() if text not in seen]
        seen.update(shorter)
    return found


def _without_own_group(expression: Expression) -> Iterator[Expression]:
    """The run with each neutral group of its own operands crossed out in turn."""
    if expression.operation:
        neutral = 0 if expression.operation.precedence == ADD.precedence else 1
        # A neutral group is whole, and so is what it leaves of a whole value.
        for left, right in regroupings(expression, expression.value.denominator > 1):
            if right.value == neutral:
                yield left


def _without_any_group(expression: Expression) -> Iterator[Expression]:
    """The expression with each neutral group crossed out in turn, at any depth."""
    if not expression.operation:
        return
    yield from _without_own_group(expression)
    precedence = expression.operation.precedence
    direct, inverse = operands_of(expression, precedence)
    operands = direct + inverse
    for index, operand in enumerate(operands):
        for shorter in _without_any_group(operand) if operand.value else ():
            changed = [*operands[:index], shorter, *operands[index + 1 :]]
            yield run_of(precedence, changed[: len(direct)], changed[len(direct) :], join)
