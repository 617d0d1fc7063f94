"""From a finished search to its expression tree.

Tables hold values alone. How one was made is found again here, for the few that end in an answer.
"""

from .arithmetic import INTO, OPERATION_COUNT, TAKEN_FROM, backward, forward
from .compiling import compiled, inlined, recursive
from .hand import SortedHand, table_of
from .search import Best
from .subsets import PARTS, SIZE, is_repeat, splits
from .tables import NO_VALUE, lowest_value, may_complete, values_of
from .tree import ADD, DIVIDE, MULTIPLY, SUBTRACT, Tree, add_card, add_node, is_sum_and_one

_OPERATOR_OF = (ADD, SUBTRACT, SUBTRACT, MULTIPLY, DIVIDE, DIVIDE)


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
        node = _add_step(tree, goal.operation, known_node, node, value)
    return node


@recursive
def _retrace_value(tree: Tree, hand: SortedHand, subset: int, value: int) -> int:
    if SIZE[subset] == 1:
        return add_card(tree, value)
    part, operation, known, sought = _last_step(hand, subset, value)
    known_node = _retrace_value(tree, hand, part, known)
    sought_node = _retrace_value(tree, hand, subset ^ part, sought)
    return _add_step(tree, operation, known_node, sought_node, value)


@inlined
def _last_step(hand: SortedHand, subset: int, value: int) -> tuple[int, int, int, int]:
    """A part, operation, known and sought value that make a value of the subset's table."""
    for split in range(*splits(subset)):
        part = PARTS[split]
        if is_repeat(hand.repeats, part, subset ^ part):
            continue
        table = table_of(hand, subset ^ part)
        for known in values_of(hand.store, table_of(hand, part)):
            if not may_complete(table, known, value):
                continue
            for operation in range(OPERATION_COUNT):
                low, high = backward(operation, known, value, value)
                sought = lowest_value(hand.store, table, max(low, 0), high)
                if sought != NO_VALUE:
                    return part, operation, known, sought
    raise AssertionError("a table holds a value that its numbers do not make")


@inlined
def _add_step(tree: Tree, operation: int, known: int, sought: int, value: int) -> int:
    left, right = (known, sought) if operation in (TAKEN_FROM, INTO) else (sought, known)
    operator = _OPERATOR_OF[operation]
    if operator == MULTIPLY or (operator == DIVIDE and tree.nodes[right].numerator == 1):
        return _add_product(tree, left, right)
    return add_node(tree, left, operator, right, (value, 1))


@recursive
def _add_product(tree: Tree, left: int, right: int) -> int:
    """A factor of one, there only to use numbers up, goes on the last term of a sum."""
    if is_sum_and_one(tree, right, left):
        left, right = right, left
    if is_sum_and_one(tree, left, right):
        total = tree.nodes[left]
        total.right = _add_product(tree, total.right, right)
        return left
    value = tree.nodes[left].numerator * tree.nodes[right].numerator
    return add_node(tree, left, MULTIPLY, right, (value, 1))
