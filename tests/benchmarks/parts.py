"""What each of the server's own parts buys, against a server with the stock one in the same run.

Both servers are pinned to one core and the callers to another. Rounds are interleaved.
"""

import os
import sys
import time
from statistics import median

import grpc

from numdeck import v1
from numdeck.v1.service_pb2_grpc import ScoringServiceStub
from numdeck_service.server.open_files import connection_limits
from tests.benchmarks.serving import cpu_per_request, send_rest
from tests.flood import Rest, flood
from tests.servers import start_server
from tests.soak.soak_floods import LOADS

HAND = v1.ScoreHandRequest(number="142")
TABLE = v1.ScoreGameRequest(players=[{"hands": [{"card_number": "142"}]}] * 20)


def rest_cpu(server):
    return cpu_per_request(
        server.process.pid, lambda sent: send_rest(server.http, sent), [HAND] * 1000, 8
    )


def wait_beside_a_batch(server):
    with grpc.insecure_channel(server.grpc) as channel:
        stub, waits = ScoringServiceStub(channel), []
        batch = stub.Batch.future(v1.BatchRequest(calls=[{"score_game": TABLE}] * 1000))
        while not batch.done():
            started = time.monotonic()
            stub.ScoreHand(HAND)
            waits.append(time.monotonic() - started)
        batch.result()
    return median(waits)


def seconds_for_an_answer_in_a_flood(server):
    calls = LOADS["eighteen targets"]
    flood(server, Rest, calls, 1)  # while the queue empties
    capacity = len(flood(server, Rest, calls, 1).answers)
    return 4 / len(flood(server, Rest, calls, 4, 5 * capacity).answers)


PARTS = [
    ("writes", "CPU for a REST call", rest_cpu, 25),
    ("switch_interval", "a light call's time beside a batch", wait_beside_a_batch, 3),
    ("prompt_refusals", "time between answers in a flood", seconds_for_an_answer_in_a_flood, 3),
]


def ratio(part, measure, rounds):
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[:1])  # the servers inherit this
    command = [sys.executable, "-m", "tests.benchmarks.stock_server", part]
    with start_server() as ours, start_server(command=command) as stock:
        os.sched_setaffinity(0, cores[-1:])
        ratios = [measure(stock) / measure(ours) for _ in range(1 + rounds)]
    os.sched_setaffinity(0, cores)
    return median(ratios[1:])  # the first is the warm-up


if __name__ == "__main__":
    connection_limits()  # which raises this process's limit on open files too
    print("With a stock part, against ours")
    for part, figure, measure, rounds in PARTS:
        print(f"  {part:17}{figure:40}{ratio(part, measure, rounds):6.2f}x", flush=True)
