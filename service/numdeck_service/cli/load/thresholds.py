"""What a run must meet."""

from collections.abc import Iterator
from dataclasses import dataclass

from numdeck_service.cli.load.report import Summary
from numdeck_service.cli.terminal import counted


@dataclass(frozen=True)
class Thresholds:
    """Latencies in milliseconds, answers a second, and the percentage of calls that may fail."""

    max_p50: float | None = None
    max_p95: float | None = None
    max_p99: float | None = None
    min_throughput: float | None = None
    max_errors: float = 0

    @property
    def latencies(self) -> dict[str, float]:
        """The limits that are set, by percentile."""
        limits = {"p50": self.max_p50, "p95": self.max_p95, "p99": self.max_p99}
        return {name: most for name, most in limits.items() if most}

    def missed(self, figures: Summary) -> Iterator[str]:
        if figures["wrongAnswers"]:
            yield counted(figures["wrongAnswers"], "wrong answer")
        calls, failed = figures["calls"], figures["calls"] - figures["answered"]
        if not 100 * failed <= self.max_errors * calls:
            yield f"{failed:,} of {calls:,} calls failed, more than {self.max_errors:g}%"
        if (least := self.min_throughput) and figures["throughput"] < least:
            yield f"throughput is {figures['throughput']:g} a second, below {least:g}"
        if not figures["answered"]:
            yield "no call was answered"
            return
        for name, most in self.latencies.items():
            if (measured := figures["latencyMs"][name]) > most:
                yield f"{name} is {measured:g} ms, above {most:g}"
