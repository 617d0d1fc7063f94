"""The queue of heavy work, which runs on a few threads kept for it."""

import asyncio
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from numdeck_service.api import CallError
from numdeck_service.api.budgets import CallBudget
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.server.admission import gil
from numdeck_service.server.admission.memory import UNCOUNTED_BYTES
from numdeck_service.server.telemetry import metrics

Result = TypeVar("Result")
OnHangUp = Callable[[Callable[[], None]], bool]
"""Takes a function to call when the caller goes. Gives False if they have gone already."""

_MOST_BYTES_PARSED = MAX_MESSAGE_BYTES * 9 // 8
"""A request may take forty times its size once parsed, so the largest run one at a time."""


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    size: int
    budget: CallBudget
    outcome: futures.Future[Any] = field(default_factory=futures.Future)

    @property
    def caller(self) -> str:
        return self.budget.caller

    @property
    def longest_wait(self) -> float:
        """Half its budget. With less left, work would often be begun in vain."""
        return min(self.budget.work_seconds / 2, self.budget.seconds_left)


class HeavyQueue:
    """Runs so many jobs at once, lets so many wait, and shares both fairly among the callers.

    One further thread is kept for callers with no job running, since another's jobs can hold the
    rest for longer than a job may wait.
    """

    def __init__(self, running: int, waiting: int) -> None:
        self._most_running = running
        self._places = running + waiting
        self._running: set[_Job] = set()
        self._waiting: list[_Job] = []
        self._last_begun = defaultdict[str, float](float)
        self._threads = futures.ThreadPoolExecutor(running + 1, thread_name_prefix="heavy")
        self._lock = threading.Lock()

    async def run(self, work: Callable[[], Result], size: int, budget: CallBudget) -> Result:
        """Run work that parses `size` bytes. Cancelling the task abandons it."""
        job = self._submit(work, size, budget)
        timer = asyncio.get_running_loop().call_later(job.longest_wait, self._withdraw, job)
        try:
            result: Result = await asyncio.wrap_future(job.outcome)
            return result
        except asyncio.CancelledError:
            self._abandon(job)
            raise
        finally:
            timer.cancel()

    def run_on_thread(
        self, work: Callable[[], Result], size: int, budget: CallBudget, on_hang_up: OnHangUp
    ) -> Result:
        """`run`, for a thread that may block."""
        job = self._submit(work, size, budget)
        if not on_hang_up(partial(self._abandon, job)):
            self._abandon(job)
        if not futures.wait([job.outcome], job.longest_wait).done:
            self._withdraw(job)
        result: Result = job.outcome.result()
        return result

    def close(self) -> None:
        """Stop whatever is still running."""
        for job in [*self._waiting, *self._running]:
            self._abandon(job)
        self._threads.shutdown()

    def _submit(self, work: Callable[[], Any], size: int, budget: CallBudget) -> _Job:
        """Add a job. If there is no place, refuse the newest of the caller who has most."""
        job = _Job(work, size, budget)
        job.outcome.set_running_or_notify_cancel()  # only this class ends it
        with self._lock:
            self._waiting.append(job)
            self._advance()
            if not self._waiting or len(self._running) + len(self._waiting) <= self._places:
                return job
            places = _by_caller(*self._running, *self._waiting)
            refused = max(reversed(self._waiting), key=lambda each: places[each.caller])
            self._waiting.remove(refused)
            self._advance()
        refused.outcome.set_exception(CallError.overloaded())
        return job

    def _abandon(self, job: _Job) -> None:
        job.budget.abandon()
        self._withdraw(job)

    def _withdraw(self, job: _Job) -> None:
        """Refuse a job, unless it has begun."""
        with self._lock:
            if job not in self._waiting:
                return
            self._waiting.remove(job)
            self._advance()
        job.budget.end_wait()
        job.outcome.set_exception(job.budget.error())

    def _advance(self) -> None:
        """Begin the jobs that there is a thread and memory for."""
        while self._waiting and (job := self._next_job()):
            self._waiting.remove(job)
            self._running.add(job)
            self._last_begun[job.caller] = time.monotonic()
            self._threads.submit(self._run, job)
        metrics.HEAVY_CALLS.set(len(self._running) + len(self._waiting))

    def _next_job(self) -> _Job | None:
        """The oldest job of the caller who has fewest running, and was served longest ago."""
        running = _by_caller(*self._running)
        free_threads = self._most_running - len(self._running)
        free_bytes = _MOST_BYTES_PARSED - sum(job.size for job in self._running)
        for job in sorted(
            self._waiting, key=lambda job: (running[job.caller], self._last_begun[job.caller])
        ):
            if free_threads + (job.caller not in running) <= 0:
                break
            if job.size <= free_bytes:
                return job
            free_bytes = min(free_bytes, UNCOUNTED_BYTES)  # only short jobs may pass it
        return None

    def _run(self, job: _Job) -> None:
        job.budget.end_wait()
        started, job.budget.give_way = time.monotonic(), gil.give_way
        try:
            with gil.shared():
                end = partial(job.outcome.set_result, job.work())
        except Exception as error:
            end = partial(job.outcome.set_exception, error)
        job.budget.give_way = None
        metrics.count_heavy(job.caller, time.monotonic() - started)
        with self._lock:  # before the caller hears, so that its next call finds the place
            self._running.remove(job)
            self._advance()
        end()


def _by_caller(*jobs: _Job) -> Counter[str]:
    return Counter(job.caller for job in jobs)
