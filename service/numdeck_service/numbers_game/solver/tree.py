"""Expression trees, as nodes in one array that point at each other by index."""

from typing import Annotated

from .compiling import inlined
from .records import Array, Record

# An operator is its own character. A node without one is a card.
ADD, SUBTRACT, MULTIPLY, DIVIDE = b"+-*/"
CARD = 0

# Every expression on five numbers: 5 + 10 * 5 + 10 * 75 + 5 * 1875 + 65,625.
MAX_NODES = 75_805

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
    nodes: Annotated[Array[Node], MAX_NODES]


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
def value_of(tree: Tree, index: int) -> Ratio:
    return tree.nodes[index].numerator, tree.nodes[index].denominator


@inlined
def is_sum(tree: Tree, index: int) -> bool:
    return tree.nodes[index].operator == ADD or tree.nodes[index].operator == SUBTRACT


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
def add_card(tree: Tree, number: int) -> int:
    return add_node(tree, 0, CARD, 0, (number, 1))
