"""Prometheus metrics. Every label comes from a fixed set, never from a caller."""

from collections.abc import Callable, Iterator
from functools import cache

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Metric,
    generate_latest,
)
from prometheus_client.registry import Collector

from numdeck_service.server.telemetry import totals

MEDIA_TYPE = CONTENT_TYPE_LATEST

_CALLS = Counter("numdeck_calls", "Calls answered.", ["transport", "method", "status"])
_SECONDS = Histogram(
    "numdeck_call_seconds",
    "Time from a call's arrival to its answer.",
    ["transport", "method"],
    buckets=(0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 5, 10),
)
HEAVY_CALLS = Gauge("numdeck_heavy_calls", "Heavy calls running or waiting.")
SHED_CALLS = Counter("numdeck_shed_calls", "Calls refused because the server was busy.")
WORKERS = Gauge("numdeck_workers", "Workers that are serving.")

_exposed: Collector = REGISTRY
_of_outbox = CollectorRegistry()
"""Every worker sees the whole outbox, so these are not summed."""


def watch_outbox(backlog: Callable[[], tuple[int, float]]) -> None:
    waiting = Gauge("numdeck_waiting_grades", "Grades in the outbox.", registry=_of_outbox)
    waiting.set_function(lambda: backlog()[0])
    oldest = Gauge(
        "numdeck_oldest_waiting_grade_seconds",
        "Time since the oldest grade in the outbox was handed in.",
        registry=_of_outbox,
    )
    oldest.set_function(lambda: backlog()[1])


def count(transport: str, method: str, status: str, seconds: float) -> None:
    calls, durations = _series(transport, method, status)
    calls.inc()
    durations.observe(seconds)


def count_shed(transport: str, method: str, calls: int) -> None:
    """Count calls that were refused too early to be timed."""
    _CALLS.labels(transport, method, "RESOURCE_EXHAUSTED").inc(calls)
    SHED_CALLS.inc(calls)


@cache
def _series(transport: str, method: str, status: str) -> tuple[Counter, Histogram]:
    return _CALLS.labels(transport, method, status), _SECONDS.labels(transport, method)


def exposition() -> bytes:
    """The whole server's metrics as text. Raises TimeoutError if the supervisor is stalled."""
    return generate_latest(_exposed) + generate_latest(_of_outbox)


def sum_over_workers(pipes: totals.Pipes) -> None:
    """Give this worker's metrics to the supervisor, and expose its total in their place."""
    global _exposed
    _exposed = _AllWorkers(totals.connect(pipes, _snapshot))


class _AllWorkers(Collector):
    def __init__(self, fetch_total: Callable[[], totals.Snapshot]) -> None:
        self._fetch_total = fetch_total

    def collect(self) -> Iterator[Metric]:
        total = self._fetch_total()
        for own in _own_metrics():
            summed = Metric(own.name, own.documentation, own.type)
            for series, value in total.items():
                if series.metric == own.name:
                    summed.add_sample(series.name, dict(series.labels), value)
            yield summed


def _snapshot() -> totals.Snapshot:
    return {
        totals.Series(metric.name, metric.type == "gauge", name, tuple(labels.items())): value
        for metric in _own_metrics()
        for name, labels, value, *_ in metric.samples
        if not name.endswith("_created")  # times, which have no sum
    }


def _own_metrics() -> list[Metric]:
    """Those above, without the library's own about Python and the process."""
    return [metric for metric in REGISTRY.collect() if metric.name.startswith("numdeck_")]
