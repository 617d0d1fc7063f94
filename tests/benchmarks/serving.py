"""Server CPU for each call, as a ratio to an empty grpcio handler in the same run.

Each server is pinned to one core and the callers to another. Rounds are interleaved. Each row has a
new server, with metrics and logs on, which never sees a numbers hand twice.
"""

import argparse
import http.client
import itertools
import os
import random
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

import grpc

from numdeck import v1
from numdeck_service.api import rpc_for
from numdeck_service.api.json_out import to_json
from numdeck_service.cli.load.mixes import answer_here
from tests.benchmarks.kernel_hands import ordinals_hands
from tests.servers import start_server

CALLS_IN_A_ROUND = 1000
SEEDS = map(str, itertools.count())


def solving(hands, targets=1):
    deal = answer_here(v1.DealRequest(seed=next(SEEDS), numbers=next(hands))).numbers_deal
    return v1.SolveTargetRequest(numbers=deal.numbers, targets=deal.targets[:targets])


def scoring(hands):
    deal = answer_here(v1.DealRequest(variant="calculator-poker", seed=next(SEEDS))).poker_deal
    return v1.ScoreHandRequest(cards=deal.players[0].hands[0].cards, round=2)


def marking(hands):
    request = solving(hands)
    [best] = answer_here(request).solutions
    return v1.ValidateExpressionRequest(
        numbers=request.numbers, target=best.target, expression=best.expression
    )


def batch(hands):
    return v1.BatchRequest(calls=[v1.Call(solve_target=solving(hands)) for _ in range(100)])


# Name, a maker of requests, the calls in each, and the goals for gRPC and REST.
WORKLOADS = [
    ("ScoreHand", scoring, 1, {"gRPC": 1.5, "REST": 1.5}),
    ("ValidateExpression", marking, 1, {"gRPC": 1.5, "REST": 1.5}),
    ("SolveTarget, one target", solving, 1, {"gRPC": 1.5, "REST": 1.5}),
    ("SolveTarget, 18 targets", partial(solving, targets=18), 1, {"gRPC": 4, "REST": 5}),
    ("One target in a batch of 100", batch, 100, {"gRPC": 0.4}),
]


def send_grpc(address, requests, method=None):
    method = method or f"/numdeck.v1.ScoringService/{rpc_for(requests[0]).name}"
    with grpc.insecure_channel(address) as channel:
        call = channel.unary_unary(method)
        for request in requests:
            assert b"INVALID_ARGUMENT" not in call(request.SerializeToString())


def send_rest(url, requests):
    with closing(http.client.HTTPConnection(url.removeprefix("http://"))) as connection:
        for request in requests:
            connection.request("POST", rpc_for(request).path, to_json(request))
            response = connection.getresponse()
            assert response.status == 200
            response.read()


def cpu_seconds(pid):
    """A process's own CPU clock, which is far finer than the ticks in /proc."""
    return time.clock_gettime(~pid << 3 | 2)


def cpu_per_request(pid, send, requests, callers):
    before = cpu_seconds(pid)
    with ThreadPoolExecutor(callers) as pool:
        list(pool.map(send, [requests[start::callers] for start in range(callers)]))
    return (cpu_seconds(pid) - before) / len(requests)


@contextmanager
def servers():
    """A numdeck server and the empty one on the first core, with this process on the last."""
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[:1])  # the servers inherit this
    command = [sys.executable, "-m", "tests.benchmarks.empty_server"]
    with start_server() as server, subprocess.Popen(command, stdout=subprocess.PIPE) as empty:
        try:
            os.sched_setaffinity(0, cores[-1:])
            yield server, empty.pid, f"127.0.0.1:{int(empty.stdout.readline())}"
        finally:
            empty.terminate()
            os.sched_setaffinity(0, cores)


def measure(transport, make, calls, callers, rounds):
    """Seconds for each call and for the empty handler, round by round."""
    hands = ordinals_hands()
    random.Random("serving").shuffle(hands)
    unseen = iter(hands)
    with servers() as (server, empty_pid, empty_address):
        senders = {"gRPC": partial(send_grpc, server.grpc), "REST": partial(send_rest, server.http)}
        send_empty = partial(send_grpc, empty_address, method="/Empty/Call")
        for number in range(1 + rounds):
            requests = [make(unseen) for _ in range(CALLS_IN_A_ROUND // calls)]
            ours = cpu_per_request(server.process.pid, senders[transport], requests, callers)
            nothing = [v1.DealRequest()] * CALLS_IN_A_ROUND
            theirs = cpu_per_request(empty_pid, send_empty, nothing, callers)
            if number:  # the first is the warm-up
                yield ours / calls, theirs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, choices=range(1, 13))
    parser.add_argument("--callers", type=int, nargs="+", default=[1, 8], choices=range(1, 11))
    parser.add_argument("--only", default="", help="a pattern for the rows to run")
    arguments = parser.parse_args()

    for callers in arguments.callers:
        print(f"Server CPU per call, {callers} at a time: median of {arguments.rounds} rounds")
        for name, make, calls, goals in WORKLOADS:
            for transport, goal in goals.items():
                if not re.search(arguments.only, f"{transport} {name}"):
                    continue
                pairs = list(measure(transport, make, calls, callers, arguments.rounds))
                ratio = statistics.median(ours / theirs for ours, theirs in pairs)
                ours, theirs = (1e6 * statistics.median(side) for side in zip(*pairs, strict=True))
                print(
                    f"  {transport} {name:30}{ours:6.0f} µs against {theirs:4.0f} µs"
                    f"{ratio:7.2f}x  (at most {goal}x: {'met' if ratio <= goal else 'MISSED'})",
                    flush=True,
                )


if __name__ == "__main__":
    main()
