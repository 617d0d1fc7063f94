"""Named keys, the file that holds them, and each caller's share of the heavy work."""

import asyncio
import logging
import threading
from functools import partial

import grpc
import httpx
import psutil
import pytest

from numdeck import Client, v1
from numdeck.v1.service_pb2_grpc import ScoringServiceStub
from numdeck_service.api import CallError
from numdeck_service.api.budgets import CallBudget
from numdeck_service.server.access import ApiKeys
from numdeck_service.server.admission.heavy import HeavyQueue
from numdeck_service.server.admission.memory import Memory
from tests.server.test_overload import ENDLESS_CALLS
from tests.servers import metric, start_server, wait_until

KEYS = "greedy secret-1\nmodest secret-2\n"
GRADED_DEAL = {"variant": "countdown", "difficulty": {"level": "LEVEL_HARD"}}


def bearing(key):
    return {b"authorization": f"Bearer {key}".encode()}


def status(server, key):
    return httpx.get(server.http + "/v1/variants", headers=bearing(key), verify=False).status_code


@pytest.fixture
def file(tmp_path):
    (tmp_path / "keys").write_text(KEYS)
    return tmp_path / "keys"


def test_a_greedy_caller_leaves_another_its_share_and_is_named(file):
    with (
        start_server("--api-keys-file", file, "--work-seconds", 600) as server,
        grpc.insecure_channel(server.grpc) as channel,
        Client(server.grpc, api_key="secret-2", retries=0) as modest,
    ):

        def count(name, **labels):
            return metric(server, name, bearing("secret-2"), **labels)

        batch, endless = ScoringServiceStub(channel).Batch, v1.BatchRequest(calls=ENDLESS_CALLS)
        calls = [batch.future(endless, metadata=[*bearing("secret-1").items()]) for _ in range(40)]
        wait_until(lambda: count("numdeck_shed_calls_total", caller="greedy") == 6, 30)
        for _ in range(3):
            assert modest.deal(**GRADED_DEAL).numbers_deal.numbers
            url = server.http + "/v1/deal"
            assert httpx.post(url, json=GRADED_DEAL, headers=bearing("secret-2")).is_success
        assert count("numdeck_calls_total", caller="modest", status="OK") == 6
        assert count("numdeck_shed_calls_total", caller="modest") == 0
        assert count("numdeck_heavy_seconds_total", caller="modest") > 0
        server.wait_for_entry(caller="greedy", reason="ERROR_REASON_OVERLOADED")
        server.wait_for_entry(caller="modest", transport="http")
        assert "secret" not in httpx.get(server.http + "/metrics", headers=bearing("secret-1")).text
        for call in calls:
            call.cancel()
        assert "secret" not in server.log


def test_keys_are_added_and_revoked_in_every_worker_without_a_restart(file):
    def all_answer(key, expected):
        return all(status(server, key) == expected for _ in range(10))

    with start_server("--api-keys-file", file, "--workers", 2) as server:
        assert all_answer("secret-3", 401)
        file.write_text("modest secret-2\nnew secret-3\n")
        wait_until(lambda: server.log.count("read the keys again") == 3)
        assert all_answer("secret-3", 200)
        assert all_answer("secret-1", 401)

        file.write_text("two names secret-4")
        wait_until(lambda: server.log.count("the keys are unchanged") == 3)
        for child in psutil.Process(server.process.pid).children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()
        wait_until(lambda: answers(server), 60)
        assert all_answer("secret-3", 200)
        assert all_answer("secret-1", 401)
        assert "secret" not in server.log


def answers(server):
    try:
        return httpx.get(server.http + "/healthz", verify=False).is_success
    except httpx.TransportError:
        return False


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_type_it(file, encoding):
    lines = [
        "# Our apps",
        "  Süd.7b\tk1  # until May",
        "",
        "k#2",
        "app k3 #old",
        "app\xa0k4",
        "#old k5",
    ]
    file.write_bytes("\r\n".join(lines).encode(encoding))
    keys = ApiKeys("k0", file)
    names = [keys.caller(bearing(key)) for key in ("k0", "k1", "k#2", "k3", "k4")]
    assert names == ["key-1", "Süd.7b", "key-3", "app", "app"]
    for no_key in ("k5", "app", "#", "May"):
        with pytest.raises(CallError):
            keys.caller(bearing(no_key))


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (None, "cannot be read: No such file"),
        (b"", "holds no key"),
        (b"a secret-5\nour app secret-6", "line 2"),
        (b"app,secret-5", "line 1"),
        (b"app: secret-5", "line 1"),
        (b"app #secret-5", "line 1"),
        (b"greedy \nmodest secret-2", "a name in the place of a key"),
        (b"secret-1 greedy", "a name in the place of a key"),
        ("app “secret-5”".encode(), "line 1"),
        (b"a secret-5\n\xff", "line 2"),
        (b"".join(b"secret-%d\n" % n for n in range(1001)), "over 1,000 keys"),
        (b"secret-5" * 200_000, "at most 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_keeps_the_old_keys_and_is_logged_once(file, caplog, content, why):
    keys = ApiKeys(None, file)
    file.unlink() if content is None else file.write_bytes(content)
    for _ in range(4):
        keys.refresh()
    assert keys.caller(bearing("secret-1")) == "greedy"
    [record] = caplog.records
    assert (record.levelno, why in record.getMessage()) == (logging.WARNING, True)
    assert "secret" not in record.getMessage()


def test_a_key_that_was_taken_for_a_name_must_be_replaced(file):
    file.write_text("secret-1 app")
    keys = ApiKeys(None, file)
    for written in ["app secret-1"] * 2:
        file.write_text(written)
        keys.refresh()
    with pytest.raises(CallError):
        keys.caller(bearing("secret-1"))
    for written in ["app secret-3"] * 2:
        file.write_text(written)
        keys.refresh()
    assert keys.caller(bearing("secret-3")) == "app"


def test_a_key_may_look_like_a_name_that_the_server_gives():
    assert ApiKeys("key-2,key-1", None).caller(bearing("key-2")) == "key-1"


def test_a_half_written_file_is_never_taken_up(file):
    keys = ApiKeys(None, file)
    for written in ("new", "new sec", "new secret-3", "new secret-3"):
        assert keys.caller(bearing("secret-1")) == "greedy"
        file.write_text(written)
        keys.refresh()
    assert keys.caller(bearing("secret-3")) == "new"


def test_heavy_jobs_take_turns_by_caller():
    """Each letter is a job of that caller. There is one thread, and room for five to wait."""
    begun, may_end = [], threading.Semaphore(0)

    def work(caller):
        begun.append(caller)
        may_end.acquire()

    async def submit(callers):
        queue = HeavyQueue(1, 5)
        jobs = [
            asyncio.create_task(queue.run(partial(work, caller), 0, CallBudget(60, caller=caller)))
            for caller in callers
        ]
        await asyncio.sleep(0)
        wait_until(lambda: len(begun) == 2)
        may_end.release()
        wait_until(lambda: len(begun) == 3)
        may_end.release(5)
        return await asyncio.gather(*jobs, return_exceptions=True)

    outcomes = asyncio.run(submit("aaaaaaabbc"))
    assert [outcome is None for outcome in outcomes] == [True] * 3 + [False] * 4 + [True] * 3
    assert begun[:3] == ["a", "b", "c"]


def test_a_long_request_is_not_passed_over_for_another_callers():
    begun, may_end = [], threading.Semaphore(0)

    def work(caller):
        begun.append(caller)
        may_end.acquire()

    async def submit():
        queue = HeavyQueue(2, 32)
        sizes = [("a", 4 << 20)] * 2 + [("b", 600_000)] * 3 + [("a", 4 << 20)]
        jobs = asyncio.gather(
            *(
                queue.run(partial(work, name), size, CallBudget(60, caller=name))
                for name, size in sizes
            )
        )
        await asyncio.sleep(0)
        may_end.release(len(sizes))
        await jobs

    asyncio.run(submit())
    assert begun[:2] == ["a", "b"]


def test_a_caller_leaves_some_memory_to_the_others():
    memory = Memory(100)
    memory.take(80, "greedy")
    with pytest.raises(CallError):
        memory.take(1, "greedy")
    memory.take(20, "modest")
    memory.take(-80, "greedy")
    memory.take(80, "greedy")
