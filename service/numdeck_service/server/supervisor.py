"""Several workers on the same two ports, each replaced if it dies."""

import logging
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from numdeck_service.server.settings import Settings, SettingsError
from numdeck_service.server.telemetry import METRICS_FOLDER, logs
from numdeck_service.variants import Catalogue

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_STARTS = 0.5


def supervise(settings: Settings, catalogue: Catalogue, on_ready: Callable[[], object]) -> None:
    """Serve until SIGTERM or SIGINT, then let every worker drain."""
    try:
        folder = os.environ[METRICS_FOLDER] = tempfile.mkdtemp(prefix="numdeck-metrics-")
    except OSError:
        raise SettingsError("--workers needs a writable temporary folder for metrics") from None
    crew = _Crew(settings, catalogue)
    try:
        # One starts alone, so that the solver is compiled once and the others load it.
        crew.start(1)
        crew.start(settings.workers - 1)
        if not crew.stopping.is_set():
            on_ready()
        crew.keep_at_strength()
    finally:
        crew.stop()
        shutil.rmtree(folder, ignore_errors=True)


class _Crew:
    def __init__(self, settings: Settings, catalogue: Catalogue) -> None:
        self._settings = settings
        self._catalogue = catalogue
        self._workers: list[BaseProcess] = []
        self.stopping = threading.Event()
        for signal_number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(signal_number, lambda *_: self.stopping.set())

    def start(self, count: int) -> None:
        """Start workers, and wait until each is serving."""
        starting = [self._spawn() for _ in range(count) if not self.stopping.is_set()]
        for report in starting:
            while not report.poll(0.1):
                if self.stopping.is_set():
                    return
            try:
                failure = report.recv()
            except EOFError:
                failure = "a worker died while starting"
            if failure and not self.stopping.is_set():
                raise SettingsError(failure)

    def keep_at_strength(self) -> None:
        from prometheus_client import multiprocess

        while not self.stopping.wait(_SECONDS_BETWEEN_STARTS):
            for worker in [worker for worker in self._workers if not worker.is_alive()]:
                log.warning("worker %s ended with status %s", worker.pid, worker.exitcode)
                self._workers.remove(worker)
                multiprocess.mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
            try:
                self.start(self._settings.workers - len(self._workers))
            except SettingsError as error:
                log.error("%s", error)

    def stop(self) -> None:
        for worker in self._workers:
            worker.terminate()
        give_up = time.monotonic() + self._settings.drain_seconds + self._settings.grace_seconds + 2
        for worker in self._workers:
            worker.join(max(give_up - time.monotonic(), 0))
            worker.kill()
            worker.join()

    def _spawn(self) -> Connection:
        # Spawned, since gRPC's threads do not survive a fork.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        worker = context.Process(target=_work, args=(self._settings, self._catalogue, theirs))
        # The worker inherits this, or a Ctrl-C meant for us would interrupt its imports.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        worker.start()
        signal.signal(signal.SIGINT, handler)
        theirs.close()
        self._workers.append(worker)
        return ours


def _work(settings: Settings, catalogue: Catalogue, report: Connection) -> None:
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    from numdeck_service.server.worker import Worker  # the supervisor stays small without it

    with logs.written(settings.log_level):
        try:
            Worker(settings, catalogue).serve(lambda: report.send(None))
        except SettingsError as error:
            report.send(str(error))


def _stop_when_orphaned() -> None:
    if supervisor := multiprocessing.parent_process():
        wait([supervisor.sentinel])
        shutil.rmtree(os.environ[METRICS_FOLDER], ignore_errors=True)
        os.kill(os.getpid(), signal.SIGTERM)
