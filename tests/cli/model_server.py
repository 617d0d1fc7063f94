"""A model of a server and a generator, on a clock of their own, so that a search takes no time."""

import heapq
import math
from dataclasses import dataclass, field

from numdeck_service.cli.load import Report
from numdeck_service.cli.load.generator import ServerState


@dataclass
class Model:
    """One queue that serves `capacity` calls a second, with a `delay` on the way back."""

    capacity: float
    delay: float = 0.001
    generator_capacity: float = math.inf
    spoil: object = lambda run, report: None
    """May change each run's report. The warm-up is run 0."""
    state: ServerState = ServerState.READY
    now: float = 0
    events: list = field(default_factory=list)
    runs: int = 0

    def run(self, plan):
        report, served = Report(rate=plan.rate), 0
        gap = 1 / min(self.capacity, self.generator_capacity)
        free_at = [0] * plan.concurrency
        while (due := report.calls / plan.rate if plan.rate else free_at[0]) < plan.seconds:
            sent = max(due, free_at[0])
            served = max(served, sent) + gap
            end = served + self.delay
            heapq.heapreplace(free_at, end)
            report.record("Deal", "OK", end - due, end)
            report.held_back += sent > due
            report.seconds_in_flight += end - sent
        report.seconds = max(plan.seconds, *free_at)
        report.cpu_seconds = report.calls / self.generator_capacity
        self.spoil(self.runs, report)
        self.now += report.seconds
        self.runs += 1
        self.events.append(plan.rate)
        return report

    def drain(self, seconds):
        self.events.append("drain")
        self.now += 0.1 if self.state is ServerState.READY else max(seconds, 0) + 0.1
        return self.state
