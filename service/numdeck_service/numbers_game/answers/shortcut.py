"""Marking the commonest answer quickly: one expression that keeps even the strictest rules.

All else, and so every mistake, is left to the parser. A test holds the two to the same steps.
"""

import re
from collections.abc import Sequence

from numdeck_service.numbers_game.answers.problems import MAX_DEPTH
from numdeck_service.numbers_game.operations import OPERATIONS, Operation
from numdeck_service.numbers_game.steps import Step, StepRules, make_step

_tokens = re.compile(r"[0-9]+|[^ ]").findall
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
    unused, operands, steps = [*map(str, numbers)], [], []
    pending: list[Operation | None] = [None]  # None stands for an open bracket
    wants_operand = True
    for token in _tokens(text + ")"):
        if wants_operand and token in unused:
            unused.remove(token)
            operands.append(token)
            wants_operand = False
        elif wants_operand and token == "(":
            pending.append(None)
        elif wants_operand or not pending or not (token == ")" or token in rules.operations):
            return []
        else:
            following = OPERATIONS.get(token)
            precedence = following.precedence if following and not left_to_right else 0
            while (last := pending[-1]) and last.precedence >= precedence:
                right, left = operands.pop(), operands.pop()
                if (made := last.calculate_whole(int(left), int(right)) or 0) <= 0:
                    return []
                operands.append(result := str(made))
                steps.append(make_step((left, last.sign, right, result)))
                pending.pop()
            if following:
                pending.append(following)
                wants_operand = True
            else:
                pending.pop()
    return [] if pending or (unused and rules.use_all) else steps
