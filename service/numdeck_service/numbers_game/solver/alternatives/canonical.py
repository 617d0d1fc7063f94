"""The canonical form: one expression for all the reorderings and regroupings of another.

It is a card or a run, which is a sum of terms or a product of factors, flattened and sorted. All
that is added (or multiplies) comes first, so no step is lower than the run's result and every
division is exact. No value in it is negative.
"""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import TypeAlias

from numdeck_service.numbers_game.expressions import Expression, combine
from numdeck_service.numbers_game.operations import ADD, OPERATIONS, SUBTRACT, Operation

Operands: TypeAlias = list[Expression]
Selection: TypeAlias = tuple[Expression, ...]

# The two operations of each kind of run, by precedence: the direct one, then its inverse.
_RUNS = {each.precedence: (each, each.inverse) for each in OPERATIONS.values() if each.commutes}
_ORDER = attrgetter("value", "text")


def canonical(expression: Expression) -> Expression:
    """The canonical form of an expression, with each negative step turned round."""
    if not (operation := expression.operation):
        return expression
    left, right = map(canonical, expression.operands)
    if operation.calculate(left.value, right.value) != (size := abs(expression.value)):
        operation = ADD if left.value + right.value == size else SUBTRACT
        left, right = (left, right) if left.value > right.value else (right, left)
    return join(left, operation, right)


def join(left: Expression, operation: Operation, right: Expression) -> Expression:
    """The canonical form of one step on two canonical expressions."""
    precedence = operation.precedence
    direct, inverse = operands_of(left, precedence)
    same, opposite = operands_of(right, precedence)
    if not operation.commutes:
        same, opposite = opposite, same
    direct += same
    inverse += opposite
    direct.sort(key=_ORDER, reverse=True)
    inverse.sort(key=_ORDER, reverse=True)
    return run_of(precedence, direct, inverse)


def run_of(
    precedence: int,
    direct: Sequence[Expression],
    inverse: Sequence[Expression],
    step: Callable[[Expression, Operation, Expression], Expression] = combine,
) -> Expression:
    """The run of these operands. Unless they are flat and sorted already, `step` must be `join`."""
    forward, backward = _RUNS[precedence]
    total = direct[0]
    for operand in direct[1:]:
        total = step(total, forward, operand)
    for operand in inverse:
        total = step(total, backward, operand)
    return total


def operands_of(expression: Expression, precedence: int) -> tuple[Operands, Operands]:
    """What a run adds (or multiplies by), and what it subtracts (or divides by), in order.

    An expression that is not a run of this precedence is its own only operand.
    """
    direct: Operands = []
    inverse: Operands = []
    while (operation := expression.operation) and operation.precedence == precedence:
        expression, last = expression.operands
        (direct if operation.commutes else inverse).insert(0, last)
    direct.insert(0, expression)
    return direct, inverse


def regroupings(
    expression: Expression, allow_fractions: bool
) -> Iterator[tuple[Expression, Expression]]:
    """The two operands of every last step that regrouping can give an expression."""
    if not expression.operation:
        return
    precedence = expression.operation.precedence
    direct, inverse = operands_of(expression, precedence)
    inverse_selections = selections(inverse)
    for chosen, others in selections(direct):
        for chosen_inverse, other_inverse in inverse_selections:
            if not others or not (chosen or chosen_inverse):
                continue
            if left := _group(precedence, others, other_inverse, allow_fractions):
                if right := _group(precedence, chosen, chosen_inverse, allow_fractions):
                    yield left, right
                if right := _group(precedence, chosen_inverse, chosen, allow_fractions):
                    yield left, right


def selections(operands: Sequence[Expression]) -> list[tuple[Selection, Selection]]:
    """Every choice of some of the operands, from none up, with the others. Both stay in order."""
    found: list[tuple[Selection, Selection]] = [((), ())]
    for operand in operands:
        found = [
            choice
            for chosen, others in found
            for choice in ((chosen, (*others, operand)), ((*chosen, operand), others))
        ]
    return found


def _group(
    precedence: int, direct: Selection, inverse: Selection, allow_fractions: bool
) -> Expression | None:
    """Some of a run's operands as an expression of their own, if they can stand alone."""
    if not direct:
        return None
    if len(direct) == 1 and not inverse:
        return direct[0]
    group = run_of(precedence, direct, inverse)
    if precedence == ADD.precedence:
        return group if group.value >= 0 else None
    return group if allow_fractions or isinstance(group.value, int) else None
