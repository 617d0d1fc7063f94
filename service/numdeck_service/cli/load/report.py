"""What a run measured."""

import math
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, MutableSequence, Sequence
from dataclasses import dataclass, field
from itertools import count
from statistics import median
from typing import Any, Self

from numdeck_service.cli.load.transports import OK

Summary = dict[str, Any]
"""Figures as JSON."""
_ByRpcAndStatus = dict[tuple[str, str], MutableSequence[float]]

NOT_SENT = "NOT_SENT"
"""The status of a call that was a whole timeout overdue before there was room for it."""
PERCENTILES = {"p50": 50, "p95": 95, "p99": 99, "max": 100}

_BUSY_SHARE_OF_A_CORE = 0.85
_LAG_OF_TIMERS = 0.003
_SIGNIFICANT_SHARE_OF_LATENCY = 0.2
_SIGNIFICANT_SHARE_HELD_BACK = 0.01
_FAULTS_SHOWN = 5


def _floats() -> MutableSequence[float]:
    return array("d")


@dataclass
class Report:
    """The timings, errors and wrong answers of a run, or of a part of one."""

    seconds: float = 0
    cpu_seconds: float = 0
    """The generator's own; with several processes, the busiest one's."""
    timings: _ByRpcAndStatus = field(default_factory=lambda: defaultdict(_floats))
    """Each call's seconds, by RPC and status."""
    wrong_answers: Counter[str] = field(default_factory=Counter)
    lags: MutableSequence[float] = field(default_factory=_floats)
    """Samples of how many seconds the generator was behind."""
    held_back: int = 0
    """Calls that went late because as many as the plan allows were in flight."""
    was_interrupted: bool = False
    rate: float | None = None
    """The plan's."""
    ends: _ByRpcAndStatus = field(default_factory=lambda: defaultdict(_floats))
    """For each of the timings, how far into the run its call ended."""
    seconds_in_flight: float = 0
    """From sending to the response, summed over the calls."""

    @classmethod
    def in_sequence(cls, reports: Sequence[Self]) -> Self:
        """Runs that followed each other, as one."""
        whole = cls()
        for report in reports:
            whole.add(report)
        whole.seconds = sum(report.seconds for report in reports)
        whole.cpu_seconds = sum(report.cpu_seconds for report in reports)
        return whole

    def record(self, rpc: str, status: str, seconds: float, end: float = 0) -> None:
        self.timings[rpc, status].append(seconds)
        self.ends[rpc, status].append(end)

    def add(self, part: Self) -> None:
        """Take in a part of the same run. Every timing is kept, so percentiles stay exact."""
        for key, timings in part.timings.items():
            self.timings[key].extend(timings)
            self.ends[key].extend(part.ends[key])
        self.seconds = max(self.seconds, part.seconds)
        self.cpu_seconds = max(self.cpu_seconds, part.cpu_seconds)
        self.wrong_answers.update(part.wrong_answers)
        self.lags.extend(part.lags)
        self.held_back += part.held_back
        self.seconds_in_flight += part.seconds_in_flight
        self.was_interrupted |= part.was_interrupted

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

    def summary(self) -> Summary:
        """The figures that --json prints. Refusals are quick, so they are timed apart."""
        answered = self.latencies()
        rpcs = sorted(rpc for rpc, status in self.timings if status == OK)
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
                "lagP95Ms": round(1000 * self._lag, 2),
                "bottleneck": [*self.generator_overloads(), *self._holding_back()],
            },
        }

    def series(self) -> list[Summary]:
        """The calls that ended in each second. The last row runs to the end of the run."""
        last = max(round(self.seconds) - 1, 0)
        answered: list[list[float]] = [[] for _ in range(last + 1)]
        failed = [0] * (last + 1)
        lengths = [1] * last + [self.seconds - last]
        for status, seconds, end in self._each_call():
            if status == OK:
                answered[min(int(end), last)].append(1000 * seconds)
            else:
                failed[min(int(end), last)] += 1
        return [
            {
                "second": second,
                "seconds": round(lengths[second], 6),
                "rate": self.rate,
                "calls": len(latencies) + failed[second],
                "answered": len(latencies),
                "throughput": round(len(latencies) / lengths[second], 2),
                "latencyMs": _spread(sorted(latencies)),
            }
            for second, latencies in enumerate(answered)
        ]

    def share_kept_up(self) -> float:
        """The pace at which calls ended, as a share of the pace at which they fell due.

        It is under 1 while a queue grows. Slow calls alone do not lower it, nor do a few stalls.
        """
        by_due = sorted((end - seconds, seconds) for _, seconds, end in self._each_call())
        if not (quarter := len(by_due) // 4):
            return 1
        first_due, first_wait = map(median, zip(*by_due[:quarter], strict=True))
        last_due, last_wait = map(median, zip(*by_due[-quarter:], strict=True))
        span = last_due - first_due
        return float(span / (span + max(last_wait - first_wait, 0)))

    def generator_overloads(self) -> Iterator[str]:
        """The signs that the generator was short of CPU."""
        if self.cpu_seconds > _BUSY_SHARE_OF_A_CORE * self.seconds:
            share = self.cpu_seconds / self.seconds
            yield f"a process of it used {share:.0%} of a core: raise --processes"
        if self._was_held_back:  # latencies then hold the backlog, which would hide any lag
            slow_call = self.seconds_in_flight / self.calls
        else:
            slow_call = percentile(self.latencies() or [math.inf], 95) / 1000
        if self._lag > max(_LAG_OF_TIMERS, _SIGNIFICANT_SHARE_OF_LATENCY * slow_call):
            yield (
                f"it ran up to {1000 * self._lag:.0f} ms behind, which counts in the latencies:"
                " give it a core of its own"
            )

    def _holding_back(self) -> Iterator[str]:
        if self._was_held_back:
            yield (
                f"{self.held_back:,} calls were held back by its limit on concurrency:"
                " either the server is full, or --concurrency is too low"
            )

    @property
    def _was_held_back(self) -> bool:
        return self.held_back > _SIGNIFICANT_SHARE_HELD_BACK * self.calls > 0

    @property
    def _lag(self) -> float:
        return percentile(sorted(self.lags) or [0], 95)

    def _each_call(self) -> Iterator[tuple[str, float, float]]:
        """Each call's status, seconds and end."""
        for key, timings in self.timings.items():
            for seconds, end in zip(timings, self.ends[key], strict=True):
                yield key[1], seconds, end


def percentile(ascending: Sequence[float], percent: int) -> float:
    """By nearest rank, so that it is always a value that was measured."""
    return ascending[math.ceil(len(ascending) * percent / 100) - 1]


def _spread(ascending: Sequence[float]) -> dict[str, float] | None:
    if not ascending:
        return None
    return {name: round(percentile(ascending, at), 3) for name, at in PERCENTILES.items()}


def _row(ascending: Sequence[float]) -> Summary:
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
