"""A saved run in words and rows, for the terminal and the HTML page alike."""

from collections.abc import Iterator
from typing import NamedTuple

from numdeck_service.cli.load.report import PERCENTILES, Summary
from numdeck_service.cli.load.results import number, per_second
from numdeck_service.cli.requests import file_name
from numdeck_service.cli.terminal import counted

BY_RATE_NOTE = "Latencies are in milliseconds. CPU is the generator's share of a core."

_PERCENTILE_HEADINGS = [f">{name}" for name in PERCENTILES]


class Table(NamedTuple):
    """A heading that starts with > is of a column set to the right."""

    headings: list[str]
    rows: list[list[str]]


def runs_of(summary: Summary) -> list[Summary]:
    """The steps of a search, or the stages. A plain run has none."""
    runs: list[Summary] = summary.get("steps") or summary.get("stages", [])
    return runs


def latency_limits(summary: Summary) -> dict[str, float]:
    """The thresholds in milliseconds, by percentile."""
    thresholds = summary["settings"]["thresholds"]
    return {name: ms for name in PERCENTILES if (ms := thresholds.get(f"max{name.upper()}"))}


def setup(summary: Summary) -> Iterator[tuple[str, str]]:
    settings = summary["settings"]
    yield "Server", f"{settings['server']} over {settings['transport']}"
    yield "Load", f"{_requests(settings)}, {_pace(settings)}"
    if limits := [f"{at} at most {number(ms)} ms" for at, ms in latency_limits(summary).items()]:
        errors = f"errors at most {settings['thresholds']['maxErrors']:g}%"
        yield "Thresholds", ", ".join([*limits, errors])


def origin(summary: Summary) -> Iterator[tuple[str, str]]:
    versions = (f"{name} {version}" for name, version in summary["versions"].items() if version)
    yield "Date", summary["date"].replace("T", " ").replace("+00:00", " UTC")
    yield "Versions", ", ".join(versions)


def figures(summary: Summary) -> Iterator[tuple[str, str]]:
    errors = [f"{row['calls']:,} {status}" for status, row in summary["errors"].items()]
    processes = summary["settings"]["processes"]
    busiest = f", in the busiest of {processes} processes" if processes > 1 else ""
    yield "Calls", f"{summary['calls']:,} in {summary['seconds']:.2f} s"
    yield "Throughput", f"{summary['throughput']:,.1f} answers a second"
    yield "Errors", ", ".join(errors) or "none"
    yield "Wrong answers", f"{summary['wrongAnswers']:,} of {summary['answered']:,}"
    yield from (("", fault) for fault in summary["faults"])
    yield "Generator", f"{summary['generator']['cpuShare']:.0%} of a core{busiest}"


def scope(summary: Summary) -> str:
    """What the figures at the top of the JSON are of."""
    if "steps" not in summary:
        return "All stages together" if "stages" in summary else "The whole run"
    return f"At {per_second(summary['rate'])}" if summary["steps"] else "The warm-up"


def by_rate(summary: Summary, with_reasons: bool) -> Table:
    headings = [">Rate", ">Answers/s", *_PERCENTILE_HEADINGS, ">Errors", ">CPU", "Result"]
    rows = [
        [
            number(run["rate"]),
            f"{run['throughput']:,.1f}",
            *_latencies(run),
            f"{run['calls'] - run['answered']:,}",
            f"{run['generator']['cpuShare']:.0%}",
            _result(run, with_reasons),
        ]
        for run in runs_of(summary)
    ]
    return Table(headings, rows)


def by_rpc(summary: Summary) -> Table:
    answered = {"calls": summary["answered"], "latencyMs": summary["latencyMs"]}
    rows = [
        [name, f"{row['calls']:,}", *_latencies(row)]
        for name, row in ({"All answered": answered} | summary["byRpc"] | summary["errors"]).items()
        if row["calls"]
    ]
    return Table(["Latency, ms", ">Calls", *_PERCENTILE_HEADINGS], rows)


def warnings(summary: Summary) -> Iterator[str]:
    """Where the generator was a bottleneck. A search says that in its conclusion."""
    for run in [] if "steps" in summary else summary.get("stages", [summary]):
        if reasons := run["generator"]["bottleneck"]:
            where = f" at {per_second(run['rate'])}" if "stages" in summary else ""
            yield f"The generator is a bottleneck{where}: {'; '.join(reasons)}."


def _result(run: Summary, with_reasons: bool) -> str:
    if run["interrupted"]:
        return "interrupted"
    if not run["missed"]:
        return "met"
    return "; ".join(run["missed"]) if with_reasons else "missed"


def _requests(settings: Summary) -> str:
    if settings["requests"]:
        return f"{counted(settings['distinct'], 'request')} from {file_name(settings['requests'])}"
    variants = f" of {', '.join(settings['variants'])}" if settings["variants"] else ""
    return f"{settings['mix']} mix{variants}, seed {settings['seed']}"


def _pace(settings: Summary) -> str:
    at_a_time = f"{settings['concurrency']} at a time"
    if settings["findCapacity"]:
        return f"steps of {settings['duration']:g} s, at most {at_a_time}"
    if settings["rates"]:
        return f"{' then '.join(map(number, settings['rates']))} a second, at most {at_a_time}"
    return at_a_time


def _latencies(row: Summary) -> list[str]:
    latencies = row["latencyMs"]
    return [f"{latencies[name]:,.2f}" if latencies else "-" for name in PERCENTILES]
