"""The threads that run gRPC's calls."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

Job = tuple[Callable[..., object], tuple[Any, ...]]

# gRPC asks of a future only when it is done, for a limit that `backlog` stands in for.
_DONE: Future[Any] = Future()
_DONE.set_result(None)


class Threads(Executor):
    """A pool that costs a call less than ThreadPoolExecutor, and shows its backlog.

    Only a few threads run at once, since more would just fight over the GIL. A job gets no
    future, and goes to the thread that ran last, whose caches are warm.
    """

    def __init__(self, running: int) -> None:
        self._free_places = running
        self._lock = threading.Lock()
        self._idle: list[SimpleQueue[Job]] = []
        self.backlog: deque[Job] = deque()

    def submit(self, work: Callable[..., Any], /, *args: Any, **_: Any) -> Future[Any]:
        self.backlog.append((work, args))
        self.widen(0)
        return _DONE

    def widen(self, places: int) -> None:
        """Let more threads run, or fewer, to make up for some that are only waiting."""
        with self._lock:
            self._free_places += places
            while self.backlog and self._free_places > 0:
                self._free_places -= 1
                (self._idle.pop() if self._idle else self._start()).put(self.backlog.popleft())

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Give the running job's place to another, while it waits for something slow."""
        self.widen(1)
        try:
            yield
        finally:
            self.widen(-1)

    def _start(self) -> SimpleQueue[Job]:
        inbox: SimpleQueue[Job] = SimpleQueue()
        threading.Thread(target=self._run, args=(inbox,), name="grpc", daemon=True).start()
        return inbox

    def _run(self, inbox: SimpleQueue[Job]) -> None:
        while True:
            work, args = inbox.get()
            work(*args)  # gRPC's own wrapper, which lets no exception out
            del work, args
            self._idle.append(inbox)
            self.widen(1)
