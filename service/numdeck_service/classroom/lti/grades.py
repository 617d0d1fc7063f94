"""The gradebooks of the registered platforms, as the pages use them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import TypeVar

from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import GradebookContext, Outcome, Score, Standing
from numdeck_service.classroom.lti import precedence
from numdeck_service.classroom.lti.courier import Courier
from numdeck_service.classroom.lti.delivery import TRIED_FOR
from numdeck_service.classroom.lti.gradebook_client import GradebookCell, GradebookClient, Result
from numdeck_service.classroom.lti.outbound import PlatformError
from numdeck_service.classroom.lti.outbox import WaitingGrade
from numdeck_service.classroom.lti.services import Services

GLANCE_SECONDS = 3.0
"""How long a pupil's page waits to learn what their cell holds."""

Read = TypeVar("Read")

_log = logging.getLogger(__name__)


class Grades:
    """Hands scores to the courier, and reads the results that a page shows."""

    def __init__(self, services: Services, courier: Courier) -> None:
        self._services, self._courier = services, courier
        self._glances: set[asyncio.Task[Result | None]] = set()

    async def record(self, context: GradebookContext, score: Score) -> Outcome:
        if not context:
            return Outcome.PREVIEW
        cell = GradebookCell(**context)
        if score.aided and not cell.takes_aided:
            return Outcome.PRACTICE
        return await self._courier.send(WaitingGrade(cell=cell, score=score))

    async def follow_up(self, context: GradebookContext, score: Score, told: Outcome) -> Outcome:
        if not context or told is Outcome.PRACTICE:
            return told
        grade = WaitingGrade(cell=GradebookCell(**context), score=score)
        if outcome := await self._courier.outcome_so_far(grade):
            return outcome
        try:
            return precedence.since(told, grade, await self._glance(grade.cell))
        except PlatformError as error:
            # During an outage, a grade is still in the outbox of whichever replica took it.
            may_wait = error.transient and datetime.now(UTC) - score.handed_in_at < TRIED_FOR
        if told.is_waiting and not may_wait:
            return Outcome.FAILED
        return Outcome.UNCONFIRMED if told is Outcome.SAVED else told

    async def standing(self, context: GradebookContext, saw_solutions: bool) -> Standing:
        if not context:
            return Standing.UNKNOWN
        cell = GradebookCell(**context)
        if saw_solutions and not cell.takes_aided:
            return Standing.PRACTICE
        if self._courier.has_grade_for(cell):
            return Standing.HANDED_IN
        try:
            held = await self._glance(cell)
        except PlatformError:
            return Standing.UNKNOWN  # no reason to keep a pupil from playing
        if not held:
            return Standing.NO_GRADE
        return Standing.HANDED_IN if precedence.shown_sheet(held) else Standing.GRADED

    async def read(self, cell: GradebookCell) -> Result | None:
        """The cell's grade, if it has one. Raises PageError if that cannot be known."""
        return await self._read(cell, lambda client: client.read())

    async def read_column(self, cell: GradebookCell, most: int) -> list[Result]:
        """The first grades in the cell's column. Raises PageError if they cannot be read."""
        return await self._read(cell, lambda client: client.read_column(most))

    async def _glance(self, cell: GradebookCell) -> Result | None:
        """The cell's grade, if it can be read in a moment. A slow read goes on, in its turn."""
        if not cell.is_readable:
            raise PlatformError("the platform does not let numdeck read results")
        client = GradebookClient(self._services, cell)

        async def read() -> Result | None:
            async with client.turn(GLANCE_SECONDS):
                return await client.read()

        self._glances.add(reading := asyncio.create_task(read()))
        reading.add_done_callback(self._forget)
        await asyncio.wait([reading], timeout=GLANCE_SECONDS)
        if not reading.done() or isinstance(reading.exception(), TimeoutError):
            raise PlatformError("the platform did not answer in time", transient=True)
        return reading.result()

    def _forget(self, glance: asyncio.Task[Result | None]) -> None:
        self._glances.remove(glance)
        if not glance.cancelled():
            glance.exception()  # or asyncio would log a late failure as a fault

    async def _read(
        self, cell: GradebookCell, read: Callable[[GradebookClient], Awaitable[Read]]
    ) -> Read:
        if not cell.is_readable:
            raise PageError(403, "lti.no_results.title", "lti.no_results.not_allowed")
        client = GradebookClient(self._services, cell)
        try:
            return await client.patiently(lambda: read(client))
        except PlatformError as error:
            logged = error.for_log(cell.user_id)
            _log.warning("results for %s could not be read: %s", cell.place, logged)
            raise PageError(502, "lti.no_results.title", "lti.no_results", detail=error) from None
