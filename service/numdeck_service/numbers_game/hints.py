"""Hints. Each level gives away a little more of the simplest solution."""

from numdeck_service import messages
from numdeck_service.numbers_game.expressions import Expression
from numdeck_service.numbers_game.models import Hint
from numdeck_service.numbers_game.steps import Step

LEVELS = 4
LEVELS_WITHOUT_STEPS = 2
"""The levels that show no working."""


def hint(target: int, best: Expression, level: int) -> Hint:
    """The hint of this level for a target, given its simplest solution."""
    value, numbers = int(best.value), tuple(sorted(map(int, best.cards), reverse=True))
    steps = best.steps if level > LEVELS_WITHOUT_STEPS else ()
    message_id, arguments = _message(target, best, numbers, steps, level)
    return Hint(
        level,
        LEVELS,
        message_id,
        messages.arguments(**arguments),
        value == target,
        value,
        len(numbers),
        numbers=numbers if level >= 2 else (),
        last_step=steps[-1] if steps else None,
        steps=steps if level >= 4 else (),
        expression=best.text if level >= 4 else "",
    )


def _message(
    target: int, best: Expression, numbers: tuple[int, ...], steps: tuple[Step, ...], level: int
) -> tuple[str, dict[str, object]]:
    value = best.value
    match level:
        case 1 if value == target:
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
            return "hint.working", {"steps": lines, "expression": best.text, "value": value}
        case _:
            return "hint.one_card", {"value": value}
