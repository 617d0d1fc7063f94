"""Working out one side exactly, step by step, under a variant's rules."""

from collections.abc import Sequence

from numdeck_service.numbers_game.answers.legality import step_problem, work_step
from numdeck_service.numbers_game.answers.numerals import Numeral
from numdeck_service.numbers_game.answers.problems import Problem
from numdeck_service.numbers_game.answers.terms import Term, Unwritten
from numdeck_service.numbers_game.expressions import Expression, card, combine
from numdeck_service.numbers_game.operations import OPERATIONS, SUBTRACT, Number
from numdeck_service.numbers_game.steps import StepRules

_SIGNS_OF_A_SUM = {SUBTRACT.sign, SUBTRACT.inverse_sign}


class Evaluator:
    """Builds the expression that terms stand for, and notes the steps that break the rules.

    None stands for an expression that a problem, already reported, has made unknown.
    """

    dealt: Sequence[int] = ()  # none where a side is worked out apart from any hand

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
        if not (operation := OPERATIONS.get(sign)):
            return None
        operands = left.value if left else None, right.value if right else None
        value, fault = work_step(self.rules, operation, *operands)
        # Of steps that go too low, only the first is at fault.
        if fault and (value is None or (self._is_sound(left) and self._is_sound(right))):
            self.problems.append(step_problem(fault, self.rules, *operands, value, start, end))
        if value is None or not (left and right):
            return None
        self.worked.append(made := combine(left, operation, right, value))
        return made

    def _is_sound(self, operand: Expression | None) -> bool:
        """Whether it has not gone too low itself. A card may be zero where a step may not."""
        if not operand or operand.value < 0:
            return False
        if operand.value > 0 or not self.rules.positive_steps:
            return True
        return 0 in self.dealt and not operand.operation
