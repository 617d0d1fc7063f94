"""The gradebooks of the registered platforms, as the pages use them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from numdeck_service.classroom import background
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import GradebookContext, Outcome, Score
from numdeck_service.classroom.lti.delivery import Delivery
from numdeck_service.classroom.lti.gradebook_client import GradebookCell, GradebookClient, Result
from numdeck_service.classroom.lti.keys import ToolKeys
from numdeck_service.classroom.lti.outbound import PlatformError
from numdeck_service.classroom.lti.platforms import Registrations

WAIT_SECONDS = 8.0
"""How long a pupil waits to hear of a grade. Its delivery goes on after that."""

_MOST_DELIVERIES = 1000
_GLANCE_SECONDS = 5.0
_READING_SECONDS = 45.0
_PAUSES = (0.5, 1.0)
"""Seconds before each further try at reading."""

Read = TypeVar("Read")

_log = logging.getLogger(__name__)


class Grades:
    """Delivers scores, and reads the results that a page shows."""

    def __init__(self, keys: ToolKeys, registrations: Registrations) -> None:
        self._clients = {
            (platform.issuer, platform.client_id): GradebookClient(keys, platform)
            for platform in registrations.platforms
        }
        self._under_way: dict[object, tuple[Delivery, asyncio.Task[None]]] = {}

    async def record(self, context: GradebookContext, score: Score) -> Outcome:
        if not context:
            return Outcome.PREVIEW
        cell = GradebookCell(**context)
        try:
            delivery, task = self._under_way.get((cell, score)) or self._deliver(cell, score)
        except PlatformError as error:
            _log.warning("a grade for client %s was not sent: %s", cell.client_id, error)
            return Outcome.FAILED if error.transient else Outcome.REFUSED
        delivery.hurry()
        await asyncio.wait([task], timeout=WAIT_SECONDS)
        return delivery.outcome

    async def has_grade(self, context: GradebookContext) -> bool | None:
        if not context or not (cell := GradebookCell(**context)).is_readable:
            return None
        try:
            client = self._client(cell)
            async with client.turn(_GLANCE_SECONDS):
                return await client.read(cell) is not None
        except (PlatformError, TimeoutError):
            return None  # no reason to keep a pupil from playing

    async def read(self, cell: GradebookCell) -> Result | None:
        """The cell's grade, if it has one. Raises PageError if that cannot be known."""
        return await self._read(cell, lambda client: client.read(cell))

    async def read_column(self, cell: GradebookCell, most: int) -> list[Result]:
        """The first grades in the cell's column. Raises PageError if they cannot be read."""
        return await self._read(cell, lambda client: client.read_column(cell, most))

    async def _read(
        self, cell: GradebookCell, read: Callable[[GradebookClient], Awaitable[Read]]
    ) -> Read:
        if not cell.is_readable:
            raise PageError(403, "lti.no_results.title", "lti.no_results.not_allowed")
        try:
            async with asyncio.timeout(_READING_SECONDS):
                return await _with_retries(self._client(cell), read)
        except PlatformError as error:
            cause = error
        except TimeoutError:
            cause = PlatformError("the platform did not answer in time")
        logged = cause.for_log(cell.user_id)
        _log.warning("results for client %s could not be read: %s", cell.client_id, logged)
        raise PageError(502, "lti.no_results.title", "lti.no_results", detail=cause)

    def _client(self, cell: GradebookCell) -> GradebookClient:
        if client := self._clients.get((cell.issuer, cell.client_id)):
            return client
        raise PlatformError("the platform is no longer registered")

    def _deliver(self, cell: GradebookCell, score: Score) -> tuple[Delivery, asyncio.Task[None]]:
        if len(self._under_way) >= _MOST_DELIVERIES:
            raise PlatformError(f"{_MOST_DELIVERIES} grades are waiting already", transient=True)
        delivery = Delivery(self._client(cell), cell, score)
        task = background.start(delivery.run(), delivery.hurry)
        task.add_done_callback(lambda _: self._under_way.pop((cell, score)))
        self._under_way[cell, score] = delivery, task
        return delivery, task


async def _with_retries(
    client: GradebookClient, read: Callable[[GradebookClient], Awaitable[Read]]
) -> Read:
    for pause in _PAUSES:
        try:
            async with client.turn():
                return await read(client)
        except PlatformError as error:
            if not error.transient:
                raise
        await asyncio.sleep(pause)
    async with client.turn():
        return await read(client)
