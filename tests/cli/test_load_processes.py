import json
import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from random import Random

import psutil

from numdeck_service.cli.load import Report
from numdeck_service.cli.load.tables import by_rate
from tests.cli.faulty_server import faulty_server
from tests.cli.running import answered, run
from tests.servers import NUMDECK, clean_environment, wait_until


def test_parts_merge_into_exactly_the_figures_of_the_whole():
    rng, whole, merged = Random(1), Report(seconds=3), Report()
    for slowness in 1, 10, 100:
        part = Report(seconds=3)
        for _ in range(3000 // slowness):
            status = rng.choice(["OK", "OK", "UNAVAILABLE"])
            call = "Deal", status, slowness * rng.expovariate(1000), rng.uniform(0, 3)
            part.record(*call)
            whole.record(*call)
        merged.add(part)
    assert (merged.summary(), merged.series()) == (whole.summary(), whole.series())


def test_processes_share_each_stage_call_for_call(server):
    load = f"load --mix class --rate 500,1000 --count 31 --server {server.grpc}"
    one, three = answered(load), answered(load, "--processes", 3)
    assert [stage["answered"] for stage in three["stages"]] == [31, 31]
    assert {rpc: row["calls"] for rpc, row in three["byRpc"].items()} == {
        rpc: row["calls"] for rpc, row in one["byRpc"].items()
    }


def test_the_answers_of_every_process_are_checked():
    with faulty_server(lambda turn, answer: answer["solutions"][0].update(points=99)) as target:
        result = run(f"load --count 9 --processes 2 --server http://{target.address}")
    assert (result.exit_code, result.stderr) == (3, "Error: 9 wrong answers\n")


@contextmanager
def running_load():
    """A long run of two processes that is under way, and all that it has started."""
    seen = []
    with faulty_server(lambda turn, answer: seen.append(turn)) as target:
        flags = "--mix class --distinct 1 --rate 100,200 --duration 60 --processes 2 --json"
        process = subprocess.Popen(
            [NUMDECK, "load", "--server", f"http://{target.address}", *flags.split()],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=clean_environment(),
            start_new_session=True,
        )
        try:
            wait_until(lambda: len(seen) > 20, seconds=60)
            yield process, psutil.Process(process.pid).children()
        finally:
            process.kill()


def have_ended(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def test_ctrl_c_keeps_the_figures_and_ends_every_process(heeding_ctrl_c):
    with running_load() as (process, children):
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        output, error = process.communicate(timeout=30)
    assert (process.returncode, error) == (130, b"Error: interrupted\n")
    [stage] = json.loads(output)["stages"]
    assert by_rate(json.loads(output), with_reasons=False).rows[0][-1] == "interrupted"
    assert stage["interrupted"]
    assert stage["answered"] > 0
    wait_until(lambda: have_ended(children))


def test_no_process_outlives_a_parent_that_is_killed():
    with running_load() as (process, children):
        process.kill()
        assert len(children) >= 2
        wait_until(lambda: have_ended(children), seconds=30)
        assert process.communicate() == (b"", b"")


def test_a_process_that_dies_is_one_error():
    with running_load() as (process, children):
        next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
        _, error = process.communicate(timeout=30)
    assert (process.returncode, error) == (
        1,
        b"Error: one of the generator's processes has ended\n",
    )
    wait_until(lambda: have_ended(children))
