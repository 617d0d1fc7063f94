"""Expression trees, as nodes in one array that point at each other by index."""

import math
from typing import Annotated

from .compiling import compiled, inlined, recursive
from .records import Array, Record

# An operator is its own character. A node without one is a card.
ADD, SUBTRACT, MULTIPLY, DIVIDE = b"+-*/"
CARD = 0
OPERATOR_OF = (ADD, SUBTRACT, SUBTRACT, MULTIPLY, DIVIDE, DIVIDE)  # each of arithmetic.py's six

# Every expression on five numbers: 5 + 10 * 5 + 10 * 75 + 5 * 1875 + 65,625.
MAX_NODES = 75_805
_NODES_FOR_WRITING = 100

# A numerator and a positive denominator, not always in lowest terms.
Ratio = tuple[int, int]


class Node(Record):
    operator: int
    left: int
    right: int
    numerator: int
    denominator: int


class Tree(Record):
    count: int
    nodes: Annotated[Array[Node], MAX_NODES + _NODES_FOR_WRITING]


@inlined
def calculate(left: Ratio, operator: int, right: Ratio) -> Ratio:
    (top, bottom), (other_top, other_bottom) = left, right
    if operator == ADD:
        return top * other_bottom + other_top * bottom, bottom * other_bottom
    if operator == SUBTRACT:
        return top * other_bottom - other_top * bottom, bottom * other_bottom
    if operator == MULTIPLY:
        return top * other_top, bottom * other_bottom
    return top * other_bottom, bottom * other_top


@inlined
def lowest_terms(numerator: int, denominator: int) -> Ratio:
    """The ratio in lowest terms. Its denominator may be negative, but not zero."""
    if denominator == 1:
        return numerator, 1
    if numerator % denominator == 0:
        return numerator // denominator, 1
    return _reduced(numerator, denominator)


@compiled
def _reduced(numerator: int, denominator: int) -> Ratio:
    common = math.gcd(numerator, denominator) * (1 if denominator > 0 else -1)
    return numerator // common, denominator // common


@inlined
def magnitude(value: Ratio) -> float:
    numerator, denominator = value
    return abs(float(numerator) if denominator == 1 else numerator / denominator)


@inlined
def value_of(tree: Tree, index: int) -> Ratio:
    return tree.nodes[index].numerator, tree.nodes[index].denominator


@inlined
def is_sum(tree: Tree, index: int) -> bool:
    return (tree.nodes[index].operator == ADD) | (tree.nodes[index].operator == SUBTRACT)


@inlined
def is_same_run(tree: Tree, index: int, operand: int) -> bool:
    """Whether a step and its operand are both sums, or both products."""
    return (tree.nodes[operand].operator != CARD) & (is_sum(tree, index) == is_sum(tree, operand))


@inlined
def needs_brackets(tree: Tree, index: int) -> tuple[bool, bool]:
    """Whether a step's left operand is written in brackets, and whether its right one is."""
    left, right = tree.nodes[index].left, tree.nodes[index].right
    return (
        is_sum(tree, left) and not is_sum(tree, index),
        is_sum(tree, right) or is_same_run(tree, index, right),
    )


@recursive
def subtracts(tree: Tree, index: int) -> bool:
    """Whether a node has a subtraction in it, which can be turned round to change its sign."""
    node = tree.nodes[index]
    if node.operator in (CARD, SUBTRACT):
        return node.operator == SUBTRACT
    return subtracts(tree, node.left) or subtracts(tree, node.right)


@inlined
def is_sum_and_one(tree: Tree, one: int, other: int) -> bool:
    """Whether their product would be like (a + b) * 1, where a + b * 1 needs no brackets."""
    return tree.nodes[other].numerator == tree.nodes[other].denominator and is_sum(tree, one)


@inlined
def add_node(tree: Tree, left: int, operator: int, right: int, value: Ratio) -> int:
    node = tree.nodes[tree.count]
    node.left = left
    node.operator = operator
    node.right = right
    node.numerator, node.denominator = value
    tree.count += 1
    return tree.count - 1


@inlined
def add_step(tree: Tree, left: int, operator: int, right: int) -> int:
    numerator, denominator = calculate(value_of(tree, left), operator, value_of(tree, right))
    return add_node(tree, left, operator, right, lowest_terms(numerator, denominator))


@inlined
def add_card(tree: Tree, number: int) -> int:
    return add_node(tree, 0, CARD, 0, (number, 1))
