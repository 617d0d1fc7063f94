"""Prometheus metrics. Every label comes from a fixed set, never from a caller."""

import os
from functools import cache

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
)

from numdeck_service.server.telemetry import METRICS_FOLDER

MEDIA_TYPE = CONTENT_TYPE_LATEST

_CALLS = Counter("numdeck_calls", "Calls answered.", ["transport", "method", "status"])
_SECONDS = Histogram(
    "numdeck_call_seconds",
    "Time from a call's arrival to its answer.",
    ["transport", "method"],
    buckets=(0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 5, 10),
)
HEAVY_CALLS = Gauge(
    "numdeck_heavy_calls", "Heavy calls running or waiting.", multiprocess_mode="livesum"
)
SHED_CALLS = Counter("numdeck_shed_calls", "Calls refused because the server was busy.")
WORKERS = Gauge("numdeck_workers", "Workers that are serving.", multiprocess_mode="livesum")


def count(transport: str, method: str, status: str, seconds: float) -> None:
    calls, durations = _series(transport, method, status)
    calls.inc()
    durations.observe(seconds)


@cache
def _series(transport: str, method: str, status: str) -> tuple[Counter, Histogram]:
    return _CALLS.labels(transport, method, status), _SECONDS.labels(transport, method)


def exposition() -> bytes:
    """The metrics of the whole server, summed over its workers."""
    if METRICS_FOLDER not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
