"""Prometheus metrics. Every label comes from a fixed set or the keys file, never from a request."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from itertools import accumulate

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Info,
    Metric,
    disable_created_metrics,
)
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from numdeck_service.server.telemetry import totals
from numdeck_service.server.telemetry.record import CallRecord

disable_created_metrics()  # type: ignore[no-untyped-call]  # they are times, which have no sum

_BUCKETS = (0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 5, 10, math.inf)
SHED_CALLS = Counter("numdeck_shed_calls", "Calls refused because the server was busy.", ["caller"])
_HEAVY_SECONDS = Counter("numdeck_heavy_seconds", "Time spent on the heavy threads.", ["caller"])
HEAVY_CALLS = Gauge("numdeck_heavy_calls", "Heavy calls running or waiting.")
WORKERS = Gauge("numdeck_workers", "Workers that are serving.")


class _Calls(Collector):
    """The calls' counts and durations, which cost far less than in a Counter and a Histogram."""

    def __init__(self) -> None:
        self._tallies: dict[tuple[str, str, str, str], list[float]] = {}
        """By their labels, the calls in each bucket and then their seconds."""

    def count(self, call: CallRecord, seconds: float) -> None:
        labels = call.transport, call.method, call.status, call.caller
        if not (tally := self._tallies.get(labels)):
            tally = self._tallies[labels] = [0] * (len(_BUCKETS) + 1)
            # These start at 0, since Prometheus sees no increase in a series' first value.
            SHED_CALLS.labels(call.caller)
            _HEAVY_SECONDS.labels(call.caller)
        tally[bisect_left(_BUCKETS, seconds)] += 1
        tally[-1] += seconds

    def collect(self) -> Iterator[Metric]:
        names = "transport", "method", "status", "caller"
        calls = CounterMetricFamily("numdeck_calls", "Calls answered.", labels=names)
        durations = HistogramMetricFamily(
            "numdeck_call_seconds", "Time from a call's arrival to its answer.", labels=names[:2]
        )
        by_method = defaultdict(list)
        for labels, tally in self._tallies.copy().items():
            calls.add_metric(labels, sum(tally[:-1]))
            by_method[labels[:2]].append(tally)
        for method, tallies in by_method.items():
            *counts, seconds = map(sum, zip(*tallies, strict=True))
            buckets = zip(map(floatToGoString, _BUCKETS), accumulate(counts), strict=True)
            durations.add_metric(method, [*buckets], seconds)
        yield from (calls, durations)


CALLS = _Calls()
REGISTRY.register(CALLS)


def count_heavy(caller: str, seconds: float) -> None:
    _HEAVY_SECONDS.labels(caller).inc(seconds)


def watch_outbox(backlog: Callable[[], tuple[int, float]]) -> None:
    waiting = Gauge("numdeck_waiting_grades", "Grades in the outbox.", registry=_exposed)
    waiting.set_function(lambda: backlog()[0])
    oldest = Gauge(
        "numdeck_oldest_waiting_grade_seconds",
        "Time since the oldest grade in the outbox was handed in.",
        registry=_exposed,
    )
    oldest.set_function(lambda: backlog()[1])


def exposition(accept: str) -> tuple[bytes, str]:
    """The server's metrics and their media type. Raises TimeoutError if the supervisor stalls."""
    encode, media_type = choose_encoder(accept)
    return encode(_exposed), media_type


def sum_over_workers(pipes: totals.Pipes, worker: int) -> None:
    """Give this worker's metrics to the supervisor, and expose its total in their place."""
    _all_workers.fetch_total = totals.connect(pipes, partial(_snapshot, worker))


def _snapshot(worker: int) -> totals.Snapshot:
    """This worker's metrics. Those of Python and the process are labelled, and so not summed."""
    snapshot = {}
    for metric in REGISTRY.collect():
        own = () if metric.name.startswith("numdeck_") else (("worker", str(worker)),)
        lasts = not own and metric.type != "gauge"
        for name, labels, value, *_ in metric.samples:
            snapshot[totals.Series(metric.name, name, (*labels.items(), *own), lasts)] = value
    return snapshot


class _AllWorkers(Collector):
    def __init__(self) -> None:
        self.fetch_total: Callable[[], totals.Snapshot] = partial(_snapshot, 1)

    def collect(self) -> Iterator[Metric]:
        total = self.fetch_total()
        for own in REGISTRY.collect():
            summed = Metric(own.name, own.documentation, own.type)
            for each, value in total.items():
                if each.metric == own.name:
                    summed.add_sample(each.name, dict(each.labels), value)
            yield summed


_all_workers = _AllWorkers()
_exposed = CollectorRegistry()
"""The workers' total, and what is the same in every worker."""
_exposed.register(_all_workers)
Info("numdeck_build", "The release.", registry=_exposed).info({"version": version("numdeck")})
SHED_CALLS.labels("")
