"""Hands to try, and what must hold of every solution."""

import re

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
    assert_brackets_hold_sums_in_products(solution.expression)


def assert_brackets_hold_sums_in_products(expression):
    while innermost := re.search(r"\(([^()]*)\)", expression):
        before, after = expression[: innermost.start()], expression[innermost.end() :]
        assert re.search("[+-]", innermost[1]), expression
        assert before.endswith(("* ", "/ ")) or after.startswith((" *", " /")), expression
        expression = f"{before}0{after}"
