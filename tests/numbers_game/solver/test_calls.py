"""Budgets, threads and the life of the tables."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from numdeck_service import load_game
from numdeck_service.budget import Budget
from numdeck_service.errors import AbandonedError, InvalidError, OutOfTimeError
from numdeck_service.numbers_game import solver
from numdeck_service.numbers_game.hands import build_tables
from numdeck_service.numbers_game.solver import calls, kernel
from numdeck_service.numbers_game.solver.workspaces import WorkspacePool
from numdeck_service.numbers_game.steps import StepRules
from tests.benchmarks.kernel_hands import (
    COUNTDOWN,
    HARDEST_CALLS,
    ORDINALS,
    countdown_hands,
    ordinals_hands,
)
from tests.numbers_game.solver.reference import ALL_RULES

ANY = StepRules()
HARD_NUMBERS, HARD_TARGET, _ = HARDEST_CALLS[0]
LONG_CALLS = [
    lambda budget: solver.solve(HARD_NUMBERS, [HARD_TARGET], ANY, budget),
    lambda budget: solver.expressions(HARD_NUMBERS, [HARD_TARGET], ANY, budget),
    lambda budget: solver.fewest_numbers(HARD_NUMBERS, [HARD_TARGET], ANY, budget),
    lambda budget: solver.sweep([HARD_NUMBERS[:4]] * 2_000, range(1, 1000), ANY, budget).tolist(),
    lambda budget: solver.efforts(range(1, 9), [24], StepRules(use_all=True), budget),
    lambda budget: solver.solve(range(1, 9), range(1, 9), StepRules(use_all=True), budget, True),
    lambda budget: solver.values(HARD_NUMBERS[:6], ANY, budget),
]


def abandoned_after(checks):
    calls = count()
    return Budget(is_wanted=lambda: next(calls) < checks)


@pytest.mark.parametrize("call", LONG_CALLS)
def test_a_spent_budget_stops_the_work(call):
    with pytest.raises(OutOfTimeError):
        call(Budget(0))


@pytest.mark.parametrize("call", LONG_CALLS)
def test_work_abandoned_part_way_changes_no_later_answer(call):
    def easy_call():
        return solver.solve(HARD_NUMBERS[:6], [1, 777, HARD_TARGET], ANY)

    expected, expected_easy = call(Budget()), easy_call()
    for checks in (1, 2, 5):
        with pytest.raises(AbandonedError):
            call(abandoned_after(checks))
        assert easy_call() == expected_easy
    assert call(Budget()) == expected


def test_threads_get_the_answers_of_one_thread():
    chance = random.Random(0)
    calls = []
    for _ in range(400):
        rules = chance.choice(ALL_RULES)
        size = chance.randint(2, 4 if rules.allow_fractions else 7)
        numbers, wanted = chance.choices(range(1, 101), k=size), chance.sample(range(1, 5000), 20)
        calls.append((numbers, wanted, rules))

    def answer(call):
        return solver.solve(*call), solver.fewest_numbers(*call), solver.efforts(*call)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answer, calls)) == [answer(call) for call in calls]


@pytest.mark.parametrize(("size", "hands"), [(2, 5_000), (4, 2_000), (6, 500), (8, 60)])
def test_answers_survive_the_tables_filling_up(size, hands):
    chance = random.Random(0)
    numbers, wanted = [3, 7, 8, 25, 50, 9973], range(1, 1000, 9)
    before = solver.solve(numbers, wanted, ANY)
    for _ in range(hands):
        hand = chance.sample(range(1, 10_001), size)
        assert solver.solve(hand, [sum(hand[:4])], ANY)[0].value == sum(hand[:4])
    assert solver.solve(numbers, wanted, ANY) == before


def test_nothing_compiles_after_the_warm_up():
    solver.warm_up()
    for rules in ALL_RULES:
        solver.solve((4, 6), range(20, 30), rules)
        solver.expressions((4, 6), [24], rules)
        solver.fewest_numbers((4, 6), (24,), rules)
        solver.sweep([[4, 6]], range(1, 100), rules)
        solver.efforts((4, 6), (24,), rules)
    entry_points = kernel.solve_slice, kernel.count_slice, kernel.weigh_slice
    assert [len(each.signatures) for each in entry_points] == [1, 1, 1]


def test_a_fraction_is_never_cut_to_a_whole_number():
    rules = StepRules()
    assert solver.solve([2.0, 3], [6], rules) == solver.solve([2, 3], [6], rules)
    for call in (solver.solve, solver.fewest_numbers):
        for numbers, targets in (([2.9, 3], [6]), ([2, 3], [6.5])):
            with pytest.raises(InvalidError, match="must be whole numbers"):
                call(numbers, targets, rules)


def test_a_decks_tables_are_built_once_for_every_workspace(monkeypatch):
    monkeypatch.setattr(calls, "WORKSPACES", pool := WorkspacePool(2))
    both = [pool.borrow(), pool.borrow()]
    for workspace in both:
        pool.give_back(workspace)
    build_tables(load_game("ordinals").options)
    unused, used = (workspace.memory[0]["hand"]["store"] for workspace in both)
    built = used.tobytes()
    assert unused.tobytes() == built
    calls.sweep(countdown_hands(), [999], COUNTDOWN)
    calls.sweep(ordinals_hands(), [999], ORDINALS)
    assert used.tobytes() == built
