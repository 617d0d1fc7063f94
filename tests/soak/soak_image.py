"""The image, built and run by buildah with no engine and no registry. Needs root on Debian."""

import json
import os
import platform
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import psutil
import pytest

from numdeck import Client
from tests.programs import ROOT, output, program
from tests.servers import free_port, start_server

BASE = ROOT / "build/bookworm"
HAND = [75, 10, 7, 6, 4, 2]

# Buildah cannot make the root itself read-only. Outside these, only root could write anyway.
READ_ONLY = ("/etc", "/opt", "/run/lock", "/tmp", "/usr", "/var")
LOAD_THE_SOLVER = """
import json, llvmlite.binding
from numdeck_service.numbers_game.solver import kernel, warm_up
warm_up()
stats = [kernel.solve_slice.stats, kernel.count_slice.stats]
print(json.dumps({
    "cpu": llvmlite.binding.get_host_cpu_name(),
    "loaded": sum(len(each.cache_hits) for each in stats),
    "compiled": sum(len(each.cache_misses) for each in stats),
}))
"""


@dataclass
class Container:
    buildah: list
    name: str
    root: str
    config: dict

    def run(self, *options):
        """The start of a command line that runs in it, with no writable folder."""
        mounts = [f"--volume={self.root}{path}:{path}:ro" for path in READ_ONLY]
        run = [*self.buildah, "run", "--isolation=chroot", "--no-hosts"]
        return [*run, *mounts, *options, self.name, "--"]

    def is_healthy(self, port):
        check = self.config["Healthcheck"]["Test"][1:]
        command = [*self.run(*on_loopback(port)), *check]
        return subprocess.run(command, capture_output=True).returncode == 0


def on_loopback(http_port):
    settings = {"HOST": "127.0.0.1", "GRPC_PORT": 0, "HTTP_PORT": http_port}
    return [f"--env=NUMDECK_{name}={value}" for name, value in settings.items()]


def pip_trust(folder):
    """Where this machine's pip is told to trust an authority of its own, so is the build's."""
    if not (authority := os.environ.get("PIP_CERT")):
        return ""
    (folder / "pip.conf").write_text("[global]\ncert = /etc/pip.pem\n")
    return f"-v {authority}:/etc/pip.pem:ro -v {folder}/pip.conf:/etc/pip.conf:ro"


@pytest.fixture(scope="module")
def container(tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    buildah = [program("buildah"), "--storage-driver=vfs", f"--root={folder}/store"]
    buildah.append(f"--runroot={folder}/run")
    if os.geteuid() != 0:
        pytest.skip("debootstrap and chroot need root")
    if not (BASE / "etc/debian_version").exists():
        output(program("debootstrap"), "--variant=minbase", "bookworm", BASE)
        output("chroot", BASE, "apt-get", "clean")
    base = output(*buildah, "from", "scratch")
    output(*buildah, "add", base, BASE, "/")
    output(*buildah, "config", "--env=PATH=/usr/sbin:/usr/bin:/sbin:/bin", base)
    output(*buildah, "commit", "--rm", base, "bookworm")

    builder = " ".join([*buildah, "bud --isolation chroot --format docker", pip_trust(folder)])
    output("make", "image", f"BUILDER={builder}", "ARGS=--build-arg BASE=localhost/bookworm")
    config = json.loads(output(*buildah, "inspect", "--type=image", "numdeck"))["Docker"]["config"]
    name = output(*buildah, "from", "localhost/numdeck")
    root = output(*buildah, "mount", name)
    base_size, size = (int(output("du", "-sm", path).split()[0]) for path in (BASE, root))
    print(f"\nthe image adds {size - base_size} MB to its base")
    yield Container(buildah, name, root, config)
    output(*buildah, "rm", "--all")
    output(*buildah, "rmi", "--all")


@contextmanager
def serving(container, port, *flags):
    command = [*container.run(*on_loopback(port)), *container.config["Entrypoint"]]
    with start_server(*flags, command=command) as server:
        inside = psutil.Process(server.process.pid).children(recursive=True)
        [main] = [process for process in inside if process.name() == "numdeck"]
        try:
            yield server, main
        finally:
            main.terminate()
        assert server.process.wait(30) == 0


def test_it_serves_as_no_root_with_nothing_writable(container):
    port = free_port()
    assert not container.is_healthy(port)
    started = time.monotonic()
    with serving(container, port) as (server, main), Client(server.grpc) as client:
        cpu = sum(main.cpu_times()[:2])
        print(f"\nready in {time.monotonic() - started:.1f} s, after {cpu:.1f} s of CPU")
        assert main.uids().effective == 10001
        for folder in READ_ONLY:
            assert os.statvfs(f"/proc/{main.pid}/root{folder}").f_flag & os.ST_RDONLY
        assert client.solve_target(numbers=HAND, targets=[274]).solutions[0].exact
        assert httpx.post(f"{server.http}/v1/score-hand", json={"number": "142"}).is_success
        assert httpx.get(f"{server.http}/docs").is_success
        assert container.is_healthy(port)


def test_several_workers_need_nothing_writable_either(container):
    with serving(container, free_port(), "--workers", 2) as (server, _):
        assert "numdeck_workers 2.0" in httpx.get(f"{server.http}/metrics").text


def test_the_solver_is_loaded_and_not_compiled(container):
    report = json.loads(output(*container.run(), "python", "-c", LOAD_THE_SOLVER))
    assert (report["loaded"], report["compiled"]) == (2, 0)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates an older x86")
def test_nor_is_it_compiled_on_another_cpu(container):
    emulator = f"--volume={program('qemu-x86_64-static')}:/emulator:ro"
    python = ["/emulator", "-cpu", "Nehalem", "/opt/numdeck/bin/python"]
    report = json.loads(output(*container.run(emulator), *python, "-c", LOAD_THE_SOLVER))
    assert report == {"cpu": "nehalem", "loaded": 2, "compiled": 0}
