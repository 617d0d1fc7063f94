import asyncio
import logging

from numdeck_service.server.worker import sweep


def test_a_failing_chore_is_logged_once_and_stops_nothing(caplog):
    async def three_sweeps():
        def failing():
            done.put_nowait("failing")
            raise OSError

        done = asyncio.Queue()
        sweeping = asyncio.create_task(sweep(0.01, failing, lambda: done.put_nowait("other")))
        async with asyncio.timeout(30):
            chores = [await done.get() for _ in range(6)]
        sweeping.cancel()
        return chores

    assert asyncio.run(three_sweeps()) == ["failing", "other"] * 3
    assert [record.levelno for record in caplog.records] == [logging.ERROR]
