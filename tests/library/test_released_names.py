"""Python that was written against the first release's docs. It is never edited to pass."""

from fractions import Fraction

from numdeck_service.budget import Budget
from numdeck_service.cli.load import Plan, Target, mix, run
from numdeck_service.numbers_game.solver import fewest_numbers, solve, sweep, values, warm_up
from numdeck_service.numbers_game.steps import StepRules

HAND = [75, 10, 7, 6, 4, 2]


def test_the_solvers_functions():
    rules, budget = StepRules(use_all=False, allow_fractions=False, positive_steps=False), Budget()
    assert warm_up() is None
    [solution] = solve(numbers=HAND, targets=[85], rules=rules, budget=budget)
    assert solution == (85, 2, "75 + 10", (("75", "+", "10", "85"),))
    assert solution._fields == ("value", "numbers_used", "expression", "steps")
    assert fewest_numbers(numbers=[2, 3], targets=[2, 6, 7], rules=rules, budget=budget) == [
        1,
        2,
        0,
    ]
    counts = sweep(hands=[[2, 3], [1, 7]], targets=range(6, 8), rules=rules, budget=budget)
    assert counts.tolist() == [[2, 0], [2, 1]]
    made = values(numbers=[2, 3], rules=StepRules(allow_fractions=True), budget=budget)
    assert made == {1, 5, 6, Fraction(2, 3), Fraction(3, 2)}


def test_the_load_tester(server):
    host, port = server.grpc.split(":")
    requests = mix("class", seed="monday", size=50)
    report = run(Target("grpc", host, int(port)), requests, Plan(concurrency=8, count=50))
    assert report.summary()["latencyMs"]["p50"] > 0
    assert (report.errors, report.wrong_answers) == ({}, {})
