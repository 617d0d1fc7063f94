"""A saved run as one HTML page, which needs no script and no other file."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import jinja2

from numdeck_service.cli.failures import escape_controls
from numdeck_service.cli.load import tables
from numdeck_service.cli.load.charts import Axis, Chart, Point, Rule
from numdeck_service.cli.load.report import Summary
from numdeck_service.cli.load.results import number

_CHARTED = ("p50", "p95", "p99")


def html_page(summary: Summary) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=lambda value: escape_controls(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = number
    page = templates.get_template("report.html")
    return page.render(run=summary, tables=tables, charts=list(_charts(summary)))


def _charts(summary: Summary) -> Iterator[Chart]:
    runs = [run for run in tables.runs_of(summary) if not run["interrupted"]] or [summary]
    # Of two steps at one rate, the later counts. A run with no rate is at its throughput.
    by_rate = {run["rate"] or run["throughput"]: run for run in runs}
    rates = Axis.linear("Calls a second", by_rate)
    capacity = [Rule("capacity", summary["capacity"])] if summary.get("capacity") else []
    yield _latency_chart("Latency against rate", rates, sorted(by_rate.items()), summary, capacity)

    ends = [round(end, 2) for end in accumulate(row["seconds"] for row in summary["series"])]
    by_second = list(zip(ends, summary["series"], strict=True))
    seconds = Axis.linear("Seconds of load", ends)
    yield _latency_chart("Latency over time", seconds, by_second, summary)

    lines: dict[str, list[Point]] = {
        "answered": [(at, row["throughput"]) for at, row in by_second],
        "rate": [(at, row["rate"]) for at, row in by_second],
        "failed": [(at, _failed_a_second(row)) for at, row in by_second],
    }
    lines = {name: line for name, line in lines.items() if any(calls for _, calls in line)}
    calls = Axis.linear("Calls a second", (n or 0 for line in lines.values() for _, n in line))
    yield Chart("Calls over time", seconds, calls, lines)


def _failed_a_second(row: Summary) -> float:
    return float(round((row["calls"] - row["answered"]) / row["seconds"], 2))


def _latency_chart(
    title: str,
    x: Axis,
    rows: Sequence[tuple[float, Summary]],
    summary: Summary,
    x_rules: Sequence[Rule] = (),
) -> Chart:
    lines = {
        name: [(at, row["latencyMs"] and row["latencyMs"][name]) for at, row in rows]
        for name in _CHARTED
    }
    limits = [Rule(f"{name} limit", most) for name, most in tables.latency_limits(summary).items()]
    measured = (ms for line in lines.values() for _, ms in line if ms)
    y = Axis.logarithmic("Milliseconds, log scale", [*measured, *(rule.value for rule in limits)])
    return Chart(title, x, y, lines, x_rules, limits)
