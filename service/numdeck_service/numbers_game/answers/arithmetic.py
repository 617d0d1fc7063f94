"""Working out one side exactly, step by step, under a variant's rules."""

from fractions import Fraction

from numdeck_service.numbers_game.answers import problems
from numdeck_service.numbers_game.answers.problems import Problem
from numdeck_service.numbers_game.answers.terms import Number, Term, Value
from numdeck_service.numbers_game.steps import Step, StepRules


class Arithmetic:
    """Evaluates terms, taking every number as it stands, and notes the steps and problems."""

    def __init__(self, rules: StepRules) -> None:
        self.rules = rules
        self.steps: list[Step] = []
        self.problems: list[Problem] = []

    def take(self, number: Number, start: int, end: int) -> Value:
        """The value of a number written at this place."""
        return number

    def evaluate(self, terms: list[Term]) -> Value:
        """Products first, and equals from left to right."""
        total: Value = None
        product: Value = None
        total_sign = ""  # what joins the product in hand to the total before it
        first = product_start = last = terms[0].start
        for sign, operand, start, end in terms:
            starts_product = sign in "+-"
            if starts_product and last > first:
                total = (
                    self.apply(total, total_sign, product, first, last) if total_sign else product
                )
                total_sign = sign
            if isinstance(operand, list):
                value = self.evaluate(operand)
            else:
                value = None if operand is None else self.take(operand, start, end)
            if starts_product:
                product, product_start = value, start
            else:
                product = self.apply(product, sign, value, product_start, end)
            last = end
        return self.apply(total, total_sign, product, first, last) if total_sign else product

    def apply(self, left: Value, sign: str, right: Value, start: int, end: int) -> Value:
        if sign == "/" and right == 0:
            self.problems.append(problems.BY_ZERO.at(start, end))
            return None
        if left is None or right is None:
            return None
        if sign == "+":
            result = left + right
        elif sign == "*":
            result = left * right
        elif sign == "-":
            result = left - right
            # Only the step that first leaves the positive numbers is at fault.
            if self.rules.positive_steps and result <= 0 < left:
                self.problems.append(problems.NOT_POSITIVE.at(start, end, left, right, result))
        elif sign != "/":
            return None
        elif left % right == 0:
            result = left // right
        elif self.rules.allow_fractions:
            result = Fraction(left, right)
        else:
            self.problems.append(problems.INEXACT.at(start, end, left, right))
            return None
        if result.denominator == 1:
            result = result.numerator
        self.steps.append(Step(str(left), sign, str(right), str(result)))
        return result
