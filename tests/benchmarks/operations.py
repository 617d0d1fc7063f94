"""A SolveTarget call under each set of operations, against the same call with all four."""

import random
import time
from statistics import median

from numdeck import v1
from numdeck_service.cli.load.mixes import answer_here
from numdeck_service.numbers_game.options import OPERATION_NAMES
from numdeck_service.variants import load_game
from tests.benchmarks.kernel_timing import stay_on_one_core
from tests.numbers_game.solver.reference import OPERATION_SETS

ROUNDS = 5
WARM_UP_DEALS, TIMED_DEALS = 1_500, 500


def seconds(deals, targets, operations, allow_negatives):
    """The handler's CPU time for the last deals, once the others have warmed the tables."""
    names = [OPERATION_NAMES[sign] for sign in operations]
    config = v1.Config(numbers={"operations": names, "allow_negatives": allow_negatives})
    requests = [
        v1.SolveTargetRequest(config=config, numbers=deal.numbers, targets=deal.targets[:count])
        for part, count in ((deals[:WARM_UP_DEALS], 1), (deals[WARM_UP_DEALS:], targets))
        for deal in part
    ]
    for request in requests[:WARM_UP_DEALS]:
        answer_here(request)
    started = time.process_time()
    for request in requests[WARM_UP_DEALS:]:
        answer_here(request)
    return time.process_time() - started


def main():
    stay_on_one_core()
    game = load_game("ordinals")
    deals = [game.deal(str(seed)) for seed in range(WARM_UP_DEALS + TIMED_DEALS)]
    chance = random.Random("operations")
    print(f"{'SolveTarget, against all four':32}{'1 target':>10}{'18':>8}")
    for operations in OPERATION_SETS[:-1]:
        differs = "-" in operations and "+" not in operations
        for allow_negatives in (False, True) if differs else (False,):
            row = []
            for targets in (1, 18):
                ratios = []
                for _ in range(ROUNDS):
                    chance.shuffle(deals)
                    fewer = seconds(deals, targets, operations, allow_negatives)
                    ratios.append(fewer / seconds(deals, targets, "+-*/", allow_negatives))
                row.append(median(ratios))
            name = " ".join(operations) + ", with negative steps" * allow_negatives
            print(f"{name:32}{row[0]:9.2f}x{row[1]:7.2f}x")


if __name__ == "__main__":
    main()
