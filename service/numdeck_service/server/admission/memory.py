"""A limit on the bytes of requests and responses that a worker holds for its callers."""

import ctypes
import platform
import threading
from collections import Counter

from numdeck_service.api import CallError

UNCOUNTED_BYTES = 16 * 1024
"""A message up to this size is not counted, so that long ones cannot crowd it out."""
_ONE_CALLERS_SHARE = 0.8
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def keep_the_heap_small() -> None:
    """By itself, glibc gives each thread a heap, and keeps long messages' memory once freed."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 512 * 1024)
        mallopt(_M_TRIM_THRESHOLD, 4 * 1024 * 1024)


class Memory:
    """Bytes that many calls share. A caller with a key leaves some of them to the others."""

    def __init__(self, size: int) -> None:
        self._free, self._most_for_a_caller = size, size * _ONE_CALLERS_SHARE
        self._held = Counter[str]()
        self._lock = threading.Lock()

    def take(self, size: int, caller: str) -> None:
        """Take so many bytes, or give them back if that is negative. Raises CallError."""
        with self._lock:
            if size > self._free or (
                caller and self._held[caller] + size > self._most_for_a_caller
            ):
                raise CallError.overloaded()
            self._free -= size
            self._held[caller] += size


class Reservation:
    """One call's or connection's part of a Memory."""

    held = 0
    caller = ""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def hold(self, size: int) -> None:
        """Hold so many bytes in all. Raises CallError if they are not free."""
        size = size if size > UNCOUNTED_BYTES else 0
        if size != self.held:
            self.memory.take(size - self.held, self.caller)
            self.held = size

    def release(self) -> None:
        self.hold(0)
