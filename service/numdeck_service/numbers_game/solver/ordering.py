"""An expression tree in the order in which it is written, and worked from left to right.

A run of + and - has all that is added first, so no step is lower than its result. A run of * and /
multiplies only until a division is exact. Only a sum inside a product then needs brackets, unless
there is no + or no * to regroup with, as in 9 - (5 - 2).
"""

import math
from typing import Annotated

from .bounds import BEYOND_REACH, MAX_NUMBERS
from .compiling import compiled, inlined, recursive
from .records import Array, Record
from .rules import ADDS, MULTIPLIES
from .subsets import SIZE
from .tree import (
    ADD,
    CARD,
    DIVIDE,
    MULTIPLY,
    SUBTRACT,
    Ratio,
    Tree,
    add_step,
    calculate,
    is_same_run,
    is_sum,
    lowest_terms,
    magnitude,
    subtracts,
    value_of,
)

_NONE = -1


class Operand(Record):
    """One term of a sum, or one factor of a product."""

    node: int
    is_inverted: bool  # it is subtracted, or divided by


class Runs(Record):
    """The operands of the runs that are being put in order, innermost last."""

    keeps_order: bool
    count: int
    operands: Annotated[Array[Operand], 2 * MAX_NUMBERS]


@inlined
def in_order(runs: Runs, tree: Tree, root: int, rules: int, keeps_order: bool) -> int:
    """Add a copy of an expression in the order of writing, with values in lowest terms.

    With `keeps_order`, steps stay as they are wherever that needs no brackets and no division.
    """
    runs.count, runs.keeps_order = 0, keeps_order
    return root if _is_card(tree, root) else _in_order(runs, tree, root, rules)


@recursive
def _in_order(runs: Runs, tree: Tree, index: int, rules: int) -> int:
    node = tree.nodes[index]
    joins, inverts = (ADD, SUBTRACT) if is_sum(tree, index) else (MULTIPLY, DIVIDE)
    first = runs.count
    _gather_run(runs, tree, index, inverts, rules & (ADDS if joins == ADD else MULTIPLIES) != 0)
    end = runs.count
    _sort_run(runs, tree, first, joins)
    divides = joins == MULTIPLY and runs.operands[end - 1].is_inverted
    if divides and not runs.operands[first + 1].is_inverted:
        _divide_early(runs, tree, first)
    elif runs.keeps_order and not divides and end - first > 2:
        left, right = node.left, node.right
        if node.operator == joins and not is_same_run(tree, index, left):
            left, right = right, left
        if not is_same_run(tree, index, right):
            runs.count = end = first + 2
            _set_operand(runs.operands[first], left, False)
            _set_operand(runs.operands[first + 1], right, node.operator == inverts)
    total = _NONE
    for operand in runs.operands[first:end]:
        next_node = operand.node
        if not _is_card(tree, next_node):
            next_node = _in_order(runs, tree, next_node, rules)
        operator = inverts if operand.is_inverted else joins
        total = next_node if total == _NONE else add_step(tree, total, operator, next_node)
    runs.count = first
    return total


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
def _gather_run(runs: Runs, tree: Tree, index: int, inverts: int, may_regroup: bool) -> None:
    """List the operands of the run that a node heads."""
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
def _is_card(tree: Tree, index: int) -> bool:
    return tree.nodes[index].operator == CARD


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
def _soonest_division(
    runs: Runs, tree: Tree, start: int, total: Ratio, needs_factor: bool
) -> tuple[int, int, Ratio]:
    """The factors (as bits), the divisor and the quotient. Of the fewest, the lowest quotient."""
    divisors = start
    while divisors < runs.count and not runs.operands[divisors].is_inverted:
        divisors += 1
    best_factors, best_divisor, best = 0, _NONE, total
    for factors in range(int(needs_factor), 1 << (divisors - start)):
        product, size = total, magnitude(total)
        for position in range(start, divisors):
            if factors >> (position - start) & 1:
                factor = value_of(tree, runs.operands[position].node)
                product, size = calculate(product, MULTIPLY, factor), size * magnitude(factor)
        for divisor in range(divisors, runs.count if size < BEYOND_REACH else divisors):
            top, bottom = calculate(product, DIVIDE, value_of(tree, runs.operands[divisor].node))
            if top % bottom == 0 and (
                best_divisor == _NONE
                or (SIZE[factors], abs(top // bottom)) < (SIZE[best_factors], abs(best[0]))
            ):
                best_factors, best_divisor, best = factors, divisor, lowest_terms(top, bottom)
    return best_factors, best_divisor, best
