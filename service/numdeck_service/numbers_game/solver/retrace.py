"""From a finished search to its expression tree."""

from .arithmetic import forward, left_and_right
from .compiling import compiled, inlined, recursive
from .hand import SortedHand
from .last_step import last_step
from .ordering import without_adding
from .ratio_search import last_ratio_step
from .ratio_tables import RatioTables
from .ratios import DIVIDE, MULTIPLY, OPERATOR_OF, Ratio, whole
from .rules import MULTIPLIES, NEGATES
from .search import Best
from .subsets import SIZE
from .tree import Tree, add_card, add_node, add_step, is_sum_and_one, value_of


@compiled
def retrace(tree: Tree, hand: SortedHand, best: Best) -> int:
    """Build the tree of the best value of a search in whole numbers, and give its root."""
    value = best.table_value
    node = _retrace_value(tree, hand, best.path[0].subset, value)
    for depth in range(best.path_length - 1):
        goal, parent = best.path[depth], best.path[depth + 1]
        known_node = _retrace_value(tree, hand, parent.subset ^ goal.subset, goal.known)
        value = forward(goal.operation, goal.known, value)
        node = _add_step(tree, hand, goal.operation, known_node, node, whole(value))
    return without_adding(tree, node) if hand.rules & NEGATES else node


@recursive
def _retrace_value(tree: Tree, hand: SortedHand, subset: int, value: int) -> int:
    if SIZE[subset] == 1:
        return add_card(tree, whole(value))
    _, part, operation, known, sought = last_step(hand, subset, value)
    known_node = _retrace_value(tree, hand, part, known)
    sought_node = _retrace_value(tree, hand, subset ^ part, sought)
    return _add_step(tree, hand, operation, known_node, sought_node, whole(value))


@recursive
def retrace_ratio(
    tree: Tree, tables: RatioTables, hand: SortedHand, subset: int, value: Ratio
) -> int:
    """Build the tree of a value that a subset of any position makes, and give its root."""
    if SIZE[subset] == 1:
        return add_card(tree, value)
    part, operation, known, sought = last_ratio_step(tables, hand, subset, value)
    if not part:
        raise RuntimeError("a value that was found has no last step")
    known_node = retrace_ratio(tree, tables, hand, part, known)
    sought_node = retrace_ratio(tree, tables, hand, subset ^ part, sought)
    return _add_step(tree, hand, operation, known_node, sought_node, value)


@inlined
def _add_step(
    tree: Tree, hand: SortedHand, operation: int, known: int, sought: int, value: Ratio
) -> int:
    left, right = left_and_right(operation, known, sought)
    operator = OPERATOR_OF[operation]
    if operator == MULTIPLY or (operator == DIVIDE and value_of(tree, right) == (1, 1)):
        return _add_product(tree, left, MULTIPLY if hand.rules & MULTIPLIES else DIVIDE, right)
    return add_node(tree, left, operator, right, value)


@recursive
def _add_product(tree: Tree, left: int, operator: int, right: int) -> int:
    """A factor or divisor of one, there only to use numbers up, goes on a term of a sum."""
    if operator == MULTIPLY and is_sum_and_one(tree, right, left):
        left, right = right, left
    if not is_sum_and_one(tree, left, right):
        return add_step(tree, left, operator, right)
    total = tree.nodes[left]
    if tree.nodes[total.right].numerator == 0:  # a step that gives zero may be illegal
        total.left = _add_product(tree, total.left, operator, right)
    else:
        total.right = _add_product(tree, total.right, operator, right)
    return left
