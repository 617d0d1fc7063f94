"""Hands to try, and what must hold of every solution."""

import ast
import re
from fractions import Fraction
from itertools import combinations
from math import prod

from hypothesis import strategies as st

from numdeck_service.numbers_game.answers import mark
from tests.numbers_game.solver.reference import ALL_RULES

WHOLE_RULES = [rules for rules in ALL_RULES if not rules.allow_fractions]

targets = st.lists(
    st.integers(1, 30) | st.integers(1, 3_000) | st.integers(1, 1_000_000), min_size=1, max_size=20
)


def hands(rules, fewest, most):
    """Small numbers make zeros and repeats, round ones divide, and the largest overflow."""
    largest = 1_000 if rules.allow_fractions else 10_000
    number = (
        st.integers(1, 10)
        | st.sampled_from([12, 25, 50, 75, 100, 360, 1_000])
        | st.integers(1, largest)
        | st.integers(largest - 3, largest)
    )
    return st.lists(number, min_size=fewest, max_size=most)


def assert_legal(solution, numbers, rules):
    """The expression and its steps are both right answers, and tell the same story."""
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
    tree = ast.parse(expression, mode="eval").body
    assert ast.unparse(tree) == expression, "a bracket changes nothing"
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and kind_of(node.right) == kind_of(node):
            assert kind_of(node) not in rules.operations, f"{expression} could be regrouped"
        if isinstance(getattr(node, "op", None), ast.Div):
            assert_divides_early(node, expression)


def kind_of(node):
    if not isinstance(node, ast.BinOp):
        return None
    return "+" if isinstance(node.op, ast.Add | ast.Sub) else "*"


def value_of(node):
    return eval(re.sub(r"\d+", r"Fraction(\g<0>)", ast.unparse(node)), {"Fraction": Fraction})


def assert_divides_early(node, expression):
    """No division of a run would have been exact after fewer factors than the next one follows."""
    factors, divisors = [], []
    while kind_of(node) == "*":
        is_division = isinstance(node.op, ast.Div)
        (divisors if is_division else factors).append(value_of(node.right))
        node = node.left
        if factors and isinstance(getattr(node, "op", None), ast.Div):
            break
    is_start = kind_of(node) != "*"
    total = 1 if is_start else value_of(node)
    factors += [value_of(node)] * is_start
    for count in range(is_start, len(factors)):
        for chosen in combinations(factors, count):
            assert all(total * prod(chosen) % divisor for divisor in divisors), expression
