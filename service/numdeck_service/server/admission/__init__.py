"""Which work runs now, which waits and which is refused: for RPCs and pages alike."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import TypeVar

from numdeck_service import costs
from numdeck_service.api import Rpc, Service
from numdeck_service.api.budgets import CallBudget
from numdeck_service.api.codecs import Codec
from numdeck_service.api.service import HeavyCallError
from numdeck_service.server.admission.heavy import HeavyQueue, OnHangUp
from numdeck_service.server.admission.light import LoopQueue, ThreadQueue
from numdeck_service.server.admission.memory import Memory

Result = TypeVar("Result")

_MIB = 1024 * 1024
_QUICK = 0.002
"""The most that a quick call costs. A dearer one is likely to have a long response."""


class Admission:
    """Sends work to a queue by its estimated cost, and counts the bytes that calls hold.

    A request is parsed only in its turn. A short one has a light turn first, in which its cost is
    estimated. If that is heavy, it waits again, as bytes. Each refusal is a CallError.
    """

    def __init__(self, service: Service, heavy_calls: int, heavy_queue: int) -> None:
        self.service = service
        self.on_loop = LoopQueue(service.work_seconds)
        self.on_threads = ThreadQueue(service.work_seconds)
        self.heavy = HeavyQueue(heavy_calls, heavy_queue)
        self.memory = Memory(40 * _MIB)
        self.keyless_memory = Memory(24 * _MIB)
        """For the callers that need no key, so that they cannot crowd out the RPCs."""

    async def run(self, work: Callable[[], Result], cost: float, budget: CallBudget) -> Result:
        """Run work for the event loop. If the task is cancelled, the budget is abandoned."""
        with budget.turn():
            if cost <= costs.LIGHT:
                return await self.on_loop.run(work, cost, budget)
            return await self.heavy.run(work, 0, budget)

    async def answer(
        self,
        rpc: Rpc,
        codec: Codec,
        sent: bytes,
        budget: CallBudget,
        until_hang_up: Callable[[], AbstractAsyncContextManager[object]],
    ) -> bytes:
        """Answer an RPC for the event loop. Only a heavy call is worth watching for a hang-up."""
        work = partial(self.service.answer, rpc, codec, sent, budget)
        if not rpc.is_heavy and (cost := costs.reading(len(sent))) <= costs.LIGHT:
            try:
                return await self.on_loop.run(partial(work, costs.LIGHT), cost, budget)
            except HeavyCallError:
                pass
        async with until_hang_up():
            return await self.heavy.run(work, len(sent), budget)

    def answer_at_once(
        self, rpc: Rpc, codec: Codec, sent: bytes, budget: CallBudget
    ) -> bytes | None:
        """`answer`, for a quick call that has no turn to wait for. Any other gives None."""
        work = partial(self.service.answer, rpc, codec, sent, budget, _QUICK)
        return self.on_loop.try_now(work, costs.reading(len(sent)))

    def answer_on_thread(
        self, rpc: Rpc, codec: Codec, sent: bytes, budget: CallBudget, on_hang_up: OnHangUp
    ) -> bytes:
        """`answer`, for a thread that may block."""
        work = partial(self.service.answer, rpc, codec, sent, budget)
        if not rpc.is_heavy and (cost := costs.reading(len(sent))) <= costs.LIGHT:
            try:
                return self.on_threads.run(partial(work, costs.LIGHT), cost, budget)
            except HeavyCallError:
                pass
        return self.heavy.run_on_thread(work, len(sent), budget, on_hang_up)
