"""Runs at given rates, one after another."""

from collections.abc import Sequence
from dataclasses import replace

from numdeck_service.cli.load.driver import Plan
from numdeck_service.cli.load.generator import Generator
from numdeck_service.cli.load.report import Report


def run_stages(generator: Generator, plan: Plan, rates: Sequence[float]) -> list[Report]:
    """Run the plan at each rate. Ctrl-C ends it early, with the stages so far."""
    reports: list[Report] = []
    try:
        for rate in rates:
            if reports:
                generator.drain()
            reports.append(generator.run(replace(plan, rate=rate)))
            if reports[-1].was_interrupted:
                break
    except KeyboardInterrupt:
        if not reports:
            raise
        reports[-1].was_interrupted = True
    return reports
