"""Advice on an answer that misses its target. It never changes a mark."""

from collections.abc import Sequence
from typing import NamedTuple

from numdeck_service import messages
from numdeck_service.numbers_game.answers.terms import Line, Term
from numdeck_service.numbers_game.answers.working import work_through
from numdeck_service.numbers_game.steps import StepRules


class Advice(NamedTuple):
    """A likely slip in an answer, and its place: `answer[start:end]`."""

    message_id: str
    arguments: messages.Arguments
    start: int
    end: int

    @property
    def message(self) -> str:
        """A sentence that the pupil can act on."""
        return messages.word(self.message_id, **self.arguments)


def advise(
    lines: list[Line], numbers: Sequence[int], rules: StepRules, target: int
) -> list[Advice]:
    """Names forgotten brackets, if the lines make the target when worked from left to right."""
    added: list[Term] = []
    bracketed = [
        line._replace(sides=[_left_to_right(side, added) for side in line.sides]) for line in lines
    ]
    if not added:
        return []
    working = work_through(bracketed, numbers, rules)
    if working.problems or working.result != target:
        return []
    return [
        _advice("advice.brackets", added[0], expression=working.pools[-1].results[-1].expression)
    ]


def _advice(message_id: str, place: Term, **values: object) -> Advice:
    return Advice(message_id, messages.arguments(**values), place.start, place.end)


def _left_to_right(terms: list[Term], added: list[Term]) -> list[Term]:
    """The terms, with a bracket round each sum that a product follows. These go into `added`."""
    done: list[Term] = []
    for term in terms:
        if term.sign in "*/" and len(done) > 1 and done[-1].sign in "+-":
            done = [Term("+", done, done[0].start, done[-1].end)]
            added.append(done[0])
        if isinstance(term.operand, list):
            term = term._replace(operand=_left_to_right(term.operand, added))
        done.append(term)
    return done
