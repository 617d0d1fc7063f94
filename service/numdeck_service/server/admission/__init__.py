"""Which work runs now, which waits and which is refused: for RPCs and pages alike."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TypeVar

from numdeck_service.api import Service
from numdeck_service.api.budgets import CallBudget, HeavyCallError
from numdeck_service.server.admission.heavy import HeavyQueue, OnHangUp
from numdeck_service.server.admission.light import LoopQueue, ThreadQueue
from numdeck_service.server.admission.memory import Memory
from numdeck_service.server.admission.pacing import RefusalPacer

Result = TypeVar("Result")

_MIB = 1024 * 1024


class Admission:
    """Gives work its turn, and counts the bytes that calls hold. Each refusal is a CallError.

    Work that is not known to be heavy is tried where it arrives. If it runs long, it is stopped at
    a check of its budget and begun again on a thread, so it must be repeatable.
    """

    def __init__(self, service: Service, heavy_calls: int, heavy_queue: int) -> None:
        self.service = service
        self.on_loop = LoopQueue(service.work_seconds)
        self.on_threads = ThreadQueue(service.work_seconds)
        self.heavy = HeavyQueue(heavy_calls, heavy_queue)
        self.refusals = RefusalPacer()
        self.memory = Memory(40 * _MIB)
        self.keyless_memory = Memory(24 * _MIB)
        """For the callers that need no key, so that they cannot crowd out the RPCs."""

    async def run(
        self,
        work: Callable[[], Result],
        budget: CallBudget,
        is_heavy: bool = False,
        size: int = 0,
        until_hang_up: Callable[[], AbstractAsyncContextManager[object]] = nullcontext,
    ) -> Result:
        """Run work that parses `size` bytes. Only heavy work is worth watching for a hang-up."""
        if not is_heavy:
            try:
                if self.on_loop.is_free():
                    return self.on_loop.attempt(work, budget)
                return await self.on_loop.queued(work, budget)
            except HeavyCallError:
                budget.begin_wait()
        async with until_hang_up():
            return await self.heavy.run(work, size, budget)

    def run_on_thread(
        self,
        work: Callable[[], Result],
        budget: CallBudget,
        is_heavy: bool,
        size: int,
        on_hang_up: OnHangUp,
    ) -> Result:
        """`run`, for a thread that may block."""
        if not is_heavy:
            try:
                return self.on_threads.run(work, budget)
            except HeavyCallError:
                budget.begin_wait()
        return self.heavy.run_on_thread(work, size, budget, on_hang_up)
