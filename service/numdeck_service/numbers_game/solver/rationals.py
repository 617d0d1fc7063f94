"""Hands whose steps may be fractions: so few numbers that every expression is simply built."""

from typing import Annotated

from .arithmetic import exact_quotient
from .bounds import MAX_ANSWER, MAX_NUMBERS_WITH_FRACTIONS
from .compiling import compiled, inlined
from .hand import SortedHand, everything, largest_answer
from .records import Array, Record
from .rules import ADDS, DIVIDES, MULTIPLIES, NEGATES, SUBTRACTS
from .subsets import PARTS, SIZE, is_repeat, splits
from .tables import first_at_least, insert
from .tree import (
    ADD,
    DIVIDE,
    MAX_NODES,
    MULTIPLY,
    SUBTRACT,
    Tree,
    add_card,
    add_node,
    calculate,
    is_sum_and_one,
    subtracts,
    value_of,
)


class Span(Record):
    """The nodes that use exactly one subset."""

    start: int
    end: int


class Wholes(Record):
    """The positive whole values of a hand, ascending, each with its simplest expression."""

    count: int
    values: Annotated[Array[int], MAX_NODES]
    nodes: Annotated[Array[int], MAX_NODES]
    numbers_used: Annotated[Array[int], MAX_NODES]
    spans: Annotated[Array[Span], 1 << MAX_NUMBERS_WITH_FRACTIONS]


@compiled
def list_wholes(wholes: Wholes, tree: Tree, hand: SortedHand) -> None:
    tree.count = wholes.count = 0
    for index in range(hand.count):
        card = wholes.spans[1 << index]
        card.start = add_card(tree, hand.numbers[index])
        card.end = tree.count
    for subset in range(1, everything(hand) + 1):
        if SIZE[subset] > 1:
            _build_subset(wholes, tree, hand, subset)
    for subset in hand.choices[: hand.choice_count]:
        for node in range(wholes.spans[subset].start, wholes.spans[subset].end):
            value = exact_quotient(*value_of(tree, node))
            # Past MAX_ANSWER, only the lowest value can be an answer.
            last = wholes.values[wholes.count - 1] if wholes.count else largest_answer(hand)
            if 0 < value <= max(last, MAX_ANSWER):
                _keep_if_new(wholes, value, node, SIZE[subset])


@inlined
def nearest_whole(wholes: Wholes, target: int) -> int:
    """The position of the nearest value, if there is any; of two, the simpler, then the lower."""
    above = first_at_least(wholes.values, 0, wholes.count, target)
    if above == 0 or above == wholes.count:
        return max(above - 1, 0)
    below = above - 1
    excess = (wholes.values[above] - target) - (target - wholes.values[below])
    if excess == 0:
        excess = wholes.numbers_used[above] - wholes.numbers_used[below]
    return above if excess < 0 else below


@compiled
def _build_subset(wholes: Wholes, tree: Tree, hand: SortedHand, subset: int) -> None:
    wholes.spans[subset].start = tree.count
    for split in range(*splits(subset)):
        part = PARTS[split]
        if not is_repeat(hand.repeats, part, subset ^ part):
            lefts, rights = wholes.spans[part], wholes.spans[subset ^ part]
            for left in range(lefts.start, lefts.end):
                for right in range(rights.start, rights.end):
                    _add_steps(tree, left, right, hand.rules, hand.least)
    wholes.spans[subset].end = tree.count


@inlined
def _add_steps(tree: Tree, one: int, other: int, rules: int, least: int) -> None:
    if rules & NEGATES and (subtracts(tree, one) or subtracts(tree, other)):
        rules |= ADDS
    for rule, left, operator, right in (
        (ADDS, one, ADD, other),
        (SUBTRACTS, one, SUBTRACT, other),
        (MULTIPLIES, one, MULTIPLY, other),
        (DIVIDES, one, DIVIDE, other),
        (DIVIDES, other, DIVIDE, one),
    ):
        if not rules & rule:
            continue
        numerator, denominator = calculate(value_of(tree, left), operator, value_of(tree, right))
        if numerator < 0:
            left, right, numerator = right, left, -numerator
        is_needless = operator in (MULTIPLY, DIVIDE) and (
            is_sum_and_one(tree, left, right)
            or (operator == MULTIPLY and is_sum_and_one(tree, right, left))
        )
        if numerator >= least and denominator > 0 and not is_needless:
            add_node(tree, left, operator, right, (numerator, denominator))


@inlined
def _keep_if_new(wholes: Wholes, value: int, node: int, numbers_used: int) -> None:
    position = first_at_least(wholes.values, 0, wholes.count, value)
    if position == wholes.count or wholes.values[position] != value:
        insert(wholes.values, position, wholes.count, value)
        insert(wholes.nodes, position, wholes.count, node)
        insert(wholes.numbers_used, position, wholes.count, numbers_used)
        wholes.count += 1
