"""How a table's value is made. Tables hold values alone, so its last step is found again here.

Without +, a negative step can add: a + (b - c) is a - (c - b). The tables and the search then
add too, and each addition is checked for a *signed* operand, one with a subtraction in it.
"""

from .arithmetic import MINUS, OPERATION_COUNT, PLUS, TAKEN_FROM, backward
from .compiling import inlined, recursive
from .hand import SortedHand, table_of
from .rules import NEGATES, allows
from .subsets import PARTS, SIZE, is_repeat, splits
from .tables import NO_VALUE, lowest_value, may_complete, values_of

NOT_MADE, UNSIGNED, SIGNED = range(3)


@inlined
def kind_of_step(operation: int, one: int, other: int) -> int:
    """Whether a step is signed, or legal at all, given the same of its operands."""
    if min(one, other) == NOT_MADE:
        return NOT_MADE
    if operation in (MINUS, TAKEN_FROM) or max(one, other) == SIGNED:
        return SIGNED
    return NOT_MADE if operation == PLUS else UNSIGNED


@recursive
def last_step(hand: SortedHand, subset: int, value: int) -> tuple[int, int, int, int, int]:
    """The value's kind, and a part, operation, known and sought value that make it so.

    Where there is a +, or no negative step, any step will do and the kind means nothing.
    """
    best = UNSIGNED if SIZE[subset] == 1 else NOT_MADE, subset, PLUS, value, value
    for split in range(*splits(subset)):
        part = PARTS[split]
        rest = subset ^ part
        if is_repeat(hand.repeats, part, rest):
            continue
        table = table_of(hand, rest)
        for known in values_of(hand.store, table_of(hand, part)):
            for operation in range(OPERATION_COUNT if may_complete(table, known, value) else 0):
                low, high = backward(operation, known, value, value)
                while allows(hand.operations, operation) and low <= high:
                    sought = lowest_value(hand.store, table, max(low, 0), high)
                    if sought == NO_VALUE:
                        break
                    kind, low = SIGNED, sought + 1
                    if hand.rules & NEGATES:
                        one, other = last_step(hand, part, known), last_step(hand, rest, sought)
                        kind = kind_of_step(operation, one[0], other[0])
                    if kind > best[0]:
                        best = kind, part, operation, known, sought
                    if kind == SIGNED:
                        return best
    return best
