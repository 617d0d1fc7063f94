"""Expression trees, as nodes in one array that point at each other by index."""

from typing import Annotated

from .compiling import compiled, inlined, recursive
from .ratios import ADD, SUBTRACT, Ratio, calculate
from .records import Array, Record

CARD = 0  # the operator of a node that has none
_MAX_NODES = 128  # one solution, and the copies that are made to write it


class Node(Record):
    operator: int
    left: int
    right: int
    numerator: int
    denominator: int


class Tree(Record):
    count: int
    nodes: Annotated[Array[Node], _MAX_NODES]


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


@compiled
def add_step(tree: Tree, left: int, operator: int, right: int) -> int:
    value = calculate(value_of(tree, left), operator, value_of(tree, right), True)
    return add_node(tree, left, operator, right, value)


@inlined
def add_card(tree: Tree, value: Ratio) -> int:
    return add_node(tree, 0, CARD, 0, value)
