"""A server as the soak tests see it: a target for load, its health and its memory."""

import subprocess
import sys
from contextlib import contextmanager

import psutil

from numdeck_service.cli.load import Target
from tests.servers import peak_megabytes


def target(server, transport):
    address = server.grpc if transport == "grpc" else server.http.removeprefix("http://")
    host, port = address.split(":")
    return Target(transport, host, int(port))


def megabytes(server):
    """Leaves out the pages of files: the kernel drops those at will, which could hide a leak."""
    memory = psutil.Process(server.process.pid).memory_info()
    return (memory.rss - getattr(memory, "shared", 0)) / 1e6


def assert_all_right(report):
    assert not report.errors
    assert not report.wrong_answers


@contextmanager
def watched(server, name, authority_file=None):
    """Hold a server to its promises during the block: health within 1 s, and under 512 MB."""
    command = [sys.executable, "-m", "tests.soak.probe", server.http, server.grpc]
    command += [authority_file] if authority_file else []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as probe:
        probe.stdout.readline()
        try:
            yield
        finally:
            waits = probe.communicate(timeout=60)[0]
    over_http, over_grpc = map(float, waits.split())
    peak = peak_megabytes(server)
    print(f"\n{name}: health in {over_http:.2f} s and {over_grpc:.2f} s, peak {peak:.0f} MB")
    assert max(over_http, over_grpc) < 1
    assert peak < 512
    assert {entry["level"] for entry in server.entries()} == {"info"}
