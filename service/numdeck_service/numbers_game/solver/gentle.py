"""The gentlest of a value's simplest solutions: the one whose written steps take the least effort.

Expressions are built from the last step backward, and dropped once they are no gentler than the
best so far.
"""

from typing import Annotated

from .arithmetic import left_and_right
from .bounds import MAX_NUMBERS
from .compiling import compiled, inlined, recursive
from .effort import EASIEST_STEP, step_effort
from .hand import SortedHand
from .ordering import Runs, can_stand
from .ratio_tables import (
    RatioTables,
    effort_of,
    entries_of,
    is_step,
    look_up,
    may_reach,
    sought_values,
)
from .ratios import OPERATOR_OF, Ratio
from .records import Array, Record
from .subsets import PARTS, SIZE, is_repeat, splits
from .tree import CARD, Node, Tree, add_card, needs_brackets, value_of

# Known values tried for one target, in about 5 ms. Only seven or eight numbers can need more.
_MAX_WORK = 200_000
_WORK_OF_WRITING = 10
_EFFORT_OF_BRACKETS = 12


class Gentlest(Record):
    """The search for one value. Its draft is the end of the tree, from node `start` on."""

    start: int
    subsets: Annotated[Array[int], 2 * MAX_NUMBERS]  # what each node of the draft is made from
    effort: int
    node_count: int
    nodes: Annotated[Array[Node], 2 * MAX_NUMBERS]  # a copy of the best draft


@compiled
def gentlest(
    best: Gentlest, tables: RatioTables, hand: SortedHand, runs: Runs, tree: Tree, root: int
) -> int:
    """The root of the gentlest expression with the value and count of numbers of the given one."""
    best.start, best.node_count = tree.count, 0
    best.effort, steps = _effort_and_steps(tree, root)
    tables.work = 0
    for subset in hand.choices[: hand.choice_count]:
        if SIZE[subset] == steps + 1 > 1:
            tree.count = best.start
            _add_draft(best, tree, subset, value_of(tree, root))
            _expand(best, tables, hand, runs, tree, best.start, EASIEST_STEP * steps)
    for index in range(best.node_count):
        tree.nodes[best.start + index] = best.nodes[index]
    return best.start if best.node_count else root


@recursive
def _expand(
    best: Gentlest,
    tables: RatioTables,
    hand: SortedHand,
    runs: Runs,
    tree: Tree,
    index: int,
    least_effort: int,
) -> None:
    """Try every last step for a node of the draft, and with each go on to the next node.

    `least_effort` is that of the steps chosen so far, with the least possible for the others.
    """
    while index < tree.count and SIZE[best.subsets[index - best.start]] == 1:
        index += 1
    if index == tree.count:
        tables.work += _WORK_OF_WRITING
        _keep_if_writable(best, runs, tree, hand.rules)
        return
    node, subset, value = tree.nodes[index], best.subsets[index - best.start], value_of(tree, index)
    count = tree.count
    for split in range(*splits(subset)):
        part = PARTS[split]
        rest = subset ^ part
        if is_repeat(hand.repeats, part, rest) or tables.work > _MAX_WORK:
            continue
        entries = entries_of(tables, part)
        tables.work += len(entries)
        for entry in entries:
            known = entry.numerator, entry.denominator
            for operation, sought in enumerate(sought_values(hand.rules, rest, known, value)):
                if not (
                    may_reach(tables, rest, sought)
                    and is_step(hand.rules, operation, part, known, sought)
                    and (SIZE[rest] > tables.table_numbers or look_up(tables, rest, sought))
                ):
                    continue
                effort = least_effort + effort_of(operation, known, sought, value) - EASIEST_STEP
                if effort < best.effort:
                    sought_node = _add_draft(best, tree, rest, sought)
                    known_node = _add_draft(best, tree, part, known)
                    node.left, node.right = left_and_right(operation, known_node, sought_node)
                    node.operator = OPERATOR_OF[operation]
                    _expand(best, tables, hand, runs, tree, index + 1, effort)
                    tree.count = count


@inlined
def _add_draft(best: Gentlest, tree: Tree, subset: int, value: Ratio) -> int:
    best.subsets[tree.count - best.start] = subset
    return add_card(tree, value)


@compiled
def _keep_if_writable(best: Gentlest, runs: Runs, tree: Tree, rules: int) -> None:
    for index in range(tree.count - 1, best.start - 1, -1):
        if tree.nodes[index].operator != CARD and not can_stand(runs, tree, index, rules):
            return
    effort, _ = _effort_and_steps(tree, best.start)
    if effort < best.effort:
        best.effort, best.node_count = effort, tree.count - best.start
        for index in range(best.node_count):
            best.nodes[index] = tree.nodes[best.start + index]


@recursive
def _effort_and_steps(tree: Tree, index: int) -> tuple[int, int]:
    node = tree.nodes[index]
    if node.operator == CARD:
        return 0, 0
    left_effort, left_steps = _effort_and_steps(tree, node.left)
    right_effort, right_steps = _effort_and_steps(tree, node.right)
    left, right = value_of(tree, node.left), value_of(tree, node.right)
    own = step_effort(left, node.operator, right, value_of(tree, index))
    own += _EFFORT_OF_BRACKETS * sum(needs_brackets(tree, index))
    return left_effort + right_effort + own, left_steps + right_steps + 1
