"""How much light work may wait. The clock is the test's, so the machine's speed is no matter."""

import asyncio
from types import SimpleNamespace

import pytest

from numdeck_service.api import CallError, budgets
from numdeck_service.api.budgets import LIGHT_SECONDS, CallBudget, HeavyCallError
from numdeck_service.server.admission import light, pacing
from numdeck_service.server.admission.light import LoopQueue
from numdeck_service.server.admission.pacing import RefusalPacer


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0, worked=0.0)
    clock.monotonic, clock.thread_time = lambda: clock.now, lambda: clock.worked
    for module in (light, budgets, pacing):
        monkeypatch.setattr(module, "time", clock)
    return clock


def queue_of_dear_calls(clock, work_seconds):
    """A queue that has learnt what its calls cost, and a function that makes one."""

    def work():
        clock.now += LIGHT_SECONDS
        return "OK"

    async def call(caller=""):
        return await queue.queued(work, CallBudget(work_seconds, caller=caller))

    queue = LoopQueue(work_seconds)
    for _ in range(200):
        queue.attempt(work, CallBudget(work_seconds))
    return queue, call


@pytest.mark.parametrize(("work_seconds", "answered"), [(1, 30), (5, 150), (8, 240)])
def test_a_burst_may_fill_three_fifths_of_the_budget(clock, work_seconds, answered):
    async def burst():
        _, call = queue_of_dear_calls(clock, work_seconds)
        return await asyncio.gather(*(call() for _ in range(250)), return_exceptions=True)

    outcomes = asyncio.run(burst())
    assert outcomes.count("OK") == pytest.approx(answered, abs=1)
    assert all(
        isinstance(late, CallError) and late.is_overload for late in outcomes[answered + 1 :]
    )


def test_in_a_flood_each_caller_has_a_share_of_the_queue(clock):
    async def flood():
        _, call = queue_of_dear_calls(clock, 5)
        callers = ["greedy"] * 250 + ["modest"] * 5
        return await asyncio.gather(*map(call, callers), return_exceptions=True)

    outcomes = [outcome == "OK" for outcome in asyncio.run(flood())]
    assert outcomes[-6:] == [False, True, True, False, False, False]


def test_many_callers_shares_add_up_to_at_most_twice_the_queue(clock):
    async def flood():
        _, call = queue_of_dear_calls(clock, 600)
        return await asyncio.gather(*(call(str(n)) for n in range(2600)), return_exceptions=True)

    assert asyncio.run(flood()).count("OK") == 2560


@pytest.mark.parametrize(("work_seconds", "is_refused"), [(12, True), (600, False)])
def test_a_queue_may_stay_long_for_a_fifth_of_the_budget(clock, work_seconds, is_refused):
    async def join_a_long_queue():
        queue, call = queue_of_dear_calls(clock, work_seconds)
        waiting = asyncio.gather(*(call() for _ in range(300)))
        await asyncio.sleep(0)
        assert not queue.refuses("")
        clock.now += 2.5
        refuses = queue.refuses("")
        await waiting
        return refuses

    assert asyncio.run(join_a_long_queue()) is is_refused


@pytest.mark.parametrize(("share_of_a_core", "checks"), [(1, 8), (0.25, 28)])
def test_work_turns_heavy_by_the_processor_time_that_it_has_had(clock, share_of_a_core, checks):
    def work():
        while True:
            clock.now += 0.003
            clock.worked += 0.003 * share_of_a_core
            made.append("check")
            budget.check()

    budget, made = CallBudget(5), []
    with pytest.raises(HeavyCallError):
        LoopQueue(5).attempt(work, budget)
    assert len(made) == checks
    budget.check()  # the try is over


def test_refusals_are_held_back_once_they_pass_800_a_second(clock):
    pacer = RefusalPacer()
    delays = [pacer.delay() for _ in range(2400)]
    assert delays[:799] == [0] * 799
    assert delays[-1] == pytest.approx(2)
    clock.now += 2.5
    assert pacer.delay() == 0
