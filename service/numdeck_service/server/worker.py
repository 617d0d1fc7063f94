"""One serving process: gRPC on threads, HTTP on an event loop."""

import asyncio
import gc
import logging
import signal
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import cast

from numdeck_service.api import Service
from numdeck_service.api.json_out import load_printer
from numdeck_service.classroom.app import build_app
from numdeck_service.numbers_game import NumbersGame, solver
from numdeck_service.numbers_game.hands import build_tables
from numdeck_service.numbers_game.solving import load_solver
from numdeck_service.server import ports
from numdeck_service.server.access import REFRESH_SECONDS
from numdeck_service.server.admission import Admission
from numdeck_service.server.admission.memory import keep_the_heap_small
from numdeck_service.server.grpc.server import GrpcServer
from numdeck_service.server.http import pages
from numdeck_service.server.http.app import HttpApp
from numdeck_service.server.http.server import HttpServer
from numdeck_service.server.open_files import connection_limits
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry import metrics
from numdeck_service.server.telemetry.calls import FLUSH_SECONDS, Telemetry
from numdeck_service.variants import DEFAULTS, Catalogue

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, settings: Settings, catalogue: Catalogue) -> None:
        """Do all that is slow, so that nothing listens before it can answer."""
        self._settings = settings
        keep_the_heap_small()
        service = Service(catalogue, settings.work_seconds)
        self._admission = Admission(service, settings.heavy_calls, settings.heavy_queue)
        self._keys, self._telemetry = settings.keys, Telemetry(settings)
        run = partial(pages.run, self._admission)
        classroom = build_app(settings, catalogue, run, bool(self._keys))
        self._app = HttpApp(self._admission, self._keys, self._telemetry, classroom)
        self._courier = classroom.courier
        if self._courier:
            metrics.watch_outbox(self._courier.backlog)
        self._stopping = threading.Event()
        # For each port's light call, and the thread that only a second caller can have.
        solver.reserve(settings.heavy_calls + 2 + bool(self._keys))
        load_solver()
        load_printer()
        build_tables(cast(NumbersGame, catalogue.find(DEFAULTS[NumbersGame.kind])).options)
        gc.freeze()  # or each full collection would walk all of Numba

    def serve(self, on_ready: Callable[[], object]) -> None:
        """Serve until SIGTERM or SIGINT, then drain."""
        settings = self._settings
        limits = connection_limits()
        listening = ports.listen(settings, "http_port", shared=settings.workers > 1)
        http = HttpServer(settings, self._app, listening, limits.http)
        grpc = GrpcServer(settings, self._admission, self._keys, self._telemetry, limits.grpc)
        for signal_number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(signal_number, lambda *_: self._stopping.set())

        async def run() -> None:
            grpc.start()
            serving = asyncio.create_task(http.serve([]))
            metrics.WORKERS.set(1)
            if self._courier:
                self._courier.start()
            on_ready()
            chores = http.sweep, grpc.sweep, self._telemetry.flush
            sweeping = asyncio.create_task(sweep(FLUSH_SECONDS, *chores))
            refreshing = asyncio.create_task(sweep(REFRESH_SECONDS, self._keys.refresh))
            while not (self._stopping.is_set() or serving.done()):
                await asyncio.sleep(FLUSH_SECONDS)
            log.info("draining")
            self._app.is_serving = False
            await asyncio.to_thread(grpc.report_not_serving)
            await asyncio.sleep(settings.drain_seconds)
            http.should_exit = True
            deadline = time.monotonic() + settings.grace_seconds
            stopping = asyncio.to_thread(grpc.stop, settings.grace_seconds)
            await asyncio.gather(serving, stopping)
            if self._courier:
                await self._courier.finish(by=deadline)
            sweeping.cancel()
            refreshing.cancel()

        try:
            with asyncio.Runner(loop_factory=http.config.get_loop_factory()) as runner:
                runner.run(run())
        finally:
            self._admission.heavy.close()
            self._telemetry.close()


async def sweep(seconds: float, *chores: Callable[[], object]) -> None:
    """Do the chores so often, for ever. One that fails is logged, and is tried again."""
    failing = set()
    while True:
        await asyncio.sleep(seconds)
        for chore in chores:
            try:
                chore()
            except Exception:
                if chore not in failing:
                    log.exception("%s has begun to fail", chore.__qualname__)
                failing.add(chore)
            else:
                failing.discard(chore)
