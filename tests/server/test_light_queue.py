"""How much light work may wait. The calls state their cost, so the machine's speed is no matter."""

import asyncio
import time

import pytest

from numdeck_service import costs
from numdeck_service.api import CallError
from numdeck_service.api.budgets import CallBudget
from numdeck_service.api.service import HeavyCallError
from numdeck_service.server.admission.light import LoopQueue

COST = 2 * costs.LIGHT
"""The most that a queue counts for one call."""


@pytest.mark.parametrize(("work_seconds", "answered"), [(1, 30), (5, 150), (8, 240)])
def test_a_burst_may_fill_three_fifths_of_the_budget(work_seconds, answered):
    async def burst():
        queue = LoopQueue(work_seconds)

        def call():
            return queue.run(lambda: "OK", COST, CallBudget(work_seconds))

        for _ in range(200):  # the queue learns the cost
            await call()
        return await asyncio.gather(*(call() for _ in range(250)), return_exceptions=True)

    outcomes = asyncio.run(burst())
    assert outcomes.count("OK") == pytest.approx(answered, abs=1)
    assert all(
        isinstance(late, CallError) and late.is_overload for late in outcomes[answered + 1 :]
    )


@pytest.mark.parametrize(("work_seconds", "is_refused"), [(5, True), (600, False)])
def test_a_queue_may_stay_long_for_a_fifth_of_the_budget(work_seconds, is_refused):
    async def join_a_long_queue():
        queue = LoopQueue(work_seconds)
        await queue.run(lambda: "OK", COST, CallBudget(work_seconds))
        calls = [queue.run(lambda: "OK", COST, CallBudget(work_seconds)) for _ in range(300)]
        waiting = asyncio.gather(*calls, return_exceptions=True)
        await asyncio.sleep(0)
        time.sleep(1.01)
        refuses = queue.refuses()
        await waiting
        return refuses

    assert asyncio.run(join_a_long_queue()) is is_refused


def test_tries_that_find_a_call_too_dear_do_not_make_calls_seem_cheap():
    def too_dear():
        raise HeavyCallError

    async def refuses_a_burst():
        queue = LoopQueue(5)
        for _ in range(200):  # the queue learns the cost
            await queue.run(lambda: "OK", COST, CallBudget(5))
        while not queue.try_now(lambda: "OK", 0):  # until a slice has room
            await queue.run(lambda: "OK", 0, CallBudget(5))
        for _ in range(200):
            assert queue.try_now(too_dear, 0) is None
        return queue.refuses(expected=200)

    assert asyncio.run(refuses_a_burst())
