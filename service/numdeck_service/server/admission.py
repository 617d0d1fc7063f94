"""The bounded queue of heavy calls, which keeps them from crowding out the light ones."""

import asyncio
import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from numdeck_service import costs
from numdeck_service.api import CallError, Service
from numdeck_service.budget import Budget
from numdeck_service.classroom.errors import BusyError
from numdeck_service.server.telemetry.metrics import HEAVY_CALLS

# A light call takes the GIL a dozen times, and would wait a whole interval for each behind a heavy
# one. At other times the short interval would only add switches.
_SWITCH_SECONDS = sys.getswitchinterval()
_SWITCH_SECONDS_WHEN_BUSY = 0.00005

Result = TypeVar("Result")
IsWanted = Callable[[], bool]
Work = Callable[[float, IsWanted], Any]
"""Takes the seconds left until the caller's deadline, and a way to ask if they still wait."""


class _Turn(NamedTuple):
    work: Work
    deadline: float
    patience_ends: float
    """Past this the queue is not moving, and another replica would do better."""
    is_wanted: IsWanted
    outcome: Future[Any]

    def refusal(self) -> CallError | None:
        if time.monotonic() >= self.deadline:
            return CallError.deadline_passed()
        if not self.is_wanted():
            return CallError.cancelled()
        return CallError.overloaded() if time.monotonic() >= self.patience_ends else None


class Admission:
    """Runs heavy calls on a few threads kept for them. Light ones run where they arrive."""

    def __init__(self, service: Service, running: int, waiting: int) -> None:
        self.service = service
        self._places = running + waiting
        self._taken = 0
        self._threads = ThreadPoolExecutor(running, thread_name_prefix="heavy")
        self._waiting: deque[_Turn] = deque()
        self._lock = threading.RLock()
        self._closed = False

    async def run(self, work: Callable[[Budget], Result], *, cost: float) -> Result:
        """Run a call of a game for the classroom's pages, from the event loop."""
        seconds = self.service.work_seconds
        if cost <= costs.LIGHT:
            return work(Budget(seconds))
        try:
            outcome: Future[Result] = self.submit(lambda _, wanted: work(Budget(seconds, wanted)))
            return await asyncio.wrap_future(outcome)
        except CallError:  # the queue is full, or is not moving
            raise BusyError from None

    def submit(
        self, work: Work, time_left: float = math.inf, is_wanted: IsWanted = lambda: True
    ) -> Future[Any]:
        """Queue heavy work, or refuse it at once if the queue is full."""
        with self._lock:
            if self._taken == self._places:
                raise CallError.overloaded()
            self._taken += 1
        HEAVY_CALLS.inc()
        sys.setswitchinterval(_SWITCH_SECONDS_WHEN_BUSY)
        now = time.monotonic()
        turn = _Turn(work, now + time_left, now + self.service.work_seconds, is_wanted, Future())
        turn.outcome.set_running_or_notify_cancel()  # only this class ends it
        with self._lock:
            self._waiting.append(turn)
        self._threads.submit(self._run_next)
        return turn.outcome

    def drop_the_stale(self) -> None:
        """Free the places of calls that have waited in vain. The worker does this often."""
        with self._lock:
            if not self._taken:
                sys.setswitchinterval(_SWITCH_SECONDS)
            for turn in list(self._waiting):
                if refusal := turn.refusal():
                    self._waiting.remove(turn)
                    self._leave()
                    turn.outcome.set_exception(refusal)

    def close(self) -> None:
        """Stop whatever is still running."""
        self._closed = True
        self._threads.shutdown()

    def _run_next(self) -> None:
        with self._lock:
            if not self._waiting:
                return
            work, deadline, _, is_wanted, outcome = self._waiting.popleft()
        try:
            try:
                result = work(deadline - time.monotonic(), lambda: not self._closed and is_wanted())
            finally:
                self._leave()  # before the caller hears, so that its next call finds the place
        except Exception as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(result)

    def _leave(self) -> None:
        HEAVY_CALLS.dec()
        with self._lock:
            self._taken -= 1
