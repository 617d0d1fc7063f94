"""The load generator: it runs plans on one process or several, and checks the answers."""

import math
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from enum import Enum, auto
from itertools import cycle

from google.protobuf.message import DecodeError, Message

from numdeck_service.api import rpc_for
from numdeck_service.cli.load.checks import fault_in
from numdeck_service.cli.load.driver import Answers, Driver, Plan
from numdeck_service.cli.load.processes import Processes
from numdeck_service.cli.load.remote import probe
from numdeck_service.cli.load.report import Report
from numdeck_service.cli.load.transports import Target
from numdeck_service.variants import Catalogue

OnProgress = Callable[[float, Report], None]
"""Called with the share of the run that is done, and the figures so far."""

DRAIN_SECONDS = 15.0

_DRAIN_PAUSE_SECONDS = 0.1
_BUSY = ("DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED", "HTTP_429")
_GONE = ("UNAVAILABLE", "HTTP_")
_MOST_UNCHECKED_BYTES = 256 << 20


class ServerState(Enum):
    """How a server took a single call."""

    READY = auto()
    BUSY = auto()
    GONE = auto()


def run(
    target: Target, requests: Sequence[Message], plan: Plan, watch: OnProgress = lambda *_: None
) -> Report:
    """Send the requests in a cycle. Ctrl-C ends the run early, with the figures so far."""
    with open_generator(target, requests, plan, watch) as generator:
        return generator.run(plan)


@contextmanager
def open_generator(
    target: Target,
    requests: Sequence[Message],
    plan: Plan,
    watch: OnProgress = lambda *_: None,
    processes: int = 1,
    catalogue: Catalogue | None = None,
) -> Iterator["Generator"]:
    """A generator for runs with this plan's timeout, and up to its concurrency.

    Answers are checked under the variants of `catalogue`, or else the presets. Raises
    UnreachableError if a first call fails.
    """
    with ExitStack() as stack:
        driver = Driver(target, requests, plan.concurrency, plan.timeout)
        sender: Driver | Processes = stack.enter_context(closing(driver))
        probe(driver)
        if processes > 1:
            sender = children = stack.enter_context(closing(Processes()))
            children.start(processes, target, requests, plan)
        yield Generator(driver, sender, requests, watch, catalogue)


class Generator:
    """Runs plans against one server, one after another."""

    def __init__(
        self,
        driver: Driver,
        sender: Driver | Processes,
        requests: Sequence[Message],
        watch: OnProgress,
        catalogue: Catalogue | None,
    ) -> None:
        self._driver, self._sender, self._watch = driver, sender, watch
        self._requests, self._catalogue = requests, catalogue
        self._right: dict[int, int] = {}
        """The hash of a right response to each request, so that later runs need not check it."""

    def run(self, plan: Plan) -> Report:
        """Ctrl-C ends the run early, with the figures so far."""
        report = Report(rate=plan.rate)
        # Answers wait to be checked until the clock has stopped, and repeats are only counted.
        unchecked: Answers = Counter()
        unchecked_bytes = 0

        def interrupt() -> None:
            report.was_interrupted = True
            self._sender.stop()

        with _on_first_ctrl_c(interrupt):
            for part in self._sender.run(plan):
                report.add(part.report)
                unchecked_bytes += sum(len(key[1]) for key in part.answers if key not in unchecked)
                unchecked.update(part.answers)
                if unchecked_bytes > _MOST_UNCHECKED_BYTES:
                    report.wrong_answers += self._check(unchecked)
                    unchecked, unchecked_bytes = Counter(), 0
                by_time = report.seconds / (plan.seconds or math.inf)
                by_count = report.calls / (plan.count or math.inf)
                self._watch(min(max(by_time, by_count), 1), report)
            if plan.rate:  # the last call has its share of the schedule too
                report.seconds = max(report.seconds, report.calls / plan.rate)
            self._watch(1, report)
            report.wrong_answers += self._check(unchecked)
        return report

    def drain(self, seconds: float = DRAIN_SECONDS) -> ServerState:
        """Wait up to so long for the server to be past any calls that timed out.

        A call of the mix joins the end of the same queue, so its answer shows that this is empty.
        """
        give_up, requests = time.monotonic() + seconds, cycle(self._requests)
        while True:
            time.sleep(_DRAIN_PAUSE_SECONDS)
            status, _ = self._driver.call(next(requests))
            if not status.startswith((*_BUSY, *_GONE)):
                return ServerState.READY
            if time.monotonic() > give_up:
                return ServerState.BUSY if status in _BUSY else ServerState.GONE

    def _check(self, answers: Answers) -> Counter[str]:
        """How often each fault occurs."""
        faults: Counter[str] = Counter()
        for (index, response), times in answers.items():
            if self._right.get(index) == hash(response):
                continue
            request = self._requests[index]
            try:
                answer = self._driver.transport.decode(request, response)
                fault = fault_in(request, answer, self._catalogue)
            except (ValueError, DecodeError, LookupError, TypeError, AttributeError):
                fault = "the response cannot be read"
            if fault:
                faults[f"{rpc_for(request).name}: {fault}"] += times
            else:
                self._right[index] = hash(response)
        return faults


@contextmanager
def _on_first_ctrl_c(action: Callable[[], None]) -> Iterator[None]:
    """In the block, Ctrl-C calls `action`, and only a second one raises KeyboardInterrupt."""

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        action()

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
