"""The threads that run gRPC's calls.

With ThreadPoolExecutor a light call costs more (docs/speed.md). This leans on how little grpcio
asks of its pool, so grpcio has an upper bound, and a test shows that it asks no more.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from queue import SimpleQueue
from typing import Any

Job = tuple[Callable[..., object], tuple[Any, ...]]

_MOST_BUSY = 4
_BUSY_SECONDS = 0.01
"""A job that has run for longer is taken to be waiting for something."""
_LONGEST_BACKLOG = 16

# gRPC asks of a future only when it is done, for a limit on calls that is not used here.
_DONE: Future[Any] = Future()
_DONE.set_result(None)


class Threads(Executor):
    """A pool of any size, which spares the switches between threads.

    While a few threads are busy, a job is left for the first of them to finish. Otherwise it goes
    to the thread that ran last, whose caches are warm.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[SimpleQueue[Job]] = []
        self._busy_until: dict[SimpleQueue[Job], float] = {}
        self._backlog: deque[Job] = deque()

    def submit(self, work: Callable[..., Any], /, *args: Any, **_: Any) -> Future[Any]:
        with self._lock:
            self._backlog.append((work, args))
            if len(self._busy_until) < _MOST_BUSY or len(self._backlog) > _LONGEST_BACKLOG:
                self._begin_oldest()
            elif min(self._busy_until.values()) < time.monotonic():
                self._begin_all()
        return _DONE

    def sweep(self) -> None:
        """Begin the jobs that were left for threads which have turned out to be waiting."""
        with self._lock:
            self._begin_all()

    def _begin_all(self) -> None:
        while self._backlog:
            self._begin_oldest()
        self._busy_until.clear()

    def _begin_oldest(self) -> None:
        inbox = self._idle.pop() if self._idle else self._start_thread()
        self._busy_until[inbox] = time.monotonic() + _BUSY_SECONDS
        inbox.put(self._backlog.popleft())

    def _start_thread(self) -> SimpleQueue[Job]:
        inbox: SimpleQueue[Job] = SimpleQueue()
        threading.Thread(target=self._run, args=(inbox,), name="grpc", daemon=True).start()
        return inbox

    def _run(self, inbox: SimpleQueue[Job]) -> None:
        while True:
            work, args = inbox.get()
            work(*args)  # gRPC's own wrapper, which lets no exception out
            del work, args
            with self._lock:
                self._busy_until.pop(inbox, None)
                self._idle.append(inbox)
                if self._backlog:
                    self._begin_oldest()
