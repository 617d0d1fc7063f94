"""Play by tapping two cards and a sign. Each move is kept as a line of working."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numdeck_service.budget import Budget
from numdeck_service.messages import word
from numdeck_service.numbers_game import NumbersGame, Step, Verdict, hints
from numdeck_service.numbers_game.answers.legality import work_step
from numdeck_service.numbers_game.answers.progress import Point
from numdeck_service.numbers_game.answers.progress import Progress as Reading
from numdeck_service.numbers_game.operations import DIVIDE, OPERATIONS, SUBTRACT

_KINDS_OF_RESULT = {
    "undefined": (DIVIDE, 1, 0),
    "fraction": (DIVIDE, 1, 2),
    "negative": (SUBTRACT, 1, 2),
    "zero": (SUBTRACT, 1, 1),
}
"""Each kind of result that a variant may refuse, with a step that makes one."""


def refused_results(game: NumbersGame) -> list[str]:
    """The kinds of result that make a move illegal. With these, a page need not ask each time."""
    rules = game.options.step_rules._replace(operations="".join(OPERATIONS))
    return [kind for kind, step in _KINDS_OF_RESULT.items() if work_step(rules, *step)[1]]


@dataclass(frozen=True)
class TappedWorking:
    """The working for one target, as moves. Typed working counts as far as it is legal."""

    game: NumbersGame
    numbers: list[int]
    target: int
    text: str
    budget: Budget

    def for_page(self) -> dict[str, Any]:
        """What the page's script needs to lay out the cards."""
        return {
            "target": str(self.target),
            "steps": self._moves,
            "isMade": self._mark(self.text).exact,
            "isCut": self.is_cut,
            "nearCards": [str(card) for card in self.numbers if self._points(str(card))],
        }

    @property
    def is_cut(self) -> bool:
        """Whether typed working goes on past what is legal."""
        return bool(self.text[self._legal_end.at :].strip())

    @cached_property
    def answer(self) -> str:
        """The working, ending in the number on the table that scores most.

        An answer is its last line, but the last move need not have made the best number.
        """
        if self._mark(self.text).exact or not (legal := self.text[: self._legal_end.at].rstrip()):
            return self.text
        endings = (f"{legal}\n{number}" for number in self._legal_end.position)
        return max([self.text, legal, *endings], key=self._points)

    @property
    def to_type_on(self) -> str:
        """The answer, with a new line after a closing number so that nothing runs into that."""
        return re.sub(r"(?m)^\d+\Z", "\\g<0>\n", self.answer)

    @property
    def near_miss(self) -> str:
        """What stopping here scores, if that is anything."""
        verdict = self._mark(self.answer)
        if not verdict.points:
            return ""
        if verdict.exact:
            return word("numbers.tap.hint.card", number=self.target)
        result, distance = verdict.result, verdict.distance
        return word("numbers.tap.near_miss", result=result, distance=distance, count=verdict.points)

    def hint(self, shows_steps: bool) -> dict[str, Any]:
        """The next move on the way to the most points, or the count of moves to undo."""
        if not shows_steps:  # a hint after each move would give away a whole solution
            return self._hint_from_the_start()
        [best] = self.game.solve(self.numbers, [self.target], budget=self.budget)
        if not best.exact and self._points(self.answer) >= best.points:
            return {"hint": word("numbers.tap.hint.best")}
        moves, budget = self._moves, self.budget
        position = self.game.play(self.numbers, best.value, moves, hint=True, budget=budget)
        if count := position.undo_count:
            return {"hint": word("numbers.tap.hint.undo", count=count), "undo": count}
        if not (move := position.next_move):
            return {
                "hint": word("numbers.tap.hint.card", number=best.value),
                "card": str(best.value),
            }
        step = str(move).partition(" = ")[0]
        return {"hint": word("numbers.tap.hint.move", step=step), "move": [*move]}

    def _hint_from_the_start(self) -> dict[str, Any]:
        level = hints.LEVELS_WITHOUT_STEPS
        hint = self.game.hint(self.numbers, self.target, level, budget=self.budget)
        if self._moves:
            return {"hint": word("numbers.tap.hint.from_start", hint=hint.text)}
        return {
            "hint": hint.text,
            "card": next(iter(hint.first_numbers_as_text or hint.numbers_as_text), None),
        }

    @cached_property
    def _reading(self) -> Reading:
        return Reading(self.text, self.numbers, self.game.options.step_rules)

    @cached_property
    def _legal_end(self) -> Point:
        return next(self._reading.points(self.budget))

    @cached_property
    def _moves(self) -> tuple[Step, ...]:
        return self._reading.steps_to(self._legal_end)

    def _mark(self, answer: str) -> Verdict:
        self.budget.check()
        return self.game.mark(answer, self.numbers, self.target)

    def _points(self, answer: str) -> int:
        return self._mark(answer).points
