"""Calls to a platform's LTI services: each with an access token, and only a few at a time."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import cache, partial
from typing import TypeVar

from numdeck_service.classroom.lti.access_tokens import AccessToken
from numdeck_service.classroom.lti.keys import ToolKeys
from numdeck_service.classroom.lti.outbound import PlatformError, PlatformReply, call
from numdeck_service.classroom.lti.platforms import Platform, Registrations

MOST_IN_FLIGHT = 4
"""Calls from one worker to one platform. Canvas refuses a client's twelfth."""

_MOST_PAGES = 100
_LARGEST_PAGE = 8 << 20
"""A platform may send a whole column as one page, with every comment."""
_READING_SECONDS = 45.0
_PAUSES = (0.5, 1.0)
"""Seconds before each further try at reading."""

Read = TypeVar("Read")


class ServiceClient:
    """One platform's services. Make each call within a `turn`, or through `patiently`."""

    def __init__(self, keys: ToolKeys, platform: Platform) -> None:
        self._origins = platform.own_origins
        self._turns = asyncio.Semaphore(MOST_IN_FLIGHT)
        self._token_for = cache(partial(AccessToken, keys, platform))

    @asynccontextmanager
    async def turn(self, patience: float | None = None) -> AsyncIterator[None]:
        """Wait, in order of arrival, until one more call may be in flight.

        `patience` limits only that wait: a call that is cut off still loads the platform.
        """
        async with asyncio.timeout(patience) as waiting, self._turns:
            waiting.reschedule(None)
            try:
                yield
            except PlatformError as error:
                # Other workers share the throttle, and holding the turn makes room for them.
                if error.is_throttled:
                    await asyncio.sleep(error.retry_after + random.uniform(0.2, 1))
                raise

    async def patiently(self, read: Callable[[], Awaitable[Read]]) -> Read:
        """Read in a turn, and again after a passing failure. Raises PlatformError."""
        try:
            async with asyncio.timeout(_READING_SECONDS):
                for pause in _PAUSES:
                    try:
                        async with self.turn():
                            return await read()
                    except PlatformError as error:
                        if not error.transient:
                            raise
                    await asyncio.sleep(pause)
                async with self.turn():
                    return await read()
        except TimeoutError:
            raise PlatformError("the platform did not answer in time", transient=True) from None

    async def call(
        self, scope: str, method: str, url: str, headers: dict[str, str], content: str | None = None
    ) -> PlatformReply:
        token = self._token_for(scope)
        headers = headers | await token.header()
        try:
            return await call(method, url, self._origins, headers, content, _LARGEST_PAGE)
        except PlatformError as error:
            if error.status == 401:
                token.forget()
            raise

    async def pages(self, scope: str, url: str, media_type: str) -> AsyncIterator[PlatformReply]:
        """Each page of a list."""
        for _ in range(_MOST_PAGES):
            yield (reply := await self.call(scope, "GET", url, {"Accept": media_type}))
            if not reply.next_page:
                return
            url = reply.next_page
        raise PlatformError(f"the list runs to more than {_MOST_PAGES} pages")


class Services:
    """A client for each registered platform."""

    def __init__(self, keys: ToolKeys, registrations: Registrations) -> None:
        self._clients = {
            (platform.issuer, platform.client_id): ServiceClient(keys, platform)
            for platform in registrations.platforms
        }

    def of(self, issuer: str, client_id: str) -> ServiceClient:
        if client := self._clients.get((issuer, client_id)):
            return client
        raise PlatformError("the platform is no longer registered")
