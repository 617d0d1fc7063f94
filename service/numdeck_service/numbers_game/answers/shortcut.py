"""Marking the commonest answer quickly: one expression that keeps even the strictest rules.

All else, and so every mistake, is left to the parser. A test holds the two to the same steps.
"""

import itertools
import re
from collections.abc import Sequence
from functools import lru_cache

from numdeck_service.numbers_game.answers.problems import MAX_DEPTH
from numdeck_service.numbers_game.operations import OPERATIONS, Number, Operation
from numdeck_service.numbers_game.steps import Step, StepRules, make_step

_split_at_numbers = re.compile(r"(0|[1-9][0-9]*)").split
_has_product_after_sum = re.compile(r"[-+] *+(?:\d++|\(.*\)) *[*/]").search


def may_lack_brackets(
    text: str, numbers: Sequence[int], rules: StepRules, target: int | None
) -> bool:
    """Whether an expression that has plain steps might make the target from left to right."""
    if not _has_product_after_sum(text):
        return False
    steps = plain_steps(text, numbers, rules, left_to_right=True)
    return not steps or steps[-1].result == str(target)


def plain_steps(
    text: str, numbers: Sequence[int], rules: StepRules, left_to_right: bool = False
) -> list[Step]:
    """The steps of an expression of cards whose every step is whole and positive, or else none."""
    if len(text) > 2 * MAX_DEPTH:
        return []
    parts, steps = _split_at_numbers(text), []
    written = parts[1::2]
    unused: list[Number] = [*numbers]
    values: list[Number] = [*map(int, written)]
    for value in values:
        if value not in unused:
            return []
        unused.remove(value)
    for at, operation, other in _order_of("0".join(parts[::2]), rules.operations, left_to_right):
        made = values[other] and operation.calculate_whole(values[at], values[other])
        if not made or made < 0:  # a 0 on the right may be a divisor, so it is the parser's too
            return []
        steps.append(make_step((written[at], operation.sign, written[other], result := f"{made}")))
        values[at], written[at] = made, result
    return [] if unused and rules.use_all else steps


@lru_cache(maxsize=4096)
def _order_of(shape: str, signs: str, left_to_right: bool) -> list[tuple[int, Operation, int]]:
    """The steps of a shape such as `0 * (0 + 0)`, or none if it is no expression of these signs.

    A step names its operands by their places, and its result takes the first one's place.
    """
    places, operands, order = itertools.count(), [], []
    pending: list[Operation | None] = [None]  # None stands for an open bracket
    wants_operand = True
    for token in shape.replace(" ", "") + ")":
        if wants_operand and token == "0":
            operands.append(next(places))
            wants_operand = False
        elif wants_operand and token == "(":
            pending.append(None)
        elif wants_operand or not pending or not (token == ")" or token in signs):
            return []
        else:
            following = OPERATIONS.get(token)
            precedence = following.precedence if following and not left_to_right else 0
            while (last := pending[-1]) and last.precedence >= precedence:
                right = operands.pop()
                order.append((operands[-1], last, right))
                pending.pop()
            if following:
                pending.append(following)
                wants_operand = True
            else:
                pending.pop()
    return [] if pending else order
