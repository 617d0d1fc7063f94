"""How well effort ranks hands of the 24 game by the share of people who fail them.

    python -m tests.benchmarks.people FILE

FILE is a CSV with the columns `cards` ("1 1 3 4") and `percent_solved`. docs/effort.md says
where to find the figures.
"""

import csv
import random
import sys
from itertools import product
from pathlib import Path

import numpy as np

from numdeck_service import load_game
from tests.numbers_game.solver.effort_reference import Model, puzzle_effort, solutions

FOLDS = 5
CANDIDATES = [Model(*weights) for weights in product((1, 2, 3, 4), range(0, 12, 2), (0, 4, 8, 12))]


def spearman(ones, others):
    def ranks(values):
        ordered = np.sort(values)
        return np.searchsorted(ordered, values) + np.searchsorted(ordered, values, side="right")

    return np.corrcoef(ranks(ones), ranks(others))[0, 1]


def main(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    random.Random("folds").shuffle(rows)
    hands = [list(map(int, row["cards"].split())) for row in rows]
    failed = np.array([100 - float(row["percent_solved"]) for row in rows])
    game = load_game("twenty-four")
    rated = [game.rate(hand, [24])[0] for hand in hands]
    efforts, stars = np.array([(rating.effort, rating.stars) for rating in rated]).T
    print(f"{len(hands)} hands; Spearman of the service's effort: {spearman(efforts, failed):.3f}")
    for count in range(1, 6):
        print(f"  {count}-star hands: a median of {np.median(failed[stars == count]):.0f}% fail")

    found = [solutions(hand, game.options.step_rules)[24] for hand in hands]
    tried = np.array([[puzzle_effort(each, model) for each in found] for model in CANDIDATES])
    scores = []
    for fold in range(FOLDS):
        is_held_out = np.arange(len(hands)) % FOLDS == fold
        best = np.argmax([spearman(row[~is_held_out], failed[~is_held_out]) for row in tried])
        scores.append(spearman(tried[best][is_held_out], failed[is_held_out]))
        print(f"  fold {fold + 1}: {scores[-1]:.3f} with {CANDIDATES[best]}")
    print(f"Cross-validated: {np.mean(scores):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
