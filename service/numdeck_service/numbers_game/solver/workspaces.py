"""The pool of memory that calls to the kernel borrow from, so that threads share nothing."""

from queue import SimpleQueue
from typing import Any

import numpy as np

from .job import Workspace
from .records import layout

_LAYOUT = layout(Workspace)


class WorkspaceBuffer:
    """The memory of one workspace, and a way for Python to read its output."""

    def __init__(self) -> None:
        # An array of one: Numba takes a bare record hundreds of times more slowly.
        self.memory: Any = np.zeros(1, _LAYOUT)
        lines = self.memory["output"]["lines"]
        self._length: memoryview = lines["length"].data
        self._characters: memoryview = lines["characters"][0].data

    def read_output(self) -> bytes:
        return self._characters[: self._length[0]].tobytes()


class WorkspacePool:
    """Lends workspaces, up to a limit. Each is allocated when it is first needed."""

    def __init__(self, size: int) -> None:
        self._idle: list[WorkspaceBuffer] = []
        self._permits: SimpleQueue[None] = SimpleQueue()  # faster than threading.Semaphore
        self._size = 0
        self.grow_to(size)

    def grow_to(self, size: int) -> None:
        while self._size < size:
            self._size += 1
            self._permits.put(None)

    def borrow(self) -> WorkspaceBuffer:
        """The workspace used last, whose tables are the warmest. Waits if all are in use."""
        self._permits.get()
        try:
            return self._idle.pop()
        except IndexError:
            return WorkspaceBuffer()

    def give_back(self, workspace: WorkspaceBuffer) -> None:
        self._idle.append(workspace)
        self._permits.put(None)

    def share_tables(self) -> None:
        """Copy the tables of the workspace used last to the others. None may be in use."""
        for workspace in self._idle[:-1]:
            workspace.memory["hand"]["store"] = self._idle[-1].memory["hand"]["store"]


WORKSPACES = WorkspacePool(3)


def reserve(calls: int) -> None:
    """Let this many calls overlap, and take all their memory now, so that it never grows later."""
    WORKSPACES.grow_to(calls)
    for workspace in [WORKSPACES.borrow() for _ in range(calls)]:
        workspace.memory.view(np.uint8).fill(0)  # the system commits memory only once it is written
        WORKSPACES.give_back(workspace)
