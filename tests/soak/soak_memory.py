from itertools import cycle, islice

import psutil

from numdeck import v1
from numdeck_service.cli.load import Plan, mix, run
from tests.servers import start_server
from tests.soak.serving import megabytes, target

LAP = 10_000
WARMING_LAPS, LAPS = 4, 20
MOST_GROWTH_MB = 4
"""A leak of one small Python object for each call would be more."""


def mixed(seed):
    """A thousand requests that no other lap has: every RPC, configs and refusals."""
    calls = mix("class", str(seed), 700) + mix("solver", str(seed), 200)
    for count in range(1, 21):
        hand = [seed + 1, count, 7, 25]
        calls += [
            v1.ExploreHandRequest(cards=[count % 9 + 1, seed % 9 + 1, 4]),
            v1.SolveTargetRequest(numbers=hand, targets=[32], max_alternatives=3),
            v1.BatchRequest(calls=[{"deal": {"seed": f"{seed}/{count}"}}, {"score_hand": {}}]),
            v1.ScoreHandRequest(number="142", config={"poker": {"suits": 20 * seed + count}}),
        ]
    refused = [v1.DealRequest(variant=f"unknown-{seed}-{count}") for count in range(19)]
    return [*calls, v1.ListVariantsRequest(), *refused]


def test_200_000_mixed_calls_leave_memory_where_it_was():
    with start_server() as server:
        sizes, process = [], psutil.Process(server.process.pid)
        for lap, transport in enumerate(islice(cycle(["grpc", "rest"]), WARMING_LAPS + LAPS)):
            report = run(target(server, transport), mixed(lap), Plan(concurrency=8, count=LAP))
            assert report.errors == {"INVALID_ARGUMENT": 190}
            assert not report.wrong_answers
            sizes.append(megabytes(server))
        open_files = process.num_fds()

    sizes = sizes[WARMING_LAPS - 1 :]
    print(f"\nMB after each {LAP:,} calls:", *(f"{size:.1f}" for size in sizes))
    assert sizes[-1] - sizes[0] < MOST_GROWTH_MB
    assert open_files < 50
