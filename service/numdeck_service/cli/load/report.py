"""What a run measured."""

import math
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, MutableSequence, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from numdeck_service.cli.load.transports import OK

NOT_SENT = "NOT_SENT"
"""The status of a call that was a whole timeout overdue before there was room for it."""
PERCENTILES = {"p50": 50, "p95": 95, "p99": 99, "max": 100}

_BUSY_SHARE_OF_A_CORE = 0.85
_LAG_OF_TIMERS = 0.003
_SIGNIFICANT_SHARE_OF_LATENCY = 0.2
_SIGNIFICANT_SHARE_HELD_BACK = 0.01
_FAULTS_SHOWN = 5


@dataclass
class Report:
    """The timings, errors and wrong answers of a run."""

    seconds: float = 0
    cpu_seconds: float = 0
    """The generator's own."""
    timings: dict[tuple[str, str], MutableSequence[float]] = field(
        default_factory=lambda: defaultdict(lambda: array("d"))
    )
    """Each call's seconds, by RPC and status."""
    wrong_answers: Counter[str] = field(default_factory=Counter)
    lags: MutableSequence[float] = field(default_factory=lambda: array("d"))
    """Samples of how many seconds the generator was behind."""
    held_back: int = 0
    """Calls that went late because as many as the plan allows were in flight."""
    was_interrupted: bool = False

    def record(self, rpc: str, status: str, seconds: float) -> None:
        self.timings[rpc, status].append(seconds)

    @property
    def calls(self) -> int:
        return sum(map(len, self.timings.values()))

    @property
    def errors(self) -> Counter[str]:
        errors: Counter[str] = Counter()
        for (_, status), timings in self.timings.items():
            if status != OK:
                errors[status] += len(timings)
        return errors

    def latencies(self, status: str = OK, rpc: str | None = None) -> list[float]:
        """Milliseconds, in ascending order."""
        return sorted(
            1000 * seconds
            for key, timings in self.timings.items()
            if key == (rpc or key[0], status)
            for seconds in timings
        )

    def summary(self) -> dict[str, Any]:
        """The figures that --json prints. Refusals are quick, so they are timed apart."""
        answered = self.latencies()
        rpcs = sorted(rpc for rpc, status in self.timings if status == OK)
        lag = percentile(sorted(self.lags) or [0], 95)
        return {
            "seconds": round(self.seconds, 3),
            "interrupted": self.was_interrupted,
            "calls": self.calls,
            "answered": len(answered),
            "throughput": round(len(answered) / self.seconds, 2),
            "latencyMs": _spread(answered),
            "byRpc": {rpc: _row(self.latencies(rpc=rpc)) for rpc in rpcs},
            "errors": {status: _row(self.latencies(status)) for status in sorted(self.errors)},
            "wrongAnswers": self.wrong_answers.total(),
            "faults": [fault for fault, _ in self.wrong_answers.most_common(_FAULTS_SHOWN)],
            "histogram": list(_histogram(answered)),
            "generator": {
                "cpuShare": round(self.cpu_seconds / self.seconds, 2),
                "lagP95Ms": round(1000 * lag, 2),
                "bottleneck": list(self._bottlenecks(lag, answered)),
            },
        }

    def _bottlenecks(self, lag: float, answered: Sequence[float]) -> Iterator[str]:
        if self.cpu_seconds > _BUSY_SHARE_OF_A_CORE * self.seconds:
            yield f"it used {self.cpu_seconds / self.seconds:.0%} of a core, and can use only one"
        slow_call = percentile(answered, 95) / 1000 if answered else math.inf
        if lag > max(_LAG_OF_TIMERS, _SIGNIFICANT_SHARE_OF_LATENCY * slow_call):
            yield f"it ran up to {1000 * lag:.0f} ms behind, which is counted in the latencies"
        if self.held_back > _SIGNIFICANT_SHARE_HELD_BACK * self.calls:
            yield (
                f"{self.held_back:,} calls were held back by its limit on concurrency:"
                " either the server is full, or --concurrency is too low"
            )


def percentile(ascending: Sequence[float], percent: int) -> float:
    """By nearest rank, so that it is always a value that was measured."""
    return ascending[math.ceil(len(ascending) * percent / 100) - 1]


def _spread(ascending: Sequence[float]) -> dict[str, float] | None:
    if not ascending:
        return None
    return {name: round(percentile(ascending, at), 3) for name, at in PERCENTILES.items()}


def _row(ascending: Sequence[float]) -> dict[str, Any]:
    return {"calls": len(ascending), "latencyMs": _spread(ascending)}


def _histogram(ascending: Sequence[float]) -> Iterator[dict[str, float]]:
    """Buckets that end at 1, 2 and 5 times each power of ten, from the first call to the last."""
    counted = 0
    for limit in (step * 10**power / 10 for power in count() for step in (1, 2, 5)):
        if counted == len(ascending):
            return
        if within := bisect_right(ascending, limit):
            yield {"upToMs": limit, "calls": within - counted}
        counted = within
