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
    return eval(re.sub(r"\d+", r"Fraction(\g<0>)", ast.unparse(node)), {"Fraction": Fraction})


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
