"""The time for a graded deal, at every level and count of stars, in every numbers preset."""

import statistics
import time

from numdeck import v1
from numdeck_service.cli.load.mixes import answer_here
from tests.presets import NUMBERS_NAMES

LEVELS = {level: {"level": level} for level in ["LEVEL_EASY", "LEVEL_MEDIUM", "LEVEL_HARD"]}
LEVELS |= {f"{stars}-star": {"min_stars": stars, "max_stars": stars} for stars in range(1, 6)}
SEEDS = 100
GOAL_MILLISECONDS = 50


def milliseconds_to_deal(variant, level, seed):
    request = v1.DealRequest(variant=variant, seed=seed, difficulty=LEVELS[level])
    started = time.process_time()
    answer_here(request)
    return 1000 * (time.process_time() - started)


def main():
    print(f"A graded deal, over {SEEDS} seeds")
    for variant in NUMBERS_NAMES:
        for level in LEVELS:
            milliseconds_to_deal(variant, level, "warm-up")
            times = [milliseconds_to_deal(variant, level, f"{level}/{n}") for n in range(SEEDS)]
            median = statistics.median(times)
            verdict = "met" if median < GOAL_MILLISECONDS else "MISSED"
            print(
                f"  {variant:14}{level:14}median {median:5.1f} ms, longest {max(times):4.0f} ms"
                f"  (under {GOAL_MILLISECONDS}: {verdict})"
            )


if __name__ == "__main__":
    main()
