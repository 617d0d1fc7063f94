"""Summing the metrics of several workers, over pipes to their supervisor.

The supervisor asks each worker for a snapshot every second, and whenever a worker that is being
scraped asks for the total. Each end of a pipe has a thread, so a stalled process holds up no other.
"""

import math
import multiprocessing
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

_POLL_SECONDS = 1
_WORKER_TIMEOUT = 1
_SUPERVISOR_TIMEOUT = 2


class Series(NamedTuple):
    metric: str
    name: str
    labels: tuple[tuple[str, str], ...]
    outlasts_worker: bool


Snapshot = dict[Series, float]


class Pipes(NamedTuple):
    """A worker's ends of its two pipes."""

    snapshots: Connection
    totals: Connection


class Totals:
    """The supervisor's side. Of a worker that has ended, it keeps the counts of calls."""

    def __init__(self) -> None:
        self._workers: list[_Source] = []
        self._of_ended = Counter[Series]()
        self._lock = threading.Lock()

    def add_worker(self) -> Pipes:
        """The pipes for a new worker. Close them here once it has started."""
        snapshots, worker_snapshots = multiprocessing.Pipe()
        totals, worker_totals = multiprocessing.Pipe()
        with self._lock:
            for ended in [worker for worker in self._workers if worker.has_ended]:
                self._workers.remove(ended)
                self._of_ended.update(ended.latest)
            self._workers.append(_Source(snapshots, _WORKER_TIMEOUT, _POLL_SECONDS))
        _answer(totals, self._total)
        return Pipes(worker_snapshots, worker_totals)

    def _total(self) -> Snapshot:
        with self._lock:
            workers, total = list(self._workers), self._of_ended.copy()
        for wait in [worker.refresh() for worker in workers]:
            wait()  # a worker that is late counts as it last did
        for worker in workers:
            total.update(worker.latest)
        return dict(total)


def connect(pipes: Pipes, take_snapshot: Callable[[], Snapshot]) -> Callable[[], Snapshot]:
    """A worker's side. Gives a function that fetches the total, or raises TimeoutError."""
    _answer(pipes.snapshots, take_snapshot)
    supervisor = _Source(pipes.totals, _SUPERVISOR_TIMEOUT)

    def fetch_total() -> Snapshot:
        wait = supervisor.refresh()
        if not wait():
            raise TimeoutError
        return supervisor.latest

    return fetch_total


def _answer(pipe: Connection, take_snapshot: Callable[[], Snapshot]) -> None:
    """Send a snapshot for each request on the pipe, until its other end closes."""

    def run() -> None:
        with pipe, suppress(EOFError, OSError):
            while True:
                pipe.recv()
                pipe.send(take_snapshot())

    threading.Thread(target=run, name="metrics", daemon=True).start()


class _Source:
    """The process at the other end of a pipe, and its latest snapshot."""

    def __init__(self, pipe: Connection, timeout: float, poll_seconds: float | None = None) -> None:
        self.latest: Snapshot = {}
        self.has_ended = False
        self._timeout = timeout
        self._unanswered_since = math.inf
        self._wanted = threading.Event()
        self._next_answer = threading.Event()
        threading.Thread(
            target=self._run, args=(pipe, poll_seconds), name="metrics", daemon=True
        ).start()

    def refresh(self) -> Callable[[], bool]:
        """Ask for a new snapshot. Gives a function that waits for it, and says whether it came."""
        answer = self._next_answer
        self._wanted.set()
        # A process that is already late is not waited for again.
        deadline = min(time.monotonic(), self._unanswered_since) + self._timeout
        return lambda: answer.wait(deadline - time.monotonic()) and not self.has_ended

    def _run(self, pipe: Connection, poll_seconds: float | None) -> None:
        with pipe, suppress(EOFError, OSError):
            while True:
                self._wanted.wait(poll_seconds)
                self._wanted.clear()
                answer, self._next_answer = self._next_answer, threading.Event()
                self._unanswered_since = time.monotonic()
                pipe.send(None)
                self.latest = pipe.recv()
                self._unanswered_since = math.inf
                answer.set()
        self.latest = {series: n for series, n in self.latest.items() if series.outlasts_worker}
        self.has_ended = True
        answer.set()
        self._next_answer.set()
