"""A canonical form in the order of writing, as solver/ordering.py gives the best solution."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from math import prod

from numdeck_service.numbers_game.expressions import Expression, combine
from numdeck_service.numbers_game.operations import (
    ADD,
    DIVIDE,
    MULTIPLY,
    SUBTRACT,
    Number,
    Operation,
)
from numdeck_service.numbers_game.solver.alternatives.canonical import (
    Operands,
    operands_of,
    run_of,
    selections,
)
from numdeck_service.numbers_game.steps import StepRules


def in_order(form: Expression, rules: StepRules, is_negated: bool = False) -> Expression | None:
    """A legal way to write a canonical form, or its negative. Without + or * there may be none."""
    if not form.operation:
        return None if is_negated else form
    direct, inverse = operands_of(form, form.operation.precedence)
    forms, count = direct + inverse, len(direct)
    operands = [written for each in forms if (written := in_order(each, rules))]
    if len(operands) < len(forms):
        return None
    is_sum = form.operation.precedence == ADD.precedence
    # A negative product needs a negative factor. So does a sum in which nothing is subtracted.
    if (not inverse and rules.needs_negatives) if is_sum else is_negated:
        for at in reversed(range(len(forms))):
            if negated := in_order(forms[at], rules, is_negated=True):
                operands[at] = negated
                break
        else:
            return None
        if is_sum:
            operands.append(operands.pop(at))
            count -= 1
    direct, inverse = operands[:count], operands[count:]
    if not is_sum:
        return _product(direct, inverse, rules)
    return _sum(inverse, direct, rules) if is_negated else _sum(direct, inverse, rules)


def _sum(added: Operands, subtracted: Operands, rules: StepRules) -> Expression | None:
    if ADD.sign in rules.operations:
        return run_of(ADD.precedence, added, subtracted)
    is_positive = rules.positive_steps
    found = _nested(added, subtracted, SUBTRACT, lambda v: v > 0 or (v == 0 and not is_positive))
    if not found and rules.needs_negatives:
        return _nested(added, subtracted, SUBTRACT, lambda _: True)
    return found


def _product(factors: Operands, divisors: Operands, rules: StepRules) -> Expression | None:
    if MULTIPLY.sign not in rules.operations:
        return _nested(factors, divisors, DIVIDE, lambda v: rules.allow_fractions or v % 1 == 0)
    total: Operands = []
    factors = sorted(factors, key=lambda factor: factor.value != 0)
    while division := _soonest_division(total, factors, divisors):
        chosen, divisor = division
        total = [run_of(MULTIPLY.precedence, [*total, *chosen], [divisor])]
        for factor in chosen:
            factors.remove(factor)
        divisors.remove(divisor)
    return run_of(MULTIPLY.precedence, total + factors, divisors)


def _soonest_division(
    total: Operands, factors: Operands, divisors: Operands
) -> tuple[Sequence[Expression], Expression] | None:
    """The fewest factors that make a division exact, and its divisor. The lowest quotient wins."""
    for count in range(0 if total else 1, len(factors) + 1):
        exact = [
            (abs(product // divisor.value), chosen, divisor)
            for chosen in combinations(factors, count)
            for divisor in divisors
            if (product := prod(each.value for each in (*total, *chosen))) % divisor.value == 0
        ]
        if exact:
            return min(exact, key=lambda division: division[0])[1:]
    return None


def _nested(
    direct: Operands, inverse: Operands, operation: Operation, is_legal: Callable[[Number], bool]
) -> Expression | None:
    """A run written with - alone, or / alone, as 9 + 2 - 5 is 9 - (5 - 2)."""

    @cache
    def nest(ups: tuple[Expression, ...], downs: tuple[Expression, ...]) -> Expression | None:
        if not downs:
            return ups[0] if len(ups) == 1 else None
        for right_downs, left_ups in selections(ups):
            for right_ups, left_downs in selections(downs):
                right = nest(right_ups, right_downs) if left_ups and right_ups else None
                if right and (right.value or operation is SUBTRACT):
                    left = nest(left_ups, left_downs)
                    if left and is_legal((made := combine(left, operation, right)).value):
                        return made
        return None

    return nest(tuple(direct), tuple(inverse))
