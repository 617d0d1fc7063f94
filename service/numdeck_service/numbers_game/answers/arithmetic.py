"""Working out one side exactly, step by step, under a variant's rules."""

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.numerals import Numeral
from numdeck_service.numbers_game.answers.problems import Problem
from numdeck_service.numbers_game.answers.terms import Term, Unwritten
from numdeck_service.numbers_game.expressions import Expression, card, combine
from numdeck_service.numbers_game.operations import DIVIDE, OPERATIONS, SUBTRACT, Number, Operation
from numdeck_service.numbers_game.steps import StepRules

_SIGNS_OF_A_SUM = {SUBTRACT.sign, SUBTRACT.inverse_sign}


class Evaluator:
    """Builds the expression that terms stand for, and notes the steps that break the rules.

    None stands for an expression that a problem, already reported, has made unknown.
    """

    def __init__(self, rules: StepRules) -> None:
        self.rules = rules
        self.worked: list[Expression] = []  # what each step made, in the order written
        self.problems: list[Problem] = []

    def take(self, number: Number, start: int, end: int) -> Expression | None:
        """What a number written at this place stands for."""
        return card(number)

    def take_made(self, operand: Numeral | Unwritten, start: int, end: int) -> Expression | None:
        """What an operand stands for that can only be a result."""
        return card(operand.value) if isinstance(operand, Numeral) else None

    def evaluate(self, terms: list[Term]) -> Expression | None:
        """Products first, and equals from left to right."""
        total: Expression | None = None
        product: Expression | None = None
        total_sign = ""  # what joins the product in hand to the total before it
        first = product_start = last = terms[0].start
        is_begun = False
        for sign, operand, start, end in terms:
            starts_product = sign in _SIGNS_OF_A_SUM
            if starts_product and is_begun:
                total = (
                    self.apply(total, total_sign, product, first, last) if total_sign else product
                )
                total_sign = sign
            if type(operand) is int:
                factor = self.take(operand, start, end)
            elif isinstance(operand, list):
                factor = self.evaluate(operand)
            elif isinstance(operand, Numeral | Unwritten):
                factor = self.take_made(operand, start, end)
            else:
                factor = None if operand is None else self.take(operand, start, end)
            if starts_product:
                product, product_start = factor, start
            else:
                product = self.apply(product, sign, factor, product_start, end)
            last, is_begun = end, True
        return self.apply(total, total_sign, product, first, last) if total_sign else product

    def apply(
        self, left: Expression | None, sign: str, right: Expression | None, start: int, end: int
    ) -> Expression | None:
        """Take one step, written between `start` and `end`."""
        operation = OPERATIONS.get(sign)
        if operation and sign not in self.rules.operations:
            allowed = tuple(self.rules.operations)
            self.problems.append(problems.SWITCHED_OFF[sign].at(start, end, allowed))
            return None
        if operation is DIVIDE and right and right.value == 0:
            self.problems.append(problems.BY_ZERO.at(start, end))
            return None
        if not (left and operation and right):
            return None
        made = combine(left, operation, right)
        value = made.value
        if operation is DIVIDE and not (self.rules.allow_fractions or isinstance(value, int)):
            self.problems.append(problems.INEXACT.at(start, end, left.value, right.value))
            return None
        if value.numerator <= 0:
            self._check_sign(left, operation, right, value, start, end)
        self.worked.append(made)
        return made

    def _check_sign(
        self,
        left: Expression,
        operation: Operation,
        right: Expression,
        value: Number,
        start: int,
        end: int,
    ) -> None:
        """Check a step that gives zero or less. Only the first to go so low is at fault."""
        rules, values = self.rules, (left.value, right.value, value)
        if not rules.positive_steps:
            if operation is SUBTRACT and value < 0 <= left.value and not rules.allow_negatives:
                self.problems.append(problems.NEGATIVE.at(start, end, *values))
        elif _is_sound(left) and _is_sound(right):
            if operation is SUBTRACT:
                self.problems.append(problems.NOT_POSITIVE.at(start, end, *values))
            else:
                self.problems.append(problems.MAKES_ZERO.at(start, end))


def _is_sound(operand: Expression) -> bool:
    """Whether it is legal where steps must be positive. A card may be zero even there."""
    return operand.value > 0 or (operand.value == 0 and not operand.operation)
