"""Server CPU for each call, as a ratio to that of an earlier commit: `against COMMIT`.

The method is that of `serving`, with the earlier server in the place of the empty one.
"""

import argparse
import itertools
import os
import random
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from tests.benchmarks import serving
from tests.benchmarks.kernel_hands import ordinals_hands
from tests.servers import start_server

GOAL = 1.15


def source_of(commit):
    """The commit's import path. It is kept, and with it the compiled solver."""
    folder = Path(sys.prefix) / "commits" / commit
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", commit, "service", "client"])
        folder.mkdir(parents=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return os.pathsep.join(str(folder / part) for part in ("service", "client"))


def measure(source, transport, make, calls, callers, rounds):
    """Seconds for each call, round by round: of this server, and of the earlier one."""
    hands = ordinals_hands()
    random.Random("against").shuffle(hands)
    dealt, cores = itertools.cycle(hands), sorted(os.sched_getaffinity(0))
    count = serving.CALLS_IN_A_ROUND if calls == 1 else serving.BATCHES_IN_A_ROUND
    os.sched_setaffinity(0, cores[:1])  # the servers inherit this
    with start_server() as ours, start_server(env={"PYTHONPATH": source}) as theirs:
        os.sched_setaffinity(0, cores[-1:])
        seconds = [], []
        turns = [*zip((ours, theirs), seconds, strict=True)]
        for _ in range(1 + rounds):
            requests = [make(dealt) for _ in range(count)]
            turns.reverse()
            for server, spent in turns:
                address = server.grpc if transport == "gRPC" else server.http
                send = partial(serving.SENDERS[transport], address)
                spent.append(
                    serving.cpu_per_request(server.process.pid, send, requests, callers) / calls
                )
    os.sched_setaffinity(0, cores)
    return [spent[1:] for spent in seconds]  # the first is the warm-up


def main():
    parser = serving.options(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("commit")
    parser.set_defaults(rounds=41)  # with nine, the noise would be a third of the goal's margin
    arguments = parser.parse_args()
    source = source_of(arguments.commit)
    for callers in arguments.callers:
        print(f"Server CPU per call, {callers} at a time, against {arguments.commit}")
        for name, make, calls, transports in serving.WORKLOADS:
            for transport in transports:
                if re.search(arguments.only, row := f"{transport} {name}"):
                    seconds = measure(source, transport, make, calls, callers, arguments.rounds)
                    serving.print_ratio(row, *seconds, GOAL)


if __name__ == "__main__":
    main()
