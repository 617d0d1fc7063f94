"""Making the calls on time, and timing them."""

import asyncio
import math
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from google.protobuf.message import DecodeError, Message

from numdeck import v1
from numdeck_service.api import rpc_for
from numdeck_service.cli.load.checks import fault_in
from numdeck_service.cli.load.report import NOT_SENT, Report
from numdeck_service.cli.load.transports import OK, TRANSPORTS, Target, Transport

OnProgress = Callable[[float, Report], None]
"""Called with the share of the run that is done, and the figures so far."""

_TIMER_STEP = 0.001
_PROGRESS_SECONDS = 0.02
_LATE_AT_THE_END_SECONDS = 1
_HELD_BACK_SECONDS = 0.01
_MOST_UNCHECKED_BYTES = 256 << 20


class UnreachableError(Exception):
    """The first call failed, so no load was sent."""


@dataclass(frozen=True)
class Plan:
    """How much load to send. It needs `count` or `seconds`, and ends at whichever comes first."""

    concurrency: int
    """The calls in flight; with a rate, the most that may be."""
    rate: float | None = None
    """Calls a second, each due at its own time whatever became of the earlier ones."""
    count: int | None = None
    seconds: float | None = None
    timeout: float = 15.0

    def __post_init__(self) -> None:
        if self.count is None and self.seconds is None:
            raise ValueError("a plan needs a count or seconds")


def run(
    target: Target, requests: Sequence[Message], plan: Plan, watch: OnProgress = lambda *_: None
) -> Report:
    """Send the requests in a cycle. Ctrl-C ends the run early, with the figures so far."""
    if sys.platform == "win32":
        new_loop = asyncio.new_event_loop
    else:
        from uvloop import new_event_loop as new_loop

    driver = _Driver(requests, plan, watch)
    try:
        with asyncio.Runner(loop_factory=new_loop) as runner:
            runner.run(driver.drive(target))
    except KeyboardInterrupt:
        if not driver.report.seconds:
            raise
        driver.report.was_interrupted = True
    watch(1, driver.report)
    driver.check_answers()
    return driver.report


class _Driver:
    """One run of a plan."""

    _transport: Transport
    _started: float

    def __init__(self, requests: Sequence[Message], plan: Plan, watch: OnProgress) -> None:
        self.report = Report()
        self._requests, self._plan, self._watch = requests, plan, watch
        self._sequence = iter(count() if plan.count is None else range(plan.count))
        # Answers wait to be checked until the clock has stopped, and repeats are only counted.
        self._unchecked: Counter[tuple[int, bytes]] = Counter()
        self._unchecked_bytes = 0

    async def drive(self, target: Target) -> None:
        plan = self._plan
        self._transport = TRANSPORTS[target.transport](target, plan.concurrency, plan.timeout)
        try:
            await self._probe()
            await self._load()
        finally:
            await self._transport.close()

    def check_answers(self) -> None:
        for (index, response), times in self._unchecked.items():
            request = self._requests[index]
            try:
                fault = fault_in(request, self._transport.decode(request, response))
            except (ValueError, DecodeError, LookupError, TypeError, AttributeError):
                fault = "the response cannot be read"
            if fault:
                self.report.wrong_answers[f"{rpc_for(request).name}: {fault}"] += times
        self._unchecked.clear()
        self._unchecked_bytes = 0

    async def _probe(self) -> None:
        """Make one call first, so that a wrong port or key is one error and not thousands."""
        probe = self._transport.encode(v1.ScoreHandRequest(number="142"))
        status, detail = await self._transport.send(probe)
        if status not in (OK, "RESOURCE_EXHAUSTED"):
            raise UnreachableError(f"{status}: {detail[:300].decode(errors='replace')}")

    async def _load(self) -> None:
        calls = [(rpc_for(r).name, self._transport.encode(r)) for r in self._requests]
        self._started, cpu_before = time.perf_counter(), time.process_time()
        watching = asyncio.create_task(self._report_progress())
        try:
            async with asyncio.TaskGroup() as callers:
                for _ in range(self._plan.concurrency):
                    callers.create_task(self._call_repeatedly(calls))
        finally:
            watching.cancel()
            self.report.seconds = time.perf_counter() - self._started
            self.report.cpu_seconds = time.process_time() - cpu_before
        if self._plan.rate:  # the last call has its share of the schedule too
            self.report.seconds = max(self.report.seconds, self.report.calls / self._plan.rate)

    async def _call_repeatedly(self, calls: Sequence[tuple[str, object]]) -> None:
        plan, now, send = self._plan, time.perf_counter, self._transport.send
        for position in self._sequence:
            offset = position / plan.rate if plan.rate else now() - self._started
            if offset >= (plan.seconds or math.inf):
                return
            index, due = position % len(calls), self._started + offset
            rpc, encoded = calls[index]
            if plan.rate and not await self._wait_for(due):
                self.report.record(rpc, NOT_SENT, now() - due)
                continue
            status, response = await send(encoded)
            self.report.record(rpc, status, now() - due)
            if status == OK:
                self._save(index, response)

    async def _wait_for(self, due: float) -> bool:
        """Wait until a call is due. False if it is so overdue that its caller would have left."""
        overdue = time.perf_counter() - due
        if overdue > _HELD_BACK_SECONDS:
            self.report.held_back += 1
        has_ended = due + overdue > self._started + (self._plan.seconds or math.inf)
        if overdue > min(self._plan.timeout, _LATE_AT_THE_END_SECONDS if has_ended else math.inf):
            await asyncio.sleep(0)
            return False
        while (early := due - time.perf_counter()) > 0:  # a timer may fire a little early
            await asyncio.sleep(max(early, _TIMER_STEP))
        return True

    def _save(self, index: int, response: bytes) -> None:
        answer = index, response
        if answer not in self._unchecked:
            self._unchecked_bytes += len(response)
        self._unchecked[answer] += 1
        if self._unchecked_bytes > _MOST_UNCHECKED_BYTES:
            self.check_answers()

    async def _report_progress(self) -> None:
        """Report progress, and record how late each wake-up is: the generator's own lag."""
        plan = self._plan
        while True:
            due = time.perf_counter() + _PROGRESS_SECONDS
            await asyncio.sleep(_PROGRESS_SECONDS)
            now = time.perf_counter()
            self.report.lags.append(max(now - due, 0))
            self.report.seconds = now - self._started
            by_time = self.report.seconds / (plan.seconds or math.inf)
            by_count = self.report.calls / (plan.count or math.inf)
            self._watch(min(max(by_time, by_count), 1), self.report)
