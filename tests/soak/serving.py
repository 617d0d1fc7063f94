"""A server as the soak tests see it: a target for load, and its memory."""

import psutil

from numdeck_service.cli.load import Target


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
