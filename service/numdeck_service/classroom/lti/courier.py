"""When each grade in the outbox is tried: at once for a pupil who waits, then ever less often."""

import asyncio
import logging
import random
import time
from asyncio import to_thread
from collections import defaultdict
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field

from numdeck_service.classroom.gradebook import Outcome, Score
from numdeck_service.classroom.lti.delivery import Delivery
from numdeck_service.classroom.lti.gradebook_client import GradebookCell
from numdeck_service.classroom.lti.outbox import Backlog, Outbox, WaitingGrade, backlog_of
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
class _Errand:
    """A delivery that this worker is making."""

    delivery: Delivery
    fresh: WaitingGrade | None = None
    """The grade as a page has just sent it, until its next try."""
    hurried: asyncio.Event = field(default_factory=asyncio.Event)
    has_news: asyncio.Event = field(default_factory=asyncio.Event)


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

    async def send(self, grade: WaitingGrade) -> Outcome:
        """Keep a grade, try it, and tell within seconds what has become of it."""
        name = self._outbox.name_of(grade.cell, grade.score)
        is_kept = await self._keep(name, grade)
        errand = self._errands.get(name) or self._start(name, grade, after=0)
        errand.fresh = grade
        errand.has_news.clear()
        errand.hurried.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(errand.has_news.wait(), WAIT_SECONDS)
        outcome = errand.delivery.outcome
        return Outcome.FAILED if outcome is Outcome.SENDING and not is_kept else outcome

    def has_grade_for(self, cell: GradebookCell) -> bool:
        ending = self._outbox.ending_of(cell)
        return any(name.endswith(ending) for name in self._errands)

    async def outcome_so_far(self, cell: GradebookCell, score: Score) -> Outcome | None:
        """Of a grade in the outbox. None if it is not there."""
        if not await to_thread(self._outbox.has, name := self._outbox.name_of(cell, score)):
            return None
        errand = self._errands.get(name)
        return errand.delivery.outcome if errand else Outcome.SENDING

    def backlog(self) -> Backlog:
        return backlog_of(self._listed)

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

    async def _sweep(self) -> None:
        head_start = 0.0
        while not self._is_stopping:
            try:
                self._listed = await to_thread(self._outbox.names)
            except OSError as error:
                self._warn_once(f"the outbox cannot be read: {error.strerror}")
            for name in self._listed:
                if name not in self._errands:
                    await self._take_up(name, head_start)
            head_start = WAIT_SECONDS  # for the worker that has the pupil's request
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _keep(self, name: str, grade: WaitingGrade) -> bool:
        try:
            if await to_thread(self._outbox.has, name):
                return True
            cause = f"{MOST_WAITING} are waiting already"
            if len(self._errands) < MOST_WAITING:
                await to_thread(self._outbox.put, name, grade)
                return True
        except OSError as error:
            cause = str(error.strerror)
        _log.error("a grade for %s could not be put in the outbox: %s", grade.cell.place, cause)
        return False

    async def _take_up(self, name: str, after: float) -> None:
        try:
            grade = await to_thread(self._outbox.get, name)
        except OSError as error:
            self._warn_once(f"the waiting grade {name} cannot be opened: {error.strerror}")
            return
        if grade and name not in self._errands and not self._is_stopping:
            self._start(name, grade, after)

    def _start(self, name: str, grade: WaitingGrade, after: float) -> _Errand:
        errand = self._errands[name] = _Errand(Delivery(self._outbox, self._services, name, grade))
        task = asyncio.create_task(self._keep_trying(errand, after))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return errand

    async def _keep_trying(self, errand: _Errand, pause: float) -> None:
        longer, is_last = FIRST_PAUSE, False
        try:
            while not is_last:
                with suppress(TimeoutError):
                    await asyncio.wait_for(errand.hurried.wait(), pause)
                is_last = self._is_stopping
                if not await self._try(errand):
                    return
                # Spread out, or a class that was refused together would come back together.
                pause, longer = longer * random.uniform(1, 1.5), min(2 * longer, _LONGEST_PAUSE)
        finally:
            del self._errands[errand.delivery.name]
            errand.has_news.set()

    async def _try(self, errand: _Errand) -> bool:
        delivery = errand.delivery
        async with nullcontext() if errand.fresh else self._backlog_turns[delivery.cell.client_id]:
            fresh, errand.fresh = errand.fresh, None
            errand.hurried.clear()
            is_waiting = await delivery.try_once(fresh)
        if delivery.outcome is not Outcome.SENDING and not errand.fresh:
            errand.has_news.set()
        return is_waiting

    def _warn_once(self, line: str) -> None:
        if line not in self._logged:
            self._logged.add(line)
            _log.warning(line)
