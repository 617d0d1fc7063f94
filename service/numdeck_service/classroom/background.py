"""Work that goes on after its request has been answered, and that a stopping server waits for."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

_HURRY_EVERY = 1.0

_running: dict[asyncio.Task[None], Callable[[], None]] = {}


def start(work: Coroutine[Any, Any, None], hurry: Callable[[], None]) -> asyncio.Task[None]:
    """Run the work as a task. `hurry` should cut short any pause that it is taking."""
    task = asyncio.create_task(work)
    _running[task] = hurry
    task.add_done_callback(_running.pop)
    return task


async def finish(by: float) -> None:
    """Hurry all the work until it ends, or until the monotonic clock reaches `by`."""
    while _running and (left := by - time.monotonic()) > 0:
        for hurry in _running.values():
            hurry()
        await asyncio.wait(_running, timeout=min(left, _HURRY_EVERY))
