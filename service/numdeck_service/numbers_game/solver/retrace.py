"""From a finished search to its expression tree."""

from .arithmetic import forward, left_and_right
from .compiling import compiled, inlined, recursive
from .hand import SortedHand
from .last_step import last_step
from .rules import MULTIPLIES
from .search import Best
from .subsets import SIZE
from .tree import DIVIDE, MULTIPLY, OPERATOR_OF, Tree, add_card, add_node, is_sum_and_one


@compiled
def retrace(tree: Tree, hand: SortedHand, best: Best) -> int:
    """Build the tree of the best value, and give its root."""
    tree.count = 0
    value = best.table_value
    node = _retrace_value(tree, hand, best.path[0].subset, value)
    for depth in range(best.path_length - 1):
        goal, parent = best.path[depth], best.path[depth + 1]
        known_node = _retrace_value(tree, hand, parent.subset ^ goal.subset, goal.known)
        value = forward(goal.operation, goal.known, value)
        node = _add_step(tree, hand, goal.operation, known_node, node, value)
    return node


@recursive
def _retrace_value(tree: Tree, hand: SortedHand, subset: int, value: int) -> int:
    if SIZE[subset] == 1:
        return add_card(tree, value)
    _, part, operation, known, sought = last_step(hand, subset, value)
    known_node = _retrace_value(tree, hand, part, known)
    sought_node = _retrace_value(tree, hand, subset ^ part, sought)
    return _add_step(tree, hand, operation, known_node, sought_node, value)


@inlined
def _add_step(
    tree: Tree, hand: SortedHand, operation: int, known: int, sought: int, value: int
) -> int:
    left, right = left_and_right(operation, known, sought)
    operator = OPERATOR_OF[operation]
    if operator == MULTIPLY or (operator == DIVIDE and tree.nodes[right].numerator == 1):
        return _add_product(tree, left, MULTIPLY if hand.rules & MULTIPLIES else DIVIDE, right)
    return add_node(tree, left, operator, right, (value, 1))


@recursive
def _add_product(tree: Tree, left: int, operator: int, right: int) -> int:
    """A factor or divisor of one, there only to use numbers up, goes on the last term of a sum."""
    if operator == MULTIPLY and is_sum_and_one(tree, right, left):
        left, right = right, left
    if is_sum_and_one(tree, left, right):
        total = tree.nodes[left]
        total.right = _add_product(tree, total.right, operator, right)
        return left
    value = tree.nodes[left].numerator * tree.nodes[right].numerator
    return add_node(tree, left, operator, right, (value, 1))
