"""Prometheus metrics. Every label comes from a fixed set or the keys file, never from a request."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.metadata import version

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Info,
    Metric,
    disable_created_metrics,
)
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from numdeck_service.server.telemetry import totals

disable_created_metrics()  # type: ignore[no-untyped-call]  # they are times, which have no sum

_CALLS = Counter("numdeck_calls", "Calls answered.", ["transport", "method", "status", "caller"])
_SECONDS = Histogram(
    "numdeck_call_seconds",
    "Time from a call's arrival to its answer.",
    ["transport", "method"],
    buckets=(0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 5, 10),
)
SHED_CALLS = Counter("numdeck_shed_calls", "Calls refused because the server was busy.", ["caller"])
_HEAVY_SECONDS = Counter("numdeck_heavy_seconds", "Time spent on the heavy threads.", ["caller"])
HEAVY_CALLS = Gauge("numdeck_heavy_calls", "Heavy calls running or waiting.")
WORKERS = Gauge("numdeck_workers", "Workers that are serving.")


@cache
def series(transport: str, method: str, status: str, caller: str) -> tuple[Counter, Histogram]:
    """Where such a call is counted, and where it is timed."""
    # These start at 0, since Prometheus sees no increase in a series' first value.
    SHED_CALLS.labels(caller)
    _HEAVY_SECONDS.labels(caller)
    return _CALLS.labels(transport, method, status, caller), _SECONDS.labels(transport, method)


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
