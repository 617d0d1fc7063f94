"""The gentlest move that starts a shortest way to a value.

Moves are tried from the gentlest up, until one leaves a position that needs one number fewer.
"""

from typing import Annotated

from .arithmetic import OPERATION_COUNT, left_and_right
from .bounds import MAX_NUMBERS
from .compiling import compiled, inlined
from .hand import SortedHand, number_at, take_numbers
from .ratio_search import makes
from .ratio_tables import UNWEIGHED, RatioTables, effort_of, is_step, results_of, start_tables
from .ratios import NO_RATIO, OPERATOR_OF, Ratio, whole
from .records import Array, Record
from .rules import POSITION
from .subsets import SIZE, is_repeat
from .tree import Tree, add_card, add_step

_TRIED = 1 << 62


class Candidate(Record):
    """A move: an operation on the numbers at two places."""

    known: int
    operation: int
    sought: int
    effort: int


class Moves(Record):
    """A position, its moves, and the way that is wanted from it."""

    value: int
    numbers_needed: int
    rules: int
    number_count: int
    numbers: Annotated[Array[int], 2 * MAX_NUMBERS]  # numerators and denominators in turn
    after: Annotated[Array[int], 2 * MAX_NUMBERS]  # the same, after the move being tried
    count: int
    moves: Annotated[Array[Candidate], OPERATION_COUNT * MAX_NUMBERS * (MAX_NUMBERS - 1) // 2]


@compiled
def list_moves(moves: Moves, hand: SortedHand, value: int, numbers_needed: int) -> None:
    moves.value, moves.numbers_needed = value, numbers_needed
    moves.rules, moves.number_count, moves.count = hand.rules | POSITION, hand.count, 0
    # Of equally gentle moves, one with the larger numbers is tried first.
    for sought in range(hand.count - 1, -1, -1):
        _put(moves.numbers, sought, number_at(hand, sought))
        for known in range(sought - 1, -1, -1):
            pair = 1 << known | 1 << sought
            if is_repeat(hand.repeats, pair, ~pair):
                continue
            one, other = number_at(hand, known), number_at(hand, sought)
            for operation, result in enumerate(results_of(hand.rules, one, other)):
                if result != NO_RATIO and is_step(hand.rules, operation, 1 << known, one, other):
                    move = moves.moves[moves.count]
                    move.known, move.operation, move.sought = known, operation, sought
                    move.effort = effort_of(operation, one, other, result)
                    moves.count += 1


@compiled
def try_next_move(moves: Moves, tables: RatioTables, hand: SortedHand, tree: Tree) -> bool:
    """Whether the gentlest move not yet tried will do. It is the tree's last node.

    The hand becomes the position after that move.
    """
    move = moves.moves[0]
    for other in moves.moves[1 : moves.count]:
        if other.effort < move.effort:
            move = other
    if move.effort == _TRIED:
        raise RuntimeError("a value that can be made has no first move")
    move.effort, tree.count = _TRIED, 0
    known = add_card(tree, _get(moves.numbers, move.known))
    sought = add_card(tree, _get(moves.numbers, move.sought))
    left, right = left_and_right(move.operation, known, sought)
    step = tree.nodes[add_step(tree, left, OPERATOR_OF[move.operation], right)]
    result, count = (step.numerator, step.denominator), moves.number_count - 1
    for index in range(count):
        number = _get(moves.numbers, index + (index >= move.sought))
        _put(moves.after, index, result if index == move.known else number)
    take_numbers(hand, moves.after[: 2 * count], moves.rules)
    start_tables(tables, hand, UNWEIGHED)
    place = 0
    while number_at(hand, place) != result:
        place += 1
    for subset in hand.choices[: hand.choice_count]:
        is_candidate = SIZE[subset] == moves.numbers_needed - 1 and subset >> place & 1
        if is_candidate and makes(tables, hand, subset, whole(moves.value)):
            return True
    return False


@inlined
def _get(numbers: Array[int], index: int) -> Ratio:
    return numbers[2 * index], numbers[2 * index + 1]


@inlined
def _put(numbers: Array[int], index: int, value: Ratio) -> None:
    numbers[2 * index], numbers[2 * index + 1] = value
