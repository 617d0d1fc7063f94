"""Start-up times, and the peak memory of a real worker that has seen many different hands."""

import random
import re
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from numdeck import Client
from tests.benchmarks.kernel_hands import HARDEST_CALLS
from tests.servers import NUMDECK, start_server

CALLERS = 32


def varied_calls():
    chance = random.Random("footprint")
    for largest in (30, 10_000):
        for _ in range(10_000):
            yield {"numbers": chance.choices(range(1, largest), k=6), "targets": [999]}
    for _ in range(200):
        numbers = chance.sample(range(1, 1001), 5)
        yield {"variant": "twenty-four", "numbers": numbers, "targets": [24]}
    for numbers, target, rules in 4 * HARDEST_CALLS:
        options = {"use_all": rules.use_all, "allow_fractions": rules.allow_fractions}
        yield {"config": {"numbers": options}, "numbers": numbers, "targets": [target]}
    for _ in range(8):
        numbers, targets = chance.sample(range(1, 101), 8), chance.sample(range(1, 1000), 18)
        yield {"numbers": numbers, "targets": targets, "max_alternatives": 20}


def print_memory():
    def peak_megabytes():
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6

    with (
        start_server() as server,
        Client(server.grpc, timeout=120, retries=100) as client,
        ThreadPoolExecutor(CALLERS) as pool,
    ):
        print(f"A worker, when ready: {peak_megabytes():.0f} MB")
        solved = sum(1 for _ in pool.map(lambda call: client.solve_target(**call), varied_calls()))
        print(f"Its peak after {solved:,} hands from {CALLERS} callers: {peak_megabytes():.0f} MB")


def seconds_to_run(*arguments):
    started = time.perf_counter()
    subprocess.run([NUMDECK, *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def seconds_to_be_ready():
    started = time.perf_counter()
    with start_server():
        return time.perf_counter() - started


def main():
    print_memory()
    for name, measure in {
        "Ready, once compiled": seconds_to_be_ready,
        "numdeck score 142": lambda: seconds_to_run("score", "142"),
        "numdeck --help": lambda: seconds_to_run("--help"),
    }.items():
        print(f"{name}: {statistics.median(measure() for _ in range(5)):.2f} s")


if __name__ == "__main__":
    main()
