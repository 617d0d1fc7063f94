"""The queues of light work, which runs where it arrives: on the event loop, or a gRPC thread."""

import asyncio
import math
import threading
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from operator import attrgetter
from typing import Any, TypeVar

from numdeck_service.api import CallError
from numdeck_service.api.budgets import LIGHT_SECONDS, CallBudget
from numdeck_service.server.admission import gil

Result = TypeVar("Result")

MOST_WAITING_THREADS = 256
_MOST_WAITING_TASKS = 1280
"""More than the connections that are served with TLS, which may all call in one turn."""
_BURST_SHARE = 0.6
"""The work that may wait, as a share of a call's budget. With more, calls would wait in vain."""
_LONG_CALLS, _LONG_SECONDS = 256, 0.1
"""A queue with more calls and more work than this is long."""
_LONG_SHARE = 0.2
"""A queue that stays long for this share of a call's budget begins a flood."""
_FLOOD_SECONDS = 0.04
"""The work that may wait in a flood, when a long queue would only make every answer late."""
_CALM_SECONDS = 1.0
"""This time with no refusal ends a flood."""
_SLICE_SECONDS = 0.02
_TURNS_BETWEEN_SLICES = 4
"""A new connection takes about ten turns of the loop to be answered."""
_NEWEST_WEIGHT = 0.05


class _LightQueue:
    """Estimates the work that is waiting from the time that recent calls took."""

    def __init__(self, most_waiting: int, work_seconds: float) -> None:
        self._waiting: set[CallBudget] = set()
        self._most_waiting = most_waiting
        self._burst_seconds = _BURST_SHARE * work_seconds
        self._most_long_seconds = _LONG_SHARE * work_seconds
        self._mean_seconds = 1e-6
        self._seconds_worked = 0.0
        self._last_refusal = -math.inf
        self._last_short = time.monotonic()

    def refuses(self, caller: str) -> bool:
        """Whether a call must be refused: the queue is full, and its caller has its share."""
        if not (waiting := len(self._waiting)):
            return False
        now, work = time.monotonic(), waiting * self._mean_seconds
        if waiting <= _LONG_CALLS or work <= _LONG_SECONDS:
            self._last_short = now
        has_stayed_long = now - self._last_short > self._most_long_seconds
        is_flood = has_stayed_long or now - self._last_refusal < _CALM_SECONDS
        allowed = _FLOOD_SECONDS if is_flood else self._burst_seconds
        room = min(self._most_waiting - 1, allowed / self._mean_seconds)
        if waiting <= room:
            return False
        by_caller = Counter(map(attrgetter("caller"), [*self._waiting]))
        if by_caller[caller] * len(by_caller) <= room and waiting < 2 * self._most_waiting:
            return False
        self._last_refusal = now
        return True

    def attempt(self, work: Callable[[], Result], budget: CallBudget) -> Result:
        """Run work, which raises HeavyCallError if it checks its budget after LIGHT_SECONDS."""
        started = budget.tried_since = time.monotonic()
        try:
            if self._mean_seconds < gil.USUAL_SECONDS:
                return work()
            with gil.shared():  # or calls would wait unseen, before their budgets begin
                return work()
        finally:
            seconds, budget.tried_since = time.monotonic() - started, math.inf
            self._seconds_worked += seconds
            # Capped, so that one slow call, such as a template's first, is not taken for a flood.
            sample = seconds if seconds < LIGHT_SECONDS else LIGHT_SECONDS
            self._mean_seconds += _NEWEST_WEIGHT * (sample - self._mean_seconds)


class LoopQueue(_LightQueue):
    """Runs work on the event loop in slices, between which health and refusals are answered."""

    def __init__(self, work_seconds: float) -> None:
        self._jobs: deque[tuple[Callable[[], Any], CallBudget, asyncio.Future[Any]]] = deque()
        super().__init__(_MOST_WAITING_TASKS, work_seconds)
        self._is_slice_due = False

    def is_free(self) -> bool:
        """Whether work may be tried at once. If not, it must be `queued`."""
        if self._seconds_worked > _SLICE_SECONDS / 2:  # renewed early, so that no call waits
            self._ask_for_slice()
        return not self._jobs and self._seconds_worked < _SLICE_SECONDS

    def queued(self, work: Callable[[], Result], budget: CallBudget) -> Awaitable[Result]:
        # A call's later turns go first and are not refused, or its earlier ones would be wasted.
        if not budget.has_had_turn and self.refuses(budget.caller):
            raise CallError.overloaded()
        self._ask_for_slice()
        outcome: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        join = self._jobs.appendleft if budget.has_had_turn else self._jobs.append
        self._waiting.add(budget)
        join((work, budget, outcome))
        return outcome

    def _ask_for_slice(self) -> None:
        if not self._is_slice_due:
            self._is_slice_due = True
            self._run_slice(_TURNS_BETWEEN_SLICES)

    def _run_slice(self, after_turns: int) -> None:
        if after_turns:
            asyncio.get_running_loop().call_soon(self._run_slice, after_turns - 1)
            return
        self._seconds_worked, self._is_slice_due = 0.0, False
        while self._jobs and self._seconds_worked < _SLICE_SECONDS:
            work, budget, outcome = self._jobs.popleft()
            self._waiting.discard(budget)
            if outcome.cancelled():
                continue
            budget.end_wait()
            try:
                outcome.set_result(self.attempt(work, budget))
            except Exception as error:
                outcome.set_exception(error)
        if self._jobs:
            self._ask_for_slice()


class ThreadQueue(_LightQueue):
    """Lets threads work one at a time, since more would only take the GIL from each other.

    Ask `refuses` first, before the call is given a thread.
    """

    def __init__(self, work_seconds: float) -> None:
        super().__init__(MOST_WAITING_THREADS, work_seconds)
        self._turn = threading.Lock()

    def run(self, work: Callable[[], Result], budget: CallBudget) -> Result:
        if not self._turn.acquire(blocking=False):
            self._waiting.add(budget)
            has_turn = self._turn.acquire(timeout=budget.seconds_left)
            self._waiting.remove(budget)
            budget.end_wait()
            if not has_turn:
                raise budget.error()
        try:
            return self.attempt(work, budget)
        finally:
            self._turn.release()
