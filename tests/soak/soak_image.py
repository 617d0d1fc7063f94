"""The image, built and run by buildah with no engine and no registry. Needs root on Debian."""

import json
import os
import platform
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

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

    def run(self, *options, volume="ro"):
        """The start of a command line that runs in it. At most its volume can be written."""
        modes = dict.fromkeys(READ_ONLY, "ro") | dict.fromkeys(self.config["Volumes"], volume)
        mounts = [f"--volume={self.root}{path}:{path}:{mode}" for path, mode in modes.items()]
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
    # Or buildah would mount a writable volume of its own, whatever `Container.run` asks for.
    output(*buildah, "config", *(f"--volume={path}-" for path in config["Volumes"]), name)
    root = output(*buildah, "mount", name)
    base_size, size = (int(output("du", "-sm", path).split()[0]) for path in (BASE, root))
    print(f"\nthe image adds {size - base_size} MB to its base")
    yield Container(buildah, name, root, config)
    output(*buildah, "rm", "--all")
    output(*buildah, "rmi", "--all")


@contextmanager
def serving(container, port, *flags, volume="ro"):
    command = [*container.run(*on_loopback(port), volume=volume), *container.config["Entrypoint"]]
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
        for folder in (*READ_ONLY, *container.config["Volumes"]):
            assert os.statvfs(f"/proc/{main.pid}/root{folder}").f_flag & os.ST_RDONLY
        assert client.solve_target(numbers=HAND, targets=[274]).solutions[0].exact
        assert httpx.post(f"{server.http}/v1/score-hand", json={"number": "142"}).is_success
        assert httpx.get(f"{server.http}/docs").is_success
        assert container.is_healthy(port)


def test_several_workers_need_nothing_writable_either(container):
    with serving(container, free_port(), "--workers", 2) as (server, _):
        assert "numdeck_workers 2.0" in httpx.get(f"{server.http}/metrics").text


def test_with_lti_it_keeps_its_outbox_on_the_volume(container):
    [volume] = container.config["Volumes"]
    keys, platforms = f"{volume}/keys.json", f"{volume}/platforms.toml"
    output(*container.run(volume="rw"), "numdeck", "lti-keys", keys)
    output(*container.run(volume="rw"), "touch", platforms)
    lti = "--public-url=http://127.0.0.1", f"--lti-keys={keys}", f"--lti-platforms={platforms}"

    command = [*container.run(*on_loopback(0)), "timeout", "60", "numdeck", "serve", *lti]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert refused.returncode != 0
    assert "--state-dir" in refused.stderr

    with serving(container, free_port(), *lti, volume="rw") as (server, _):
        assert httpx.get(f"{server.http}/lti/jwks").is_success
    assert Path(container.root + volume, "outbox").stat().st_uid == 10001
    settings = f"--env=NUMDECK_LTI_KEYS={keys}", f"--env=NUMDECK_LTI_PLATFORMS={platforms}"
    output(*container.run(*settings, volume="rw"), "numdeck", "outbox", "list")


def test_the_solver_is_loaded_and_not_compiled(container):
    report = json.loads(output(*container.run(), "python", "-c", LOAD_THE_SOLVER))
    assert (report["loaded"], report["compiled"]) == (2, 0)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates an older x86")
def test_nor_is_it_compiled_on_another_cpu(container):
    emulator = f"--volume={program('qemu-x86_64-static')}:/emulator:ro"
    python = ["/emulator", "-cpu", "Nehalem", "/opt/numdeck/bin/python"]
    report = json.loads(output(*container.run(emulator), *python, "-c", LOAD_THE_SOLVER))
    assert report == {"cpu": "nehalem", "loaded": 2, "compiled": 0}
