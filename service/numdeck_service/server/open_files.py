"""The limit on open files, and the connections that it leaves room for."""

import sys
from contextlib import suppress
from typing import NamedTuple

_MOST_CONNECTIONS = 4096
_OTHER_FILES = 64
"""For the listeners, logs, templates and calls to an LMS."""
_FILES_WANTED = 10_240
"""Enough for all the connections, and the most that macOS gives."""


class ConnectionLimits(NamedTuple):
    """The most connections that a worker holds."""

    http: int
    grpc: int


def connection_limits() -> ConnectionLimits:
    """Raise this process's limit on open files as far as is of use, and share them out."""
    files = max(_raise_limit() - _OTHER_FILES, 16)
    http = min(files * 3 // 4, _MOST_CONNECTIONS)
    return ConnectionLimits(http, min(files - http, _MOST_CONNECTIONS))


def _raise_limit() -> int:
    if sys.platform == "win32":  # its sockets are not counted
        return _FILES_WANTED
    import resource

    soft, hard = (
        _FILES_WANTED if limit == resource.RLIM_INFINITY else min(limit, _FILES_WANTED)
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    if soft < hard:
        with suppress(ValueError, OSError):
            _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, most))
            return hard
    return soft
