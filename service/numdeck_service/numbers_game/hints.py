"""Hints. Each level gives away a little more of the gentlest of the simplest solutions."""

from typing import TypeAlias

from numdeck_service import messages
from numdeck_service.numbers_game.expressions import Expression
from numdeck_service.numbers_game.models import Hint
from numdeck_service.numbers_game.steps import Step

LEVELS = 4
LEVELS_WITHOUT_STEPS = 2
"""The levels that show no working."""

_Message: TypeAlias = tuple[str, dict[str, object]]


def hint(target: int, best: Expression | None, level: int, hand_size: int, use_all: bool) -> Hint:
    """The hint of this level for a target, given its solution if it has one."""
    if best is None:
        return Hint(
            level, LEVELS, "hint.no_value", messages.NO_ARGUMENTS, False, 0, 0, is_last=True
        )
    value, numbers = int(best.value), tuple(sorted(map(int, best.cards), reverse=True))
    steps = best.steps
    # Where the whole hand is needed, a hint that counts or names its numbers would say nothing.
    last_operator = steps[-1].operator if use_all and steps and value == target else ""
    first_numbers: tuple[int, ...] = ()
    if level >= 2 and len(numbers) == hand_size > 2:
        first_numbers = tuple(sorted((int(steps[0].left), int(steps[0].right)), reverse=True))
    if level == 1:
        message_id, arguments = _opening(target, value, len(numbers), last_operator)
    elif level == 2:
        message_id, arguments = _naming(numbers, first_numbers)
    else:
        message_id, arguments = _working(best, steps, level)
    return Hint(
        level,
        LEVELS,
        message_id,
        messages.arguments(**arguments),
        value == target,
        value,
        len(numbers),
        numbers=numbers if level >= 2 else (),
        last_step=steps[-1] if steps and level >= 3 else None,
        steps=steps if level >= 4 else (),
        expression=best.text if level >= 4 else "",
        last_operator=last_operator,
        first_numbers=first_numbers,
        is_last=level >= min(len(steps) + 2, LEVELS),
    )


def _opening(target: int, value: int, count: int, last_operator: str) -> _Message:
    match last_operator:
        case "+":
            return "hint.ends_adding", {"target": target}
        case "-":
            return "hint.ends_subtracting", {"target": target}
        case "*":
            return "hint.ends_multiplying", {"target": target}
        case "/":
            return "hint.ends_dividing", {"target": target}
        case _ if value == target:
            return "hint.exact", {"target": target, "count": count}
        case _:
            return "hint.nearest", {"target": target, "value": value, "count": count}


def _naming(numbers: tuple[int, ...], first_numbers: tuple[int, ...]) -> _Message:
    if first_numbers:
        return "hint.first_numbers", {"numbers": " ".join(map(str, first_numbers))}
    return "hint.numbers", {"numbers": " ".join(map(str, numbers))}


def _working(best: Expression, steps: tuple[Step, ...], level: int) -> _Message:
    match level:
        case 3 if steps:
            return "hint.last_step", {"step": steps[-1]}
        case 3:
            return "hint.no_step", {}
        case _ if steps:
            lines = "; ".join(map(str, steps))
            return "hint.working", {"steps": lines, "expression": best.text, "value": best.value}
        case _:
            return "hint.one_card", {"value": best.value}
