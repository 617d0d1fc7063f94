"""Which cards and results are still there to be used."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.arithmetic import Arithmetic
from numdeck_service.numbers_game.answers.terms import (
    Number,
    Side,
    Term,
    Value,
    bare_number,
    fraction_at,
)
from numdeck_service.numbers_game.steps import Step, StepRules


class Result(NamedTuple):
    """What a calculation made, with all that fed it: cards, and steps by their side's place."""

    value: Value
    cards: list[Number]
    working: list[tuple[int, list[Step]]]


class Ledger(Arithmetic):
    """Arithmetic in which every number must be paid for with a card or an unspent result."""

    def __init__(self, numbers: Sequence[int], rules: StepRules) -> None:
        super().__init__(rules)
        self.dealt = numbers
        self.cards: list[Number] = list(numbers)
        self.results: list[Result] = []
        self.spent: list[Result] = []
        self.taken: list[Number] = []  # cards, by the side being worked out

    def fork(self) -> "Ledger":
        """A copy on which to try one reading of a line. It starts without problems."""
        fork = Ledger(self.dealt, self.rules)
        fork.cards, fork.results, fork.spent = self.cards[:], self.results[:], self.spent[:]
        return fork

    def work_out(self, side: Side) -> Value:
        """Spend the numbers of a side, and put its result in their place."""
        self.taken, self.steps = [], []
        already_spent = len(self.spent)
        if self.results:
            fractions = [r.value for r in self.results if type(r.value) is Fraction]
            # A side such as 8/3 makes that fraction afresh if it can: it may be needed twice.
            if fractions and not (len(side) == 2 and bare_number(side) and self.holds(side)):
                side = self.join_fractions(side, fractions)
        value = self.evaluate(side)
        cards, working = self.taken, [(side[0].start, self.steps)]
        for source in self.spent[already_spent:]:
            cards += source.cards
            working += source.working
        self.results.append(Result(value, cards, working))
        return value

    def restate(self, value: Value) -> None:
        """Go on from the pupil's own value for the last result, so a slip is reported once."""
        self.results[-1] = self.results[-1]._replace(value=value)

    def take(self, number: Number, start: int, end: int) -> Value:
        if self.results and self.take_result(number):
            return number
        if number in self.cards:
            self.cards.remove(number)
        elif self.take_result(None):
            return number
        elif any(result.value == number for result in self.spent):
            self.problems.append(problems.RESULT_REUSED.at(start, end, number))
        elif number < 0:
            self.problems.append(problems.LEADING_MINUS.at(start, start + 1))
            self.taken.append(-number)
            return None
        else:
            slip = problems.CARD_REUSED if number in self.dealt else problems.NOT_DEALT
            self.problems.append(slip.at(start, end, number))
        self.taken.append(number)
        return number

    def take_result(self, value: Value) -> bool:
        """Spend the latest result of this value, if there is one."""
        for index in range(len(self.results) - 1, -1, -1):
            if self.results[index].value == value:
                self.spent.append(self.results.pop(index))
                return True
        return False

    def holds(self, terms: list[Term]) -> bool:
        """Whether each of these numbers is there to be taken."""
        unspent: list[object] = [*self.cards, *(result.value for result in self.results)]
        return all(term.operand in unspent for term in terms)

    def join_fractions(self, terms: list[Term], unspent: list[Fraction]) -> list[Term]:
        """The terms, with each pair that names an unspent fraction made into one number."""
        joined: list[Term] = []
        index = 0
        while index < len(terms):
            sign, operand, start, _ = terms[index]
            fraction = fraction_at(terms, index)
            if isinstance(operand, list):
                operand = self.join_fractions(operand, unspent)
            elif fraction and fraction in unspent and self.names(fraction, terms, index):
                unspent.remove(fraction)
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
