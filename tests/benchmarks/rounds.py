"""The time to go straight to round 200 of a seed, in the library and over REST."""

import statistics
import time

import httpx

from numdeck_service import load_game
from tests.benchmarks.dealing import LEVELS
from tests.presets import NUMBERS_NAMES
from tests.servers import start_server

ROUND = 200
SEEDS = 3


def median_milliseconds(deal, **arguments):
    deal(seed="warm-up", **arguments)
    times = []
    for seed in map(str, range(SEEDS)):
        started = time.perf_counter()
        deal(seed=seed, round=ROUND, **arguments)
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def in_the_library(variant, **arguments):
    load_game(variant).deal_round(**arguments)


def main():
    print(f"Round {ROUND}, the median of {SEEDS} seeds, in ms{'library':>10}{'REST':>8}")
    with (
        start_server("--work-seconds", 60) as server,
        httpx.Client(base_url=server.http, timeout=60) as http,
    ):

        def over_rest(**fields):
            http.post("/v1/deal-round", json=fields).raise_for_status()

        for variant in NUMBERS_NAMES:
            for level, difficulty in {"any": None, **LEVELS}.items():
                library, rest = (
                    median_milliseconds(deal, variant=variant, difficulty=difficulty)
                    for deal in (in_the_library, over_rest)
                )
                print(f"  {variant:14}{level:23}{library:10.0f}{rest:8.0f}", flush=True)


if __name__ == "__main__":
    main()
