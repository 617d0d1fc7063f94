"""When each grade in the outbox is tried: at once for a pupil who waits, then ever less often."""

import asyncio
import logging
import random
import time
from asyncio import to_thread
from collections import defaultdict
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field

from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.lti.delivery import Delivery
from numdeck_service.classroom.lti.gradebook_client import GradebookCell
from numdeck_service.classroom.lti.outbox import (
    Backlog,
    Outbox,
    SealedError,
    WaitingGrade,
    backlog_of,
    cell_in,
)
from numdeck_service.classroom.lti.services import MOST_IN_FLIGHT, Services

WAIT_SECONDS = 8.0
"""How long a pupil waits to hear of a grade. Its delivery goes on after that."""
FIRST_PAUSE = 1.1
"""Seconds before the second try, at least. Moodle takes one score a second for a pupil."""
MOST_WAITING = 10_000

_LONGEST_PAUSE = 200.0
_SWEEP_SECONDS = 2.0

_log = logging.getLogger(__name__)


@dataclass
class _Status:
    """How one grade is getting on."""

    outcome: Outcome = Outcome.SENDING
    fresh: WaitingGrade | None = None
    """The grade as a page has just sent it, until its next try."""
    has_news: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class _Errand:
    """This worker's tries for one cell, and its grades by name."""

    client_id: str
    delivery: Delivery
    grades: dict[str, _Status] = field(default_factory=dict)
    hurried: asyncio.Event = field(default_factory=asyncio.Event)


class Courier:
    """Sends the grades in the outbox, whichever worker put them there."""

    def __init__(self, outbox: Outbox, services: Services) -> None:
        self._outbox, self._services = outbox, services
        self._errands: dict[str, _Errand] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._listed: list[str] = []
        self._logged: set[str] = set()
        self._is_stopping = False
        # So that a platform's backlog never stands long before a pupil who is waiting.
        self._backlog_turns = defaultdict[str, asyncio.Semaphore](
            lambda: asyncio.Semaphore(MOST_IN_FLIGHT)
        )

    def start(self) -> None:
        """Begin to take up what is in the outbox."""
        self._sweeping = asyncio.create_task(self._sweep())

    async def finish(self, by: float) -> None:
        """Try each grade once more, until the monotonic clock reaches `by`."""
        self._is_stopping = True
        for errand in self._errands.values():
            errand.hurried.set()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=max(0, by - time.monotonic()))
        with suppress(OSError):
            if left := len(await to_thread(self._outbox.names)):
                _log.warning("grades left in %s for the next start: %d", self._outbox.folder, left)

    async def send(self, grade: WaitingGrade) -> Outcome:
        """Keep a grade, try it, and tell within seconds what has become of it."""
        name = self._outbox.name_of(grade)
        is_kept = await self._keep(name, grade)
        errand = self._errand_for(name, grade, after=0)
        status = errand.grades[name]
        status.fresh = grade
        status.has_news.clear()
        errand.hurried.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(status.has_news.wait(), WAIT_SECONDS)
        return Outcome.FAILED if status.outcome.is_waiting and not is_kept else status.outcome

    async def outcome_so_far(self, grade: WaitingGrade) -> Outcome | None:
        """Of a grade in the outbox. None if it is not there."""
        if not await to_thread(self._outbox.has, name := self._outbox.name_of(grade)):
            return None
        return (self._status(name) or _Status()).outcome

    def has_grade_for(self, cell: GradebookCell) -> bool:
        return self._outbox.hash_of(cell) in self._errands

    def backlog(self) -> Backlog:
        return backlog_of(self._listed)

    async def _keep(self, name: str, grade: WaitingGrade) -> bool:
        try:
            await to_thread(self._outbox.folder.mkdir, 0o700, parents=True, exist_ok=True)
            self._listed = await to_thread(self._outbox.names)
            # Another worker may have only just been handed an earlier sheet.
            for other in self._listed:
                if other < name and cell_in(other) == cell_in(name):
                    await self._take_up(other, after=0)
            with suppress(SealedError):
                if await to_thread(self._outbox.get, name):
                    return True
            cause = f"{MOST_WAITING} are waiting already"
            if len(self._listed) < MOST_WAITING:
                await to_thread(self._outbox.put, name, grade)
                return True
        except OSError as error:
            cause = str(error.strerror)
        _log.error("a grade for %s could not be put in the outbox: %s", grade.cell.place, cause)
        return False

    async def _sweep(self) -> None:
        head_start = 0.0
        while not self._is_stopping:
            try:
                self._listed = await to_thread(self._outbox.names)
            except OSError as error:
                self._warn_once(f"the outbox cannot be read: {error.strerror}")
            for name in self._listed:
                if not self._status(name):
                    await self._take_up(name, head_start)
            head_start = WAIT_SECONDS  # for the worker that has the pupil's request
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _take_up(self, name: str, after: float) -> None:
        try:
            if (grade := await to_thread(self._outbox.get, name)) and not self._is_stopping:
                self._errand_for(name, grade, after)
        except OSError as error:
            self._warn_once(f"the waiting grade {name} cannot be opened: {error.strerror}")

    def _status(self, name: str) -> _Status | None:
        errand = self._errands.get(cell_in(name))
        return errand.grades.get(name) if errand else None

    def _errand_for(self, name: str, grade: WaitingGrade, after: float) -> _Errand:
        """Add a grade to its cell's errand. A new one begins after so many seconds."""
        if (cell := cell_in(name)) not in self._errands:
            delivery = Delivery(self._outbox, self._services)
            self._errands[cell] = _Errand(grade.cell.client_id, delivery)
            self._tasks.add(task := asyncio.create_task(self._keep_trying(cell, after)))
            task.add_done_callback(self._tasks.discard)
        self._errands[cell].grades.setdefault(name, _Status())
        return self._errands[cell]

    async def _keep_trying(self, cell: str, pause: float) -> None:
        errand, longer, is_last = self._errands[cell], FIRST_PAUSE, False
        try:
            while errand.grades and not is_last:
                with suppress(TimeoutError):
                    await asyncio.wait_for(errand.hurried.wait(), pause)
                is_last = self._is_stopping
                is_awaited = any(status.fresh for status in errand.grades.values())
                async with nullcontext() if is_awaited else self._backlog_turns[errand.client_id]:
                    await self._try(errand)
                    if errand.grades and not (is_awaited or self._is_stopping):
                        await asyncio.sleep(FIRST_PAUSE)  # or a backlog would flood the platform
                # Spread out, or a class that was refused together would come back together.
                pause, longer = longer * random.uniform(1, 1.5), min(2 * longer, _LONGEST_PAUSE)
        finally:
            del self._errands[cell]

    async def _try(self, errand: _Errand) -> None:
        errand.hurried.clear()
        given = {}
        for name, status in errand.grades.items():
            given[name], status.fresh = status.fresh, None
        async for name, outcome in errand.delivery.try_in_order(given):
            status = errand.grades[name]
            status.outcome = outcome or Outcome.SENDING
            if not (outcome and outcome.is_waiting):
                errand.grades.pop(name).has_news.set()
            elif outcome is not Outcome.SENDING and not status.fresh:
                status.has_news.set()

    def _warn_once(self, line: str) -> None:
        if line not in self._logged:
            self._logged.add(line)
            _log.warning(line)
