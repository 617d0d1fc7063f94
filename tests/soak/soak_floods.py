"""Five times capacity in light calls, with the server on one core and the flood on another."""

import os
from contextlib import contextmanager
from random import Random
from statistics import median

import pytest

from numdeck import v1
from numdeck_service.server.open_files import connection_limits
from tests.flood import Grpc, Rest, flood
from tests.servers import start_server
from tests.soak.serving import watched

SECONDS = 8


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
GRPC_GOODPUT = {"forty far targets": 0.7, "eighteen targets": 1 / 3, "one target": 1 / 3}
"""gRPC's core cannot hold a refusal back, and each costs it about a tenth of a short call."""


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


def one_flood(server, kind, calls):
    """Capacity is measured on both sides of the flood, since a machine's speed drifts."""
    before = len(flood(server, kind, calls, 2).answers) / 2
    outcome = flood(server, kind, calls, SECONDS, 5 * before)
    flood(server, kind, calls, 1)  # while the queue empties
    capacity = (before + len(flood(server, kind, calls, 2).answers) / 2) / 2
    return (
        capacity,
        len(outcome.answers) / SECONDS / capacity,
        outcome.held_back / (5 * before * SECONDS),
        median(outcome.answers),
        median(outcome.refusals),
    )


@pytest.mark.parametrize("kind", [Grpc, Rest])
@pytest.mark.parametrize("load", LOADS)
def test_goodput_holds(load, kind):
    """Each figure is the median of three floods. Over HTTP, slow refusals hold calls back."""
    connection_limits()  # which raises this process's limit on open files too
    with pinned_server() as server, watched(server, f"{kind.__name__}, {load}"):
        flood(server, kind, LOADS[load], 1)  # to warm it up
        three = [one_flood(server, kind, LOADS[load]) for _ in range(3)]
        capacity, goodput, held_back, answer, refusal = map(median, zip(*three, strict=True))
        print(
            f"\ncapacity {capacity:.0f}/s, goodput {goodput:.0%} in {answer:.3f} s,"
            f" {held_back:.0%} held back, refused in {refusal:.3f} s",
            end="",
        )
    assert goodput >= (GRPC_GOODPUT[load] if kind is Grpc else 0.7)
    if kind is Grpc:
        assert held_back < 0.1, "the generator fell behind its rate"
        assert refusal < 0.1
