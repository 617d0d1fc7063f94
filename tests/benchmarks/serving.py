"""Server CPU for each call, as a ratio to an empty grpcio handler in the same run.

Each server is pinned to one core and the callers to another. Rounds are interleaved. Each row has a
new server, with metrics and logs on, which sees a numbers hand again only after all the others.
"""

import argparse
import http.client
import itertools
import operator
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import grpc

from numdeck import v1
from numdeck_service.api import rpc_for
from numdeck_service.api.json_out import to_json
from numdeck_service.cli.load.mixes import answer_here
from tests.benchmarks.kernel_hands import ordinals_hands
from tests.connect.python_client import PythonClient
from tests.servers import start_server

CALLS_IN_A_ROUND = 1000
BATCHES_IN_A_ROUND = 64
"""With fewer, a round would be spent on connecting."""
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


# Name, a maker of requests, the calls in each, and each transport's goal if it has one.
WORKLOADS = [
    ("ScoreHand", scoring, 1, {"gRPC": 1.5, "Connect": None, "REST": 1.5}),
    ("ValidateExpression", marking, 1, {"gRPC": 1.5, "Connect": None, "REST": 1.5}),
    ("SolveTarget, one target", solving, 1, {"gRPC": 1.5, "Connect": None, "REST": 1.5}),
    (
        "SolveTarget, 18 targets",
        partial(solving, targets=18),
        1,
        {"gRPC": 4, "Connect": 1.0, "REST": 1.2},
    ),
    ("One target in a batch of 100", batch, 100, {"gRPC": 0.1, "Connect": 0.1}),
]
CONNECT_AGAINST_GRPC = 0.4
GOALS_CALLERS = 8


def send_grpc(address, requests, method=None):
    method = method or f"/numdeck.v1.ScoringService/{rpc_for(requests[0]).name}"
    with grpc.insecure_channel(address) as channel:
        call = channel.unary_unary(method)
        for request in requests:
            assert b"INVALID_ARGUMENT" not in call(request.SerializeToString())


def send_connect(url, requests):
    with PythonClient(url, "connect", send_compression=None) as client:
        for request in requests:
            assert b"INVALID_ARGUMENT" not in client.call(request, None).SerializeToString()


def send_rest(url, requests):
    with closing(http.client.HTTPConnection(url.removeprefix("http://"))) as connection:
        for request in requests:
            connection.request("POST", rpc_for(request).path, to_json(request))
            response = connection.getresponse()
            assert response.status == 200
            response.read()


SENDERS = {"gRPC": send_grpc, "Connect": send_connect, "REST": send_rest}


def cpu_seconds(pid):
    """A process's own CPU clock, which is far finer than the ticks in /proc."""
    return time.clock_gettime(~pid << 3 | 2)


def cpu_per_request(pid, send, requests, callers):
    before = cpu_seconds(pid)
    with ThreadPoolExecutor(callers) as pool:
        list(pool.map(send, [requests[start::callers] for start in range(callers)]))
    return (cpu_seconds(pid) - before) / len(requests)


@contextmanager
def servers(count):
    """Servers of numdeck and the empty one on the first core, with this process on the last."""
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[:1])  # the servers inherit this
    command = [sys.executable, "-m", "tests.benchmarks.empty_server"]
    with ExitStack() as stack:
        ours = [stack.enter_context(start_server()) for _ in range(count)]
        empty = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        try:
            os.sched_setaffinity(0, cores[-1:])
            yield ours, empty.pid, f"127.0.0.1:{int(empty.stdout.readline())}"
        finally:
            empty.terminate()
            os.sched_setaffinity(0, cores)


def measure(transports, make, calls, callers, rounds):
    """Seconds for each call, round by round: by transport, and for the "empty" handler."""
    hands = ordinals_hands()
    random.Random("serving").shuffle(hands)
    seconds = defaultdict(list)
    with servers(len(transports)) as (ours, empty_pid, empty_address):
        send_empty = partial(send_grpc, empty_address, method="/Empty/Call")
        dealt = itertools.cycle(hands)
        for _ in range(1 + rounds):
            requests = [
                make(dealt) for _ in range(CALLS_IN_A_ROUND if calls == 1 else BATCHES_IN_A_ROUND)
            ]
            for transport, server in zip(transports, ours, strict=True):
                address = server.grpc if transport == "gRPC" else server.http
                send = partial(SENDERS[transport], address)
                spent = cpu_per_request(server.process.pid, send, requests, callers)
                seconds[transport].append(spent / calls)
            nothing = [v1.DealRequest()] * CALLS_IN_A_ROUND
            seconds["empty"].append(cpu_per_request(empty_pid, send_empty, nothing, callers))
    return {name: each[1:] for name, each in seconds.items()}  # the first is the warm-up


def print_ratio(name, ours, theirs, goal):
    ratio = statistics.median(map(operator.truediv, ours, theirs))
    verdict = f"  (at most {goal}x: {'met' if ratio <= goal else 'MISSED'})" if goal else ""
    ours, theirs = 1e6 * statistics.median(ours), 1e6 * statistics.median(theirs)
    print(f"  {name:46}{ours:6.0f} µs against {theirs:4.0f} µs{ratio:7.2f}x{verdict}", flush=True)


def options(parser):
    parser.add_argument("--rounds", type=int, default=9, choices=range(1, 100), metavar="N")
    parser.add_argument("--callers", type=int, nargs="+", default=[1, 8], choices=range(1, 11))
    parser.add_argument("--only", default="", help="a pattern for the rows to run")
    return parser


def main():
    arguments = options(argparse.ArgumentParser(description=__doc__)).parse_args()
    for callers in arguments.callers:
        print(f"Server CPU per call, {callers} at a time: median of {arguments.rounds} rounds")
        for name, make, calls, goals in WORKLOADS:
            transports = [each for each in goals if re.search(arguments.only, f"{each} {name}")]
            if not transports:
                continue
            seconds = measure(transports, make, calls, callers, arguments.rounds)
            has_goals = callers == GOALS_CALLERS
            for each in transports:
                goal = has_goals and goals[each]
                print_ratio(f"{each} {name}", seconds[each], seconds["empty"], goal)
            if make is solving and {"gRPC", "Connect"} <= seconds.keys():
                goal = has_goals and CONNECT_AGAINST_GRPC
                print_ratio(
                    "The same: Connect against gRPC", seconds["Connect"], seconds["gRPC"], goal
                )


if __name__ == "__main__":
    main()
