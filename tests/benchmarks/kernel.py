"""The solver's speed against baseline.c, and its growth.

    python -m tests.benchmarks.kernel

Each figure is a median of CPU times on one core. A ratio divides the baseline's time by the
kernel's from the same round, on seeded hands that the round's warm-up did not see.
"""

import random
import tempfile
from itertools import starmap
from statistics import median
from typing import NamedTuple

import numpy as np

from numdeck_service import load_game
from numdeck_service.numbers_game import solver
from numdeck_service.numbers_game.targets import targets_of, turn_sets
from tests.benchmarks import kernel_timing as timing
from tests.benchmarks.kernel_hands import (
    COUNTDOWN,
    HARDEST_CALLS,
    ORDINALS,
    TWENTY_FOUR,
    countdown_hands,
    ordinals_hands,
    twenty_four_hands,
)

ROUNDS = 9
WARM_UP_HANDS = 4_500  # a third of the ordinals hands; the rest are timed
BASELINE_HANDS = 200
FRACTION_HANDS = 50


class Ratio(NamedTuple):
    name: str
    goal: float
    microseconds: float
    baseline: float
    times_faster: float


def measure_ratios():
    chance = random.Random("kernel")
    with tempfile.TemporaryDirectory() as folder:
        program = timing.build_baseline(folder)

        def compare(name, goal, rounds):
            """Each round gives the hands for the baseline and the kernel's time, just taken."""
            pairs = [
                (ours, timing.time_baseline(program, chance.sample(hands, BASELINE_HANDS)))
                for hands, ours in rounds
            ]
            ratio = median(theirs / ours for ours, theirs in pairs)
            return Ratio(name, goal, *map(median, zip(*pairs, strict=True)), ratio)

        return [
            compare("one random target", 120, _solving_rounds(_one_target, chance)),
            compare("eighteen dealt targets", 10, _solving_rounds(_dealt_targets, chance)),
            compare("one unreachable target", 12, _solving_rounds(_unreachable_target, chance)),
            compare("Countdown sweep, empty tables", 12, _sweep_rounds()),
            compare("one 24-game hand", 1, _twenty_four_rounds(chance)),
            compare("five numbers with fractions", 1, _fraction_rounds(5, chance)),
            compare("six numbers with fractions", 1 / 10, _fraction_rounds(6, chance)),
            compare("rating eighteen, from Python", 1 / 20, _rating_rounds(chance)),
        ]


def _solving_rounds(targets_for, chance):
    calls = [(hand, targets_for(hand, chance)) for hand in ordinals_hands()]
    calls = [(hand, targets) for hand, targets in calls if targets]
    for _ in range(ROUNDS):
        chance.shuffle(calls)
        seen, unseen = calls[:WARM_UP_HANDS], calls[WARM_UP_HANDS:]
        yield [hand for hand, _ in unseen], timing.time_solving(seen, unseen, ORDINALS)


def _one_target(_hand, chance):
    return [chance.randint(1, 999)]


def _dealt_targets(_hand, chance):
    sets, _ = turn_sets(tuple(chance.sample(2 * [*range(10)], 20)), 3)
    return [target for cards in sets for target in targets_of(cards)]


def _unreachable_target(hand, chance):
    missing = np.flatnonzero(solver.sweep([hand], range(1, 1000), ORDINALS)[0] == 0) + 1
    return [chance.choice(missing)] if len(missing) else []


def _sweep_rounds():
    hands = countdown_hands()
    for _ in range(ROUNDS):
        yield hands, timing.time_sweep(hands, range(101, 1000), COUNTDOWN)


def _twenty_four_rounds(chance):
    hands, six_numbers = twenty_four_hands(), ordinals_hands()
    chance.shuffle(hands)
    for start in range(ROUNDS):
        calls = [(hand, [24]) for hand in hands[start::ROUNDS]]
        yield six_numbers, timing.time_solving([], calls, TWENTY_FOUR)


def _fraction_rounds(size, chance):
    """New hands of numbers up to 100 that must all be used, each with a target that it makes."""
    for _ in range(ROUNDS):
        calls = []
        while len(calls) < FRACTION_HANDS:
            hand = chance.choices(range(1, 101), k=size)
            fewest = solver.sweep([hand], range(1, 1000), TWENTY_FOUR)[0]
            if len(targets := np.flatnonzero(fewest) + 1):
                calls.append((hand, [chance.choice(targets)]))
        yield ordinals_hands(), timing.time_solving([], calls, TWENTY_FOUR)


def _rating_rounds(chance):
    game = load_game("ordinals")
    for _ in range(ROUNDS):
        hands = chance.sample(ordinals_hands(), BASELINE_HANDS)
        calls = [(hand, _dealt_targets(hand, chance)) for hand in hands]
        yield hands, timing.cpu_microseconds(list, starmap(game.rate, calls)) / len(calls)


def print_ratios():
    print(f"{'Kernel, µs a hand':32}{'kernel':>9}{'baseline':>10}{'ratio':>9}{'goal':>7}")
    for ratio in measure_ratios():
        verdict = "" if ratio.times_faster >= ratio.goal else "  MISSED"
        print(
            f"{ratio.name:32}{ratio.microseconds:9.1f}{ratio.baseline:10.0f}"
            f"{ratio.times_faster:8.2f}x{ratio.goal:6g}x{verdict}"
        )


def print_growth():
    chance = random.Random("growth")
    cards = 2 * [*range(1, 11), 25, 50, 75, 100]
    target_counts = (1, 10, 18, 100, 1000)
    print("\nKernel, mean µs a call; ordinals cards, targets up to 999")
    print(f"{'numbers':>8}" + "".join(f"{f'targets: {count}':>14}" for count in target_counts))
    for size in range(4, 9):
        hands = sorted({tuple(sorted(chance.sample(cards, size))) for _ in range(8000)})
        row = []
        for count in target_counts:
            rounds = []
            for _ in range(3):
                chance.shuffle(hands)
                calls = [(hand, chance.choices(range(1, 1000), k=count)) for hand in hands[:600]]
                rounds.append(timing.time_solving(calls[:500], calls[500:], ORDINALS))
            row.append(median(rounds))
        print(f"{size:8}" + "".join(f"{microseconds:14.0f}" for microseconds in row))


def print_hardest_calls():
    print("\nHardest one-target calls known, from empty tables (goal: under 1,000 ms)")
    for numbers, target, rules in HARDEST_CALLS:
        microseconds = median(
            timing.time_solving([], [(numbers, [target])], rules) for _ in range(3)
        )
        options = ", ".join(
            name
            for name, is_on in rules._asdict().items()
            if is_on is True and name != "allow_negatives"
        )
        print(f"{microseconds / 1000:8.1f} ms  {numbers} to {target} {options}")


def main():
    solver.warm_up()
    timing.stay_on_one_core()
    print_ratios()
    print_growth()
    print_hardest_calls()


if __name__ == "__main__":
    main()
