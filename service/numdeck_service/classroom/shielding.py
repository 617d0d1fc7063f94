"""Work that must finish although the browser has hung up."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

Result = TypeVar("Result")


async def shielded(work: Awaitable[Result]) -> Result:
    """Await the work, and put off a cancellation until it is done.

    With `asyncio.shield` alone the request would end at once, so the server would neither count
    its memory nor wait for it when stopping.
    """
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        with suppress(Exception):  # nobody is left to tell
            await asyncio.shield(task)
        raise
