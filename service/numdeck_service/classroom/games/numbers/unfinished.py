"""Answers that the clock may cut short, and the best of them that was complete."""

import re
from collections.abc import Sequence
from itertools import chain, islice

from numdeck_service.budget import Budget
from numdeck_service.numbers_game import NumbersGame

_MOST_ENDS = 60
"""Far more than any working has. Each is marked, so there has to be a limit."""
_END_OF_A_LINE = re.compile(r"\S(?=[^\S\n]*[\n;])")
_END_OF_AN_OPERAND = re.compile(r"\d+|[)\]}]")


def beginnings(answer: str) -> list[str]:
    """Where an answer could have been left: whole, after a line, or after an operand."""
    found = [answer]
    for end in (_END_OF_A_LINE, _END_OF_AN_OPERAND):
        ends = [each.end() for each in islice(end.finditer(answer), _MOST_ENDS)]
        found += [answer[:at] for at in reversed(ends)]
    return list(dict.fromkeys(found))


def best_complete(
    game: NumbersGame, numbers: Sequence[int], target: int, answers: Sequence[str], budget: Budget
) -> str:
    """The first of some answers' beginnings that scores most, or "" if none scores."""
    best, most = "", 0
    for text in filter(None, chain.from_iterable(map(beginnings, answers))):
        budget.check()
        points = game.mark(text, numbers, target).points
        if points > most:
            best, most = text, points
    return best
