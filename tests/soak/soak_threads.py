import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

from numdeck_service.numbers_game import solver
from numdeck_service.numbers_game.steps import StepRules

THREADS = 12  # more than the workspaces that the solver keeps
RULES = [
    StepRules(),
    StepRules(positive_steps=True),
    StepRules(use_all=True),
    StepRules(use_all=True, allow_fractions=True),
]


def puzzle(chance):
    rules = chance.choice(RULES)
    size = chance.randint(3, 4) if rules.allow_fractions else chance.choice([4, 5, 6, 6, 6, 7])
    numbers = chance.choices([*range(1, 11), 25, 50, 75, 100], k=size)
    return numbers, chance.sample(range(1, 3000), chance.choice([1, 1, 18, 60])), rules


def answer(asked):
    return solver.solve(*asked), solver.fewest_numbers(*asked)


def test_threads_that_share_the_solver_answer_as_one_thread_does():
    chance = Random(1)
    puzzles = [puzzle(chance) for _ in range(5000)]
    alone = list(map(answer, puzzles))

    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(THREADS) as threads:
            for _ in range(3):
                order = chance.sample(range(len(puzzles)), len(puzzles))
                together = threads.map(answer, (puzzles[index] for index in order))
                for index, got in zip(order, together, strict=True):
                    assert got == alone[index], puzzles[index]
    finally:
        sys.setswitchinterval(usual_interval)
