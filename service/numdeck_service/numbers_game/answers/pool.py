"""The pool of numbers that an answer can still use: its cards, and the results of its working."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.arithmetic import Evaluator
from numdeck_service.numbers_game.answers.legality import why_missing
from numdeck_service.numbers_game.answers.numerals import Numeral
from numdeck_service.numbers_game.answers.terms import (
    Side,
    Term,
    Unwritten,
    Value,
    bare_number,
    fraction_at,
)
from numdeck_service.numbers_game.expressions import Expression, card, last_steps
from numdeck_service.numbers_game.operations import Number
from numdeck_service.numbers_game.steps import Step, StepRules


@dataclass(slots=True)
class Intermediate:
    """The result of one side, which a later side may use once."""

    value: Value
    expression: Expression | None
    numbers: list[Number]  # all that were written for it as cards, even if its value is unknown


class Pool(Evaluator):
    """An evaluator that takes each number from the unused cards and results, or reports it."""

    def __init__(self, numbers: Sequence[int], rules: StepRules) -> None:
        super().__init__(rules)
        self.dealt = numbers
        self.cards: list[Number] = list(numbers)
        self.results: list[Intermediate] = []
        self.used_results: list[Intermediate] = []
        self.taken: list[Number] = []  # the numbers of the side being worked out

    @property
    def last(self) -> Value:
        """The value of the last result."""
        return self.results[-1].value

    def fork(self) -> "Pool":
        """A copy on which to try one reading of a line. It starts without problems."""
        fork = Pool(self.dealt, self.rules)
        fork.cards, fork.results = self.cards[:], self.results[:]
        fork.used_results, fork.worked = self.used_results[:], self.worked[:]
        return fork

    def work_out(self, side: Side) -> Value:
        """Take the numbers of a side from the pool, and put its result in their place."""
        self.taken = []
        if self.results:
            fractions = [r.value for r in self.results if type(r.value) is Fraction]
            # A side such as 8/3 makes that fraction afresh if it can: it may be needed twice.
            if fractions and not (len(side) == 2 and bare_number(side) and self.holds(side)):
                side = self.join_fractions(side, fractions)
        expression = self.evaluate(side)
        value = expression.value if expression else None
        self.results.append(Intermediate(value, expression, self.taken))
        return value

    def on_table(self) -> list[Number]:
        """The cards and the results that are still unused."""
        return self.cards + [each.value for each in self.results if each.value is not None]

    def restate(self, value: Value) -> None:
        """Go on from the pupil's own value for the last result, so a mistake is reported once."""
        expression = None if value is None else card(value)
        self.results[-1] = Intermediate(value, expression, self.results[-1].numbers)

    def steps(self) -> tuple[Step, ...]:
        """The steps of the last result's expression, in the order in which they were written."""
        worked = self.worked
        if len(self.results) > 1 and (answer := self.results[-1].expression):
            needed = set(map(id, answer.parts()))  # an unused step may equal a used one
            worked = [part for part in worked if id(part) in needed]
        return last_steps(worked)

    def take(self, number: Number, start: int, end: int) -> Expression | None:
        if self.results and (result := self.take_result(number)):
            return result.expression
        if number in self.cards:
            self.cards.remove(number)
        elif self.take_result(None):
            return card(number)
        else:
            fault = why_missing(number, self.dealt, [used.value for used in self.used_results])
            if number < 0 and fault is problems.NOT_DEALT:
                self.problems.append(problems.LEADING_MINUS.at(start, start + 1))
                self.taken.append(-number)
                return None
            self.problems.append(fault.at(start, end, number))
        self.taken.append(number)
        return card(number)

    def take_made(self, operand: Numeral | Unwritten, start: int, end: int) -> Expression | None:
        if isinstance(operand, Unwritten):
            result = self.take_result(self.last) if self.results else None
            if not result:
                self.problems.append(problems.NO_NUMBER_BEFORE.at(start, end))
        elif not (result := self.take_result(operand.value) or self.take_result(None)):
            if any(used.value == operand.value for used in self.used_results):
                self.problems.append(problems.RESULT_REUSED.at(start, end, operand))
            else:
                self.problems.append(operand.refusal.at(start, end))
        return result.expression if result else None

    def take_result(self, value: Value) -> Intermediate | None:
        """Use the latest result of this value, if there is one."""
        for index in range(len(self.results) - 1, -1, -1):
            if self.results[index].value == value:
                result = self.results.pop(index)
                self.used_results.append(result)
                self.taken += result.numbers
                return result
        return None

    def holds(self, terms: list[Term]) -> bool:
        """Whether each of these numbers is there to be taken."""
        unused: list[object] = [*self.cards, *(result.value for result in self.results)]
        return all(term.operand in unused for term in terms)

    def join_fractions(self, terms: list[Term], unused: list[Fraction]) -> list[Term]:
        """The terms, with each pair that names an unused fraction made into one number."""
        joined: list[Term] = []
        index = 0
        while index < len(terms):
            sign, operand, start, _ = terms[index]
            fraction = fraction_at(terms, index)
            if isinstance(operand, list):
                operand = self.join_fractions(operand, unused)
            elif fraction and fraction in unused and self.names(fraction, terms, index):
                unused.remove(fraction)
                operand, index = fraction, index + 1
            joined.append(Term(sign, operand, start, terms[index].end))
            index += 1
        return joined

    def names(self, fraction: Fraction, terms: list[Term], index: int) -> bool:
        """Whether this term and the next mean an earlier result rather than a new division."""
        top, bottom = pair = terms[index : index + 2]
        if _is_set_apart(terms, index + 1):
            return False
        if top.sign == "/" and not _is_set_apart(terms, index):
            if self.holds(pair):
                return False
            self.problems.append(
                problems.FRACTION_AFTER_DIVISION.at(top.start, bottom.end, fraction)
            )
            return True
        return top.operand == fraction.numerator or not self.holds(pair)


def _is_set_apart(terms: list[Term], index: int) -> bool:
    """Whether spacing makes one fraction of this term and the next, as in 8 / 1/3."""
    if index == 0 or fraction_at(terms, index) is None:
        return False
    before, top, bottom = terms[index - 1 : index + 2]
    return top.start - before.end > 1 and bottom.start - top.end == 1


def largest_first(numbers: Iterable[Number]) -> tuple[Number, ...]:
    """Cards in the one order in which they are compared and listed."""
    return tuple(sorted(numbers, reverse=True))
