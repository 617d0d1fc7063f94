"""An expression tree in the order in which it is written, and worked from left to right.

A run of + and - has all that is added first, so no step is lower than its result. A run of * and /
multiplies only until a division is exact. Only a sum inside a product then needs brackets, unless
there is no + or no * to regroup with, as in 9 - (5 - 2).
"""

import math
from typing import Annotated

from .bounds import MAX_NUMBERS
from .compiling import compiled, inlined, recursive
from .ratios import ADD, DIVIDE, MULTIPLY, NO_RATIO, SUBTRACT, Ratio, calculate, magnitude
from .records import Array, Record
from .rules import ADDS, MULTIPLIES
from .subsets import SIZE
from .tree import CARD, Tree, add_step, is_same_run, is_sum, subtracts, value_of

_NONE = -1


class Operand(Record):
    """One term of a sum, or one factor of a product."""

    node: int
    is_inverted: bool  # it is subtracted, or divided by


class Runs(Record):
    """The operands of the runs that are being put in order, innermost last."""

    count: int
    operands: Annotated[Array[Operand], 2 * MAX_NUMBERS]


@recursive
def in_order(runs: Runs, tree: Tree, index: int, rules: int) -> int:
    """Add a copy of a node in the order of writing, with its values in lowest terms."""
    if tree.nodes[index].operator == CARD:
        return index
    joins, inverts = (ADD, SUBTRACT) if is_sum(tree, index) else (MULTIPLY, DIVIDE)
    first = runs.count
    _gather_run(runs, tree, index, inverts, _may_regroup(tree, index, rules))
    _sort_run(runs, tree, first, joins)
    divides = joins == MULTIPLY and runs.operands[runs.count - 1].is_inverted
    if divides and not runs.operands[first + 1].is_inverted:
        _divide_early(runs, tree, first)
    total = _NONE
    for position in range(first, runs.count):
        operand = runs.operands[position]
        node, operator = operand.node, inverts if operand.is_inverted else joins
        if tree.nodes[node].operator != CARD:
            node = in_order(runs, tree, node, rules)
        total = node if position == first else add_step(tree, total, operator, node)
    runs.count = first
    return total


@compiled
def can_stand(runs: Runs, tree: Tree, index: int, rules: int) -> bool:
    """Whether a step may be written as it is, if its operands may. It swaps those of + and *."""
    node = tree.nodes[index]
    if node.operator in (ADD, MULTIPLY) and not is_same_run(tree, index, node.left):
        is_larger = _rank(tree, node.right, node.operator) > _rank(tree, node.left, node.operator)
        if is_larger or is_same_run(tree, index, node.right):
            node.left, node.right = node.right, node.left
    if not _may_regroup(tree, index, rules):
        return True
    if is_same_run(tree, index, node.right):
        return False
    if is_sum(tree, index):
        return _starts_with_largest(tree, index)
    return _divides_early(runs, tree, index)


@recursive
def without_adding(tree: Tree, index: int) -> int:
    """Add a copy of a node in which each + subtracts a negative step instead."""
    node = tree.nodes[index]
    if node.operator == CARD:
        return index
    left, right = without_adding(tree, node.left), without_adding(tree, node.right)
    if node.operator != ADD:
        return add_step(tree, left, node.operator, right)
    if not subtracts(tree, right):
        left, right = right, left
    return add_step(tree, left, SUBTRACT, _negated(tree, right))


@recursive
def _negated(tree: Tree, index: int) -> int:
    """Add a copy of a node, which has no +, with its outermost subtraction turned round."""
    node = tree.nodes[index]
    if node.operator == SUBTRACT:
        return add_step(tree, node.right, SUBTRACT, node.left)
    if subtracts(tree, node.left):
        return add_step(tree, _negated(tree, node.left), node.operator, node.right)
    return add_step(tree, node.left, node.operator, _negated(tree, node.right))


@inlined
def _may_regroup(tree: Tree, index: int, rules: int) -> bool:
    return rules & (ADDS if is_sum(tree, index) else MULTIPLIES) != 0


@inlined
def _gather_run(runs: Runs, tree: Tree, index: int, inverts: int, may_regroup: bool) -> None:
    """List the operands of the run that a node heads. A chain gives its first, then last first."""
    first = position = runs.count
    _set_operand(runs.operands[first], index, False)
    runs.count += 1
    while position < runs.count:
        operand = runs.operands[position]
        if is_same_run(tree, index, operand.node) and (may_regroup or position == first):
            node = tree.nodes[operand.node]
            operand.node = node.left
            is_inverted = operand.is_inverted != (node.operator == inverts)
            _set_operand(runs.operands[runs.count], node.right, is_inverted)
            runs.count += 1
        else:
            position += 1


@inlined
def _set_operand(operand: Operand, node: int, is_inverted: bool) -> None:
    operand.node = node
    operand.is_inverted = is_inverted


@inlined
def _sort_run(runs: Runs, tree: Tree, first: int, joins: int) -> None:
    """Largest first, with all that is inverted after the rest."""
    for unsorted in range(first + 1, runs.count):
        for later in range(unsorted, first, -1):
            one, other = runs.operands[later - 1], runs.operands[later]
            if one.is_inverted == other.is_inverted:
                is_sorted = _rank(tree, one.node, joins) >= _rank(tree, other.node, joins)
            else:
                is_sorted = other.is_inverted
            if is_sorted:
                break
            _move_up(runs, later, later - 1)


@inlined
def _rank(tree: Tree, node: int, joins: int) -> float:
    size = magnitude(value_of(tree, node))
    # A zero goes ahead of factors that might overflow without it.
    return math.inf if size == 0 and joins == MULTIPLY else size


@inlined
def _move_up(runs: Runs, position: int, place: int) -> None:
    """Move an operand to an earlier place. Those between keep their order."""
    for later in range(position, place, -1):
        one, other = runs.operands[later - 1], runs.operands[later]
        one.node, other.node = other.node, one.node
        one.is_inverted, other.is_inverted = other.is_inverted, one.is_inverted


@inlined
def _starts_with_largest(tree: Tree, index: int) -> bool:
    """Whether the term that a step adds, if it does, is no larger than the first of its sum."""
    node, first = tree.nodes[index], index
    while is_sum(tree, first):
        first = tree.nodes[first].left
    return node.operator != ADD or _rank(tree, first, ADD) >= _rank(tree, node.right, ADD)


@compiled
def _divide_early(runs: Runs, tree: Tree, first: int) -> None:
    """Bring each divisor forward, to follow the fewest factors that it divides."""
    total, done = (1, 1), first
    while done < runs.count:
        factors, divisor, total = _soonest_division(runs, tree, done, total, done == first)
        if divisor == _NONE:
            return
        start = done
        for position in range(start, divisor + 1):
            if position == divisor or factors >> (position - start) & 1:
                _move_up(runs, position, done)
                done += 1


@compiled
def _divides_early(runs: Runs, tree: Tree, index: int) -> bool:
    """Whether a chain of * and / never multiplies by more factors than some division needs."""
    _gather_run(runs, tree, index, DIVIDE, False)
    for position in range(2, runs.count):
        _move_up(runs, position, 1)
    total, done, is_early = (1, 1), 0, True
    for position in range(runs.count):
        if runs.operands[position].is_inverted:
            factors, divisor, _ = _soonest_division(runs, tree, done, total, done == 0)
            is_early &= divisor == _NONE or SIZE[factors] >= position - done
            for operand in runs.operands[done : position + 1]:
                operator = DIVIDE if operand.is_inverted else MULTIPLY
                total = calculate(total, operator, value_of(tree, operand.node), True)
            done = position + 1
    runs.count = 0
    return is_early


@compiled
def _soonest_division(
    runs: Runs, tree: Tree, start: int, total: Ratio, needs_factor: bool
) -> tuple[int, int, Ratio]:
    """The fewest factors from `start` on that make a division exact; of those, the lowest result.

    Gives the factors as bits, the divisor's position and the quotient.
    """
    operands, divisors = runs.operands[start : runs.count], 0
    for at in range(len(operands)):
        divisors |= operands[at].is_inverted << at
    best_factors, best_divisor, best = 0, _NONE, total
    for factors in range(int(needs_factor), 1 << len(operands)):
        if factors & divisors:
            continue
        product = total
        for at in range(len(operands)):
            if factors >> at & 1 and product != NO_RATIO:
                product = calculate(product, MULTIPLY, value_of(tree, operands[at].node), True)
        for at in range(len(operands)):
            if divisors >> at & 1 and product != NO_RATIO:
                result = calculate(product, DIVIDE, value_of(tree, operands[at].node), False)
                rank = SIZE[factors], abs(result[0])
                is_best = best_divisor == _NONE or rank < (SIZE[best_factors], abs(best[0]))
                if result != NO_RATIO and is_best:
                    best_factors, best_divisor, best = factors, start + at, result
    return best_factors, best_divisor, best
