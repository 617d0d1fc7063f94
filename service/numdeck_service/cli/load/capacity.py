"""The search for the highest rate at which a server meets the thresholds."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from numdeck_service.cli.load.driver import Plan
from numdeck_service.cli.load.generator import DRAIN_SECONDS, Generator, ServerState
from numdeck_service.cli.load.report import NOT_SENT, Report, percentile
from numdeck_service.cli.load.thresholds import Thresholds

LOWEST_RATE, HIGHEST_RATE = 1, 1_000_000

_PRECISION = 1.05
"""The search ends when a rate that failed is within this factor of one that passed."""
_LEAST_SHARE_KEPT_UP = 0.98
_WARM_UP_CONCURRENCY = 8
_FULL_SHARE_OF_CONCURRENCY = 0.8


class Limit(StrEnum):
    """Why a search found no higher rate."""

    SERVER = "server"
    GENERATOR = "generator"
    TIME = "time"
    OUTAGE = "outage"
    WRONG_ANSWERS = "wrongAnswers"
    INTERRUPT = "interrupt"


class Step(NamedTuple):
    """A run at one rate, and what it missed."""

    rate: float
    report: Report
    missed: list[str]


@dataclass(frozen=True)
class Search:
    """A finished search."""

    warm_up: Report
    steps: Sequence[Step]
    limit: Limit
    generator_signs: Sequence[str] = ()
    """Why the generator is taken for the limit, where it is."""

    @property
    def passed(self) -> Step | None:
        """The step at the capacity. A server that answers wrongly has none."""
        return None if self.limit is Limit.WRONG_ANSWERS else _bounds(self.steps)[0]

    @property
    def failed(self) -> Step | None:
        """The step at the lowest rate that failed."""
        return _bounds(self.steps)[1]


def find_capacity(
    generator: Generator,
    plan: Plan,
    thresholds: Thresholds,
    time_limit: float,
    least_concurrency: int = 1,
    clock: Callable[[], float] = time.monotonic,
) -> Search:
    """Warm up, then run the plan at one rate after another, while a step fits in `time_limit`.

    The plan's rate is that of the warm-up and the first step. Without one, the warm-up has a few
    calls in flight, and the first step is at half of its throughput.
    """
    assert plan.seconds, "a step has a length"
    last_start = clock() + time_limit - plan.seconds
    few = min(max(_WARM_UP_CONCURRENCY, least_concurrency), plan.concurrency)
    latest = warm_up = generator.run(plan if plan.rate else replace(plan, concurrency=few))
    first_rate = plan.rate or _rounded(warm_up.summary()["throughput"] / 2)
    steps: list[Step] = []
    try:
        while not (latest.was_interrupted or latest.wrong_answers):
            # After the last step too, or one that failed as the server died would set the result.
            state = generator.drain(min(DRAIN_SECONDS, last_start - clock()))
            is_late = clock() > last_start
            if state is ServerState.GONE or (state is ServerState.BUSY and not is_late):
                return Search(warm_up, steps, Limit.OUTAGE)
            if not (rate := _next_rate(steps) if steps else first_rate):
                signs = list(_generator_signs(steps, plan.concurrency))
                return Search(warm_up, steps, Limit.GENERATOR if signs else Limit.SERVER, signs)
            if is_late:
                return Search(warm_up, steps, Limit.TIME)
            latest = generator.run(replace(plan, rate=rate))
            steps.append(Step(rate, latest, list(_missed(latest, thresholds))))
    except KeyboardInterrupt:
        return Search(warm_up, steps, Limit.INTERRUPT)
    return Search(warm_up, steps, Limit.WRONG_ANSWERS if latest.wrong_answers else Limit.INTERRUPT)


def _missed(report: Report, thresholds: Thresholds) -> Iterator[str]:
    if report.was_interrupted:
        yield "interrupted"
        return
    if (share := report.share_kept_up()) < _LEAST_SHARE_KEPT_UP:
        yield f"calls ended at only {math.floor(round(100 * share, 6))}% of the rate"
    elif unsent := report.errors[NOT_SENT]:
        yield f"{unsent:,} calls could not be sent in time"
    # That threshold is for the capacity, and would fail every step below it.
    yield from replace(thresholds, min_throughput=None).missed(report.summary())


def _bounds(steps: Sequence[Step]) -> tuple[Step | None, Step | None]:
    """The lowest step that failed, after the highest below it. A rate's last step counts."""
    by_rate = {step.rate: step for step in steps if not step.report.was_interrupted}
    passed = None
    for _, step in sorted(by_rate.items()):
        if step.missed:
            return passed, step
        passed = step
    return passed, None


def _next_rate(steps: Sequence[Step]) -> float | None:
    passed, failed = _bounds(steps)
    if not failed:
        assert passed
        return _rounded(2 * passed.rate) if passed.rate < HIGHEST_RATE else None
    if not passed and failed.rate > LOWEST_RATE:
        return _rounded(failed.rate / 4)
    if passed and failed.rate > _PRECISION * passed.rate:
        return _rounded(math.sqrt(passed.rate * failed.rate), lowest=0)
    # The rate that sets the result must fail twice, so that one stall cannot lower it.
    return failed.rate if sum(step.rate == failed.rate for step in steps) < 2 else None


def _rounded(rate: float, lowest: float = LOWEST_RATE) -> float:
    return float(f"{min(max(rate, lowest), HIGHEST_RATE):.3g}")


def _generator_signs(steps: Sequence[Step], concurrency: int) -> Iterator[str]:
    passed, failed = _bounds(steps)
    if not failed:
        yield f"it starts at most {HIGHEST_RATE:,} calls a second"
        return
    yield from failed.report.generator_overloads()
    if passed and failed.report.held_back:
        # A full server holds calls back too, so ask how many an idle one would have in flight.
        quickest = min(percentile(step.report.latencies(), 50) for step in steps if not step.missed)
        if failed.rate * quickest / 1000 > _FULL_SHARE_OF_CONCURRENCY * concurrency:
            yield f"that rate needs more than {concurrency:,} in flight: raise --concurrency"
