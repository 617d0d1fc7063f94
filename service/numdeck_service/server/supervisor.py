"""Runs several worker processes on the same two ports, and replaces any that dies."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from numdeck_service.server.settings import Settings, SettingsError
from numdeck_service.server.telemetry import logs, totals
from numdeck_service.variants import Catalogue

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_STARTS = 0.5


class Supervisor:
    """The parent of the workers. It answers no calls."""

    def __init__(self, settings: Settings, catalogue: Catalogue) -> None:
        self._settings = settings
        self._catalogue = catalogue
        self._workers: dict[int, BaseProcess] = {}
        """By number. A new worker takes that of the one it replaces."""
        self._totals = totals.Totals()
        self._stopping = threading.Event()

    def serve(self, on_ready: Callable[[], object]) -> None:
        """Serve until SIGTERM or SIGINT, then let every worker drain."""
        for signal_number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(signal_number, lambda *_: self._stopping.set())
        try:
            # One starts alone, so that the solver is compiled once and the others load it.
            self._start_workers(1)
            self._start_workers(self._settings.workers)
            if not self._stopping.is_set():
                on_ready()
            while not self._stopping.wait(_SECONDS_BETWEEN_STARTS):
                self._settings.keys.refresh()  # or a new worker could begin with revoked keys
                self._replace_dead_workers()
        finally:
            self._stop_workers()

    def _start_workers(self, count: int) -> None:
        """Start workers until there are so many, and wait until each is serving."""
        missing = [number for number in range(1, count + 1) if number not in self._workers]
        starting = [self._spawn(number) for number in missing if not self._stopping.is_set()]
        for report in starting:
            while not report.poll(0.1):
                if self._stopping.is_set():
                    return
            try:
                failure = report.recv()
            except EOFError:
                failure = "a worker died while starting"
            if failure and not self._stopping.is_set():
                raise SettingsError(failure)

    def _replace_dead_workers(self) -> None:
        for number, worker in list(self._workers.items()):
            if not worker.is_alive():
                log.warning("worker %s ended with status %s", worker.pid, worker.exitcode)
                del self._workers[number]
        try:
            self._start_workers(self._settings.workers)
        except SettingsError as error:
            log.error("%s", error)

    def _stop_workers(self) -> None:
        for worker in self._workers.values():
            worker.terminate()
        give_up = time.monotonic() + self._settings.drain_seconds + self._settings.grace_seconds + 2
        for worker in self._workers.values():
            worker.join(max(give_up - time.monotonic(), 0))
            worker.kill()
            worker.join()

    def _spawn(self, number: int) -> Connection:
        """Start a worker. It sends None on the pipe once it serves, or else why it cannot."""
        # Spawned, since gRPC's threads do not survive a fork.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        pipes = self._totals.add_worker()
        arguments = self._settings, self._catalogue, number, theirs, pipes
        worker = context.Process(target=_run_worker, args=arguments)
        # The worker inherits this, or a Ctrl-C meant for us would interrupt its imports.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        worker.start()
        signal.signal(signal.SIGINT, handler)
        for pipe in (theirs, *pipes):
            pipe.close()
        self._workers[number] = worker
        return ours


def _run_worker(
    settings: Settings, catalogue: Catalogue, number: int, report: Connection, pipes: totals.Pipes
) -> None:
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    # Imported here, so that the supervisor stays small.
    from numdeck_service.server.telemetry import metrics
    from numdeck_service.server.worker import Worker

    metrics.sum_over_workers(pipes, number)
    with logs.to_stderr(settings.log_level):
        try:
            Worker(settings, catalogue).serve(lambda: report.send(None))
        except SettingsError as error:
            report.send(str(error))


def _stop_when_orphaned() -> None:
    if supervisor := multiprocessing.parent_process():
        wait([supervisor.sentinel])
        os.kill(os.getpid(), signal.SIGTERM)
