"""Making the calls on time, and timing them, in one process."""

import asyncio
import math
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from google.protobuf.message import Message

from numdeck_service.api import rpc_for
from numdeck_service.cli.load.report import NOT_SENT, Report
from numdeck_service.cli.load.transports import OK, TRANSPORTS, Outcome, Target, Transport

Answers = Counter[tuple[int, bytes]]
"""How often each response came to each request, which is given by its index."""

_TIMER_STEP = 0.001
_LAG_SAMPLE_SECONDS = 0.02
_PART_SECONDS = 0.1
_LATE_AT_THE_END_SECONDS = 1
_HELD_BACK_SECONDS = 0.01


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


@dataclass(frozen=True)
class Part:
    """The calls that have ended since a driver's last part."""

    report: Report = field(default_factory=Report)
    answers: Answers = field(default_factory=Counter)


class Driver:
    """An event loop and its connections to a server, which last from one run to the next.

    As `index` of several `drivers`, it takes its share of the calls and of the concurrency.
    """

    _plan: Plan
    _started: float
    _part: Part

    def __init__(
        self,
        target: Target,
        requests: Sequence[Message],
        concurrency: int,
        timeout: float,
        index: int = 0,
        drivers: int = 1,
    ) -> None:
        async def connect() -> Transport:  # gRPC's channels belong to the running loop
            return TRANSPORTS[target.transport](target, self._share_of(concurrency), timeout)

        self._index, self._drivers = index, drivers
        self._is_stopping = False
        self._runner = asyncio.Runner(loop_factory=_new_loop)
        self.transport = self._runner.run(connect())
        self._calls = [(rpc_for(r).name, self.transport.encode(r)) for r in requests]

    def call(self, request: Message) -> Outcome:
        """Make one call that is not counted."""
        self._notice_closed_connections()
        return self._runner.run(self.transport.send(self.transport.encode(request)))

    def run(self, plan: Plan, start: float | None = None) -> Iterator[Part]:
        """Send the requests in a cycle, from `start` on the clock of `time.perf_counter`."""
        self._notice_closed_connections()
        self._plan, self._part = plan, Part()
        self._started = start or time.perf_counter()
        time.sleep(max(self._started - time.perf_counter(), 0))
        cpu_before = time.process_time()
        calling = self._runner.get_loop().create_task(self._make_calls())
        while not calling.done():
            self._runner.run(asyncio.wait([calling], timeout=_PART_SECONDS))
            part, self._part = self._part, Part()
            part.report.seconds = time.perf_counter() - self._started
            part.report.cpu_seconds = time.process_time() - cpu_before
            yield part
            if self._is_stopping:
                calling.cancel()
        if not calling.cancelled():
            calling.result()

    def stop(self) -> None:
        """End the run soon, without waiting for the calls in flight."""
        self._is_stopping = True

    def close(self) -> None:
        with self._runner:
            self._runner.run(self.transport.close())

    def _share_of(self, concurrency: int) -> int:
        return len(range(self._index, concurrency, self._drivers))

    def _notice_closed_connections(self) -> None:
        """The loop stands still between runs, and the server may close idle connections."""
        self._runner.run(asyncio.sleep(_TIMER_STEP))

    async def _make_calls(self) -> None:
        positions = count(self._index, self._drivers)
        sampling = asyncio.create_task(self._sample_lag())
        try:
            async with asyncio.TaskGroup() as callers:
                for _ in range(self._share_of(self._plan.concurrency)):
                    callers.create_task(self._call_repeatedly(positions))
        finally:
            sampling.cancel()

    async def _call_repeatedly(self, positions: Iterator[int]) -> None:
        plan, now, send = self._plan, time.perf_counter, self.transport.send
        most_calls = math.inf if plan.count is None else plan.count
        for position in positions:
            offset = position / plan.rate if plan.rate else now() - self._started
            if position >= most_calls or offset >= (plan.seconds or math.inf):
                return
            index, due = position % len(self._calls), self._started + offset
            rpc, encoded = self._calls[index]
            is_in_time = not plan.rate or await self._wait_for(due)
            sent = now()
            status, response = await send(encoded) if is_in_time else (NOT_SENT, b"")
            ended, part = now(), self._part
            part.report.record(rpc, status, ended - due, ended - self._started)
            part.report.seconds_in_flight += ended - sent
            if status == OK:
                part.answers[index, response] += 1

    async def _wait_for(self, due: float) -> bool:
        """Wait until a call is due. False if it is so overdue that its caller would have left."""
        overdue = time.perf_counter() - due
        if overdue > _HELD_BACK_SECONDS:
            self._part.report.held_back += 1
        has_ended = due + overdue > self._started + (self._plan.seconds or math.inf)
        if overdue > min(self._plan.timeout, _LATE_AT_THE_END_SECONDS if has_ended else math.inf):
            await asyncio.sleep(0)
            return False
        while (early := due - time.perf_counter()) > 0:  # a timer may fire a little early
            await asyncio.sleep(max(early, _TIMER_STEP))
        return True

    async def _sample_lag(self) -> None:
        """Record how late each wake-up is: the generator's own lag."""
        while True:
            due = time.perf_counter() + _LAG_SAMPLE_SECONDS
            await asyncio.sleep(_LAG_SAMPLE_SECONDS)
            self._part.report.lags.append(max(time.perf_counter() - due, 0))


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()
