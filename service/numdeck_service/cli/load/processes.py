"""Drivers in several processes, which share each plan between them."""

import multiprocessing
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from google.protobuf.message import Message

from numdeck_service.cli.load.driver import Driver, Part, Plan
from numdeck_service.cli.load.transports import Target

_NOTICE_SECONDS = 0.05
"""Time for a plan to reach every process, so that all keep to one schedule."""


class Processes:
    """Runs plans as a `Driver` does."""

    def __init__(self) -> None:
        self._children: dict[Any, BaseProcess] = {}
        """By this process's end of the pipe to each."""
        self._is_stopping = False

    def start(self, count: int, target: Target, requests: Sequence[Message], plan: Plan) -> None:
        """Start the processes, and wait until each is ready. Only the main thread can."""
        context = multiprocessing.get_context("spawn")  # gRPC does not survive a fork
        # They inherit this. Ctrl-C reaches them too, but only their parent may act on it.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for _ in range(count):
                ours, theirs = context.Pipe()
                with theirs:
                    child = context.Process(target=_run_plans, args=[theirs], daemon=True)
                    child.start()
                self._children[ours] = child
        finally:
            signal.signal(signal.SIGINT, handler)
        with _explaining_a_broken_pipe():
            for index, pipe in enumerate(self._children):
                pipe.send((target, requests, plan.concurrency, plan.timeout, index, count))
            for pipe in self._children:
                pipe.recv()

    def run(self, plan: Plan) -> Iterator[Part]:
        start, running, has_told = time.perf_counter() + _NOTICE_SECONDS, [*self._children], False
        with _explaining_a_broken_pipe():
            for pipe in running:
                pipe.send((plan, start))
            while running:
                if self._is_stopping and not has_told:
                    for pipe in running:
                        pipe.send(None)
                    has_told = True
                ready: list[Any] = wait(running)
                for pipe in ready:
                    if part := pipe.recv():
                        yield part
                    else:
                        running.remove(pipe)

    def stop(self) -> None:
        """End the run soon, without waiting for the calls in flight."""
        self._is_stopping = True

    def close(self) -> None:
        for child in self._children.values():
            child.kill()
        for pipe, child in self._children.items():
            child.join()
            pipe.close()


@contextmanager
def _explaining_a_broken_pipe() -> Iterator[None]:
    try:
        yield
    except (EOFError, ConnectionError):
        raise ChildProcessError("one of the generator's processes has ended") from None


def _run_plans(parent: Connection) -> None:
    """In a child, run each plan that comes, and send its parts and then None.

    It ends when the pipe breaks, so it cannot outlive its parent.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass this on
    with suppress(EOFError, ConnectionError), closing(Driver(*parent.recv())) as driver:
        parent.send(None)
        while True:
            if order := parent.recv():
                for part in driver.run(*order):
                    parent.send(part)
                    if parent.poll():
                        driver.stop()
                parent.send(None)
