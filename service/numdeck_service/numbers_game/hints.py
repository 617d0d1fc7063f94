"""Hints. Each level gives away a little more of the simplest solution."""

import re

from numdeck_service import messages
from numdeck_service.numbers_game.models import Hint, Solution

LEVELS = 4
LEVELS_WITHOUT_STEPS = 2
"""The levels that show no working."""


def hint(solution: Solution, level: int) -> Hint:
    numbers = tuple(sorted(map(int, re.findall(r"\d+", solution.expression)), reverse=True))
    message_id, arguments = _message(solution, numbers, level)
    return Hint(
        level,
        LEVELS,
        message_id,
        messages.arguments(**arguments),
        solution.exact,
        solution.value,
        solution.numbers_used,
        numbers=numbers if level >= 2 else (),
        last_step=solution.steps[-1] if level >= 3 and solution.steps else None,
        steps=solution.steps if level >= 4 else (),
        expression=solution.expression if level >= 4 else "",
    )


def _message(
    solution: Solution, numbers: tuple[int, ...], level: int
) -> tuple[str, dict[str, object]]:
    target, value, steps = solution.target, solution.value, solution.steps
    match level:
        case 1 if solution.exact:
            return "hint.exact", {"target": target, "count": len(numbers)}
        case 1:
            return "hint.nearest", {"target": target, "value": value, "count": len(numbers)}
        case 2:
            return "hint.numbers", {"numbers": " ".join(map(str, numbers))}
        case 3 if steps:
            return "hint.last_step", {"step": steps[-1]}
        case 3:
            return "hint.no_step", {}
        case _ if steps:
            lines = "; ".join(map(str, steps))
            return "hint.working", {
                "steps": lines,
                "expression": solution.expression,
                "value": value,
            }
        case _:
            return "hint.one_card", {"value": value}
