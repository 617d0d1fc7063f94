"""Five times capacity in light calls, with the server on one core and the flood on another."""

import os
from contextlib import contextmanager
from random import Random
from statistics import median

import pytest

from numdeck import v1
from tests.flood import Grpc, Rest, flood
from tests.servers import start_server
from tests.soak.serving import watched

SECONDS = 10


def solves(count, targets):
    chance = Random(1)
    hands = [
        [*chance.sample([25, 50, 75, 100], 2), *chance.sample(range(1, 11), 4)] for _ in range(50)
    ]
    return [
        v1.SolveTargetRequest(numbers=hand, targets=chance.sample(targets, count)) for hand in hands
    ]


LOADS = {
    "forty far targets": solves(40, range(9001, 10_000)),
    "eighteen targets": solves(18, range(100, 1000)),
    "one target": solves(1, range(100, 1000)),
}


@contextmanager
def pinned_server():
    cores = sorted(os.sched_getaffinity(0))
    try:
        os.sched_setaffinity(0, cores[:1])  # the server inherits this
        with start_server() as server:
            os.sched_setaffinity(0, cores[-1:])
            yield server
    finally:
        os.sched_setaffinity(0, cores)


@pytest.mark.parametrize("kind", [Grpc, Rest])
@pytest.mark.parametrize("load", LOADS)
def test_goodput_holds_and_refusals_are_quick(load, kind):
    calls, name = LOADS[load], f"{kind.__name__}, {load}"
    with pinned_server() as server, watched(server, name):
        flood(server, kind, calls, 1)  # to warm it up
        capacity = len(flood(server, kind, calls, 4).answers) / 4
        outcome = flood(server, kind, calls, SECONDS, 5 * capacity)
        goodput = len(outcome.answers) / SECONDS / capacity
        held_back = outcome.held_back / (5 * capacity * SECONDS)
        print(
            f"\ncapacity {capacity:.0f}/s, goodput {goodput:.0%} in {median(outcome.answers):.3f} s,"
            f" {held_back:.0%} held back, refused in {median(outcome.refusals or [0]):.3f} s",
            end="",
        )
    assert held_back < 0.1, "the generator fell behind its rate"
    assert goodput >= 0.7
    assert median(outcome.refusals) < 0.1
