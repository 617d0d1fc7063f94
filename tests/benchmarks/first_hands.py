"""A fresh worker's handler on its first `countdown` hands, against later ones.

Each round is a new process, which starts as a server's worker does and solves no hand twice.
"""

import multiprocessing
import random
from statistics import median

from numdeck import v1
from numdeck_service.api import Service, rpc_for
from numdeck_service.api.budgets import CallBudget
from numdeck_service.api.codecs import PROTOBUF
from numdeck_service.server.settings import Settings
from numdeck_service.server.worker import Worker
from numdeck_service.variants import Catalogue
from tests.benchmarks.kernel_hands import countdown_hands
from tests.benchmarks.kernel_timing import cpu_microseconds, stay_on_one_core

ROUNDS, FIRST, LATER, GOAL = 9, 300, 3000, 2


def first_and_later(seed):
    """Microseconds for each of the first hands, and for each of the last."""
    chance, hands = random.Random(seed), countdown_hands()
    chance.shuffle(hands)
    requests = [
        v1.SolveTargetRequest(variant="countdown", numbers=hand, targets=[chance.randint(101, 999)])
        for hand in hands
    ]
    rpc, sent = rpc_for(requests[0]), [request.SerializeToString() for request in requests]
    service = Service(Catalogue.load())
    Worker(Settings(), service.catalogue)

    def mean(part):
        def solve():
            for request in part:
                service.answer(rpc, PROTOBUF, request, CallBudget(service.work_seconds))

        return cpu_microseconds(solve) / len(part)

    first, _, later = map(mean, (sent[:FIRST], sent[FIRST:-LATER], sent[-LATER:]))
    return first, later


def main():
    stay_on_one_core()
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        pairs = pool.map(first_and_later, range(ROUNDS), chunksize=1)
    ratio = median(first / later for first, later in pairs)
    first, later = map(median, zip(*pairs, strict=True))
    print(
        f"The first {FIRST} hands: {first:.0f} µs against {later:.0f} µs later, {ratio:.2f}x"
        f"  (at most {GOAL}x: {'met' if ratio <= GOAL else 'MISSED'})"
    )


if __name__ == "__main__":
    main()
