"""The real kernel's cache, damaged and on a full disk. Each test compiles the kernel."""

import shutil
import subprocess
import sys

import pytest

from numdeck import Client
from tests.programs import output
from tests.servers import NUMDECK, clean_environment, start_server

HAND = [75, 10, 7, 6, 4, 2]
COMMAND = [NUMDECK, "solve", *map(str, HAND), "--target", "274"]
LIBRARY = f"""
from numdeck_service.numbers_game import solver, steps
print(solver.solve({HAND}, [274], steps.StepRules())[0].expression)
"""


def environment(folder):
    return clean_environment(NUMBA_CACHE_DIR=str(folder))


def use_the_command(folder):
    assert "274 = " in subprocess.check_output(COMMAND, env=environment(folder), text=True)


def use_the_library(folder):
    command = [sys.executable, "-c", LIBRARY]
    assert subprocess.check_output(command, env=environment(folder)) == b"10 * 7 * 4 - 6\n"


def use_a_server(folder):
    with (
        start_server("--workers", 2, env={"NUMBA_CACHE_DIR": str(folder)}) as server,
        Client(server.grpc) as client,
    ):
        assert client.solve_target(numbers=HAND, targets=[274]).solutions[0].exact


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.*")}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A cache that two processes filled at once."""
    folder = tmp_path_factory.mktemp("cache")
    commands = [subprocess.Popen(COMMAND, env=environment(folder)) for _ in range(2)]
    assert [command.wait() for command in commands] == [0, 0]
    return folder


@pytest.mark.parametrize("use", [use_a_server, use_the_command, use_the_library])
def test_zeroed_machine_code_is_compiled_again_once(sound, tmp_path, use):
    folder = shutil.copytree(sound, tmp_path / "cache")
    [file] = folder.rglob("*solve_slice*.nbc")
    code = bytearray(file.read_bytes())
    start = code.index(b"\x7fELF") + 1024
    code[start : start + 65536] = bytes(65536)
    file.write_bytes(code)
    use(folder)
    mended = contents(folder)
    assert mended[file] != code
    use(folder)
    assert contents(folder) == mended


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.call(["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", tmp_path]):
        pytest.skip("cannot mount a tmpfs")
    yield tmp_path
    output("umount", tmp_path)


def test_a_full_disk_is_named_once_and_the_server_serves(small_disk):
    with (
        start_server(env={"NUMBA_CACHE_DIR": str(small_disk)}) as server,
        Client(server.grpc) as client,
    ):
        assert client.solve_target(numbers=HAND, targets=[274]).solutions[0].exact
        [warning] = [entry["message"] for entry in server.entries() if entry["level"] == "warning"]
    assert str(small_disk) in warning
    assert "No space left on device" in warning
