"""The ladder of hints: each rung gives away a little more of the simplest solution."""

import re
from typing import TYPE_CHECKING

from numdeck_service.numbers_game.steps import Step

if TYPE_CHECKING:
    from numdeck_service.numbers_game.solver import Solution

LEVELS = 4


def ladder(target: int, solution: "Solution") -> list[str]:
    steps = [Step(*step) for step in solution.steps]
    used = sorted(map(int, re.findall(r"\d+", solution.expression)), reverse=True)
    count = "just 1 number" if len(used) == 1 else f"{len(used)} numbers"
    if solution.value == target:
        reach = f"{target} can be made exactly, with {count}."
    else:
        reach = f"{target} cannot be made exactly. The nearest is {solution.value}, with {count}."
    if not steps:
        return [
            reach,
            f"Use {solution.value}.",
            "There is no step to take: one card alone is an answer.",
            f"The answer is {solution.value}.",
        ]
    return [
        reach,
        f"Use {', '.join(map(str, used[:-1]))} and {used[-1]}.",
        f"The last step is {steps[-1]}.",
        f"{'; '.join(map(str, steps))}. On one line: {solution.expression} = {solution.value}.",
    ]
