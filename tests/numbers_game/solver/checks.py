"""Hands to try, and what must hold of every solution."""

import ast
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import prod
from operator import add, mul, sub, truediv

from hypothesis import strategies as st

from numdeck_service.numbers_game.answers import mark
from numdeck_service.numbers_game.solver import NO_SOLUTION
from tests.numbers_game.solver.reference import ALL_RULES

OPERATORS = {ast.Add: add, ast.Sub: sub, ast.Mult: mul, ast.Div: truediv}
WHOLE_RULES = [rules for rules in ALL_RULES if not rules.allow_fractions]

targets = st.lists(
    st.integers(1, 30) | st.integers(1, 3_000) | st.integers(1, 1_000_000), min_size=1, max_size=20
)


def hands(fewest, most):
    """Small numbers make zeros and repeats, round ones divide, and the largest overflow."""
    number = (
        st.integers(0, 10)
        | st.sampled_from([12, 25, 50, 75, 100, 360, 1_000])
        | st.integers(1, 10_000)
        | st.integers(9_997, 10_000)
    )
    return st.lists(number, min_size=fewest, max_size=most)


def assert_legal(solution, numbers, rules):
    """The expression and its steps are both right answers, and tell the same story."""
    if solution == NO_SOLUTION:
        assert not any(numbers) or "+" not in rules.operations
        return
    expected = (solution.value, solution.numbers_used, ())
    marking = mark(solution.expression, numbers, rules, strict=True)
    assert (marking.result, marking.numbers_used, marking.problems) == expected, solution
    assert marking.steps == solution.steps
    if solution.steps:
        lines = "\n".join(map(str, solution.steps))
        marking = mark(lines, numbers, rules)
        assert (marking.result, marking.numbers_used, marking.problems) == expected, lines
    assert 0 < solution.value < 2**31
    assert_well_written(solution.expression, rules)


def assert_well_written(expression, rules):
    _assert_well_written(expression, rules.operations)


@cache  # the same expression comes up under many rules
def _assert_well_written(expression, operations):
    tree = ast.parse(expression, mode="eval").body
    assert ast.unparse(tree) == expression, "a bracket changes nothing"
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and kind_of(node.right) == kind_of(node):
            assert kind_of(node) not in operations, f"{expression} could be regrouped"
        if kind_of(node) == "*":
            assert_divides_early(node, expression)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            first = node
            while kind_of(first) == "+":
                first = first.left
            assert value_of(first) >= value_of(node.right), f"{expression} starts small"


def kind_of(node):
    if not isinstance(node, ast.BinOp):
        return None
    return "+" if isinstance(node.op, ast.Add | ast.Sub) else "*"


def value_of(node):
    if not isinstance(node, ast.BinOp):
        return Fraction(node.value)
    return OPERATORS[type(node.op)](value_of(node.left), value_of(node.right))


def assert_divides_early(node, expression):
    """No fewer factors, from anywhere in the run, would have made a division exact."""
    later = []
    while kind_of(node) == "*":
        later.insert(0, (isinstance(node.op, ast.Div), value_of(node.right)))
        node = node.left
    later.insert(0, (False, value_of(node)))
    total, fewest = 1, 1
    while divisors := [value for divides, value in later if divides]:
        factors = [value for divides, value in later if not divides]
        used = [divides for divides, _ in later].index(True)
        for count in range(fewest, used):
            for chosen in combinations(factors, count):
                assert all(total * prod(chosen) % divisor for divisor in divisors), expression
        total, fewest = total * prod(factors[:used]) / divisors[0], 0
        del later[: used + 1]
