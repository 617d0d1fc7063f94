"""`numdeck load`: its flags, its page and its thresholds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

import click
from rich.console import RenderableType

from numdeck import Tls
from numdeck_service.cli import terminal
from numdeck_service.cli.arguments import Amount
from numdeck_service.cli.connection import Access, access_options, split_address
from numdeck_service.cli.load import MIXES, Plan, Report, Target, UnreachableError, mix, run
from numdeck_service.cli.load.report import PERCENTILES
from numdeck_service.cli.terminal import bar, counted, facts, table, text

Summary = dict[str, Any]

_USUAL_PORTS = {"grpc": 50051, "rest": 8080, "http": 80, "https": 443}
_USUAL_SECONDS = 10
_USUAL_CONCURRENCY = 8
_MOST_IN_FLIGHT_AT_A_RATE = 256


class _ThresholdError(click.ClickException):
    exit_code = 3


@click.command()
@click.option(
    "--server",
    metavar="ADDRESS",
    help="HOST:PORT, or an http(s):// URL for REST. If absent, 127.0.0.1 on the usual port.",
)
@click.option("--transport", type=click.Choice(["grpc", "rest"]), help="grpc if absent.")
@click.option(
    "--mix",
    "mix_name",
    type=click.Choice(list(MIXES)),
    default="solver",
    help="Solver calls only (the default), a class handing in, or worst-case hands.",
)
@click.option("--seed", default="load", help="Any text, which fixes the requests.")
@click.option(
    "--distinct",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Different requests to cycle through; 1,000 if absent, or 50 of the worst.",
)
@click.option(
    "--concurrency",
    type=click.IntRange(1, 4096),
    metavar="N",
    help="Calls in flight; 8 if absent. With --rate, the most in flight; 256 if absent.",
)
@click.option("--rate", type=Amount(), metavar="N", help="Start this many calls a second.")
@click.option("--count", type=click.IntRange(1, 10**8), metavar="N", help="Stop after N calls.")
@click.option(
    "--duration", type=Amount(), metavar="SECONDS", help="Stop after this long; 10 with no --count."
)
@click.option(
    "--timeout", type=Amount(), metavar="SECONDS", default=15, help="For each call; 15 if absent."
)
@click.option("--max-p50", type=Amount(), metavar="MS", help="Fail above this median latency.")
@click.option("--max-p95", type=Amount(), metavar="MS", help="Fail above this 95th percentile.")
@click.option("--max-p99", type=Amount(), metavar="MS", help="Fail above this 99th percentile.")
@click.option("--min-throughput", type=Amount(), metavar="N", help="Fail below N answers a second.")
@click.option(
    "--max-errors",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    default=0,
    help="Fail if more of the calls fail; 0 if absent.",
)
@terminal.json_option
@access_options
def load(
    server: str | None,
    transport: Literal["grpc", "rest"] | None,
    mix_name: str,
    seed: str,
    distinct: int | None,
    concurrency: int | None,
    rate: float | None,
    count: int | None,
    duration: float | None,
    timeout: float,
    as_json: bool,
    access: Access,
    **thresholds: Any,
) -> None:
    """Put a server of yours under load, check its answers, and report.

    It exits with 3 if an answer is wrong or a threshold is missed.

    \b
    numdeck load --mix class --concurrency 16 --duration 30
    numdeck load --transport rest --rate 500 --max-p99 20
    """
    target = _target(server, transport, access)
    concurrency = concurrency or (_MOST_IN_FLIGHT_AT_A_RATE if rate else _USUAL_CONCURRENCY)
    plan = Plan(concurrency, rate, count, duration or (None if count else _USUAL_SECONDS), timeout)
    summary: Summary = {
        "server": target.address,
        "transport": target.transport,
        "mix": mix_name,
        "seed": seed,
        "concurrency": concurrency,
        "rate": rate,
    } | _run(target, mix_name, seed, distinct, plan).summary()
    summary["missed"] = list(_missed(summary, thresholds))
    if as_json:
        terminal.show_json(summary)
    else:
        terminal.show(_page(summary))
    if summary["interrupted"]:
        raise click.Abort
    if summary["missed"]:
        raise _ThresholdError("; ".join(summary["missed"]))


def _target(
    server: str | None, transport: Literal["grpc", "rest"] | None, access: Access
) -> Target:
    scheme, _, address = (server or "").rpartition("://")
    if not scheme:
        transport = transport or "grpc"
        address = address or f"127.0.0.1:{_USUAL_PORTS[transport]}"
        return Target(transport, *split_address(address), access)
    if scheme not in ("http", "https") or transport == "grpc":
        raise click.UsageError("--server must be HOST:PORT for gRPC; an http(s):// URL is for REST")
    if scheme == "http" and access.tls:
        raise click.UsageError("--server must start with https:// to use TLS")
    address = address.removesuffix("/")
    if ":" not in address.rpartition("]")[2]:
        address += f":{_USUAL_PORTS[scheme]}"
    if scheme == "https":
        access = replace(access, tls=access.tls or Tls())
    return Target("rest", *split_address(address), access)


def _run(target: Target, mix_name: str, seed: str, distinct: int | None, plan: Plan) -> Report:
    size = distinct or MIXES[mix_name].size
    with terminal.progress("Load") as advance:

        def watch(share: float, report: Report) -> None:
            so_far = f"{report.calls:,} calls, {report.errors.total():,} failed"
            advance(share, so_far if share < 1 else f"{so_far}; checking the answers")

        advance(0, "preparing the requests")
        requests = mix(mix_name, seed, min(size, plan.count or size))
        try:
            return run(target, requests, plan, watch)
        except UnreachableError as error:
            message = f"the first call to {target.address} over {target.transport} failed: {error}"
            raise click.ClickException(message) from None


def _missed(summary: Summary, thresholds: dict[str, Any]) -> Iterator[str]:
    if summary["wrongAnswers"]:
        yield counted(summary["wrongAnswers"], "wrong answer")
    failed, allowed = summary["calls"] - summary["answered"], thresholds["max_errors"]
    if not 100 * failed <= allowed * summary["calls"]:
        yield f"{failed:,} of {summary['calls']:,} calls failed, more than {allowed:g}%"
    if (least := thresholds["min_throughput"]) and summary["throughput"] < least:
        yield f"throughput is {summary['throughput']:g} a second, below {least:g}"
    if not summary["answered"]:
        yield "no call was answered"
        return
    for name, measured in summary["latencyMs"].items():
        if (most := thresholds.get(f"max_{name}")) and measured > most:
            yield f"{name} is {measured:g} ms, above {most:g}"


def _page(summary: Summary) -> Iterator[RenderableType]:
    pace = f"{summary['concurrency']} at a time"
    if summary["rate"]:
        pace = f"{summary['rate']:g} a second, at most {pace}"
    errors = [f"{row['calls']:,} {status}" for status, row in summary["errors"].items()]
    yield facts(
        [
            ("Server", f"{summary['server']} over {summary['transport']}"),
            ("Load", f"{summary['mix']} mix, seed {summary['seed']}, {pace}"),
            ("Calls", f"{summary['calls']:,} in {summary['seconds']:.2f} s"),
            ("Throughput", f"{summary['throughput']:,.1f} answers a second"),
            ("Errors", ", ".join(errors) or "none"),
            ("Wrong answers", f"{summary['wrongAnswers']:,} of {summary['answered']:,}"),
            *(("", fault) for fault in summary["faults"]),
            ("Generator", f"{summary['generator']['cpuShare']:.0%} of a core"),
        ]
    )
    answered = {"calls": summary["answered"], "latencyMs": summary["latencyMs"]}
    rows = [
        (name, f"{row['calls']:,}", *(f"{ms:,.2f}" for ms in row["latencyMs"].values()))
        for name, row in ({"All answered": answered} | summary["byRpc"] | summary["errors"]).items()
        if row["calls"]
    ]
    yield ""
    yield table(["Latency, ms", ">Calls", *(f">{name}" for name in PERCENTILES)], rows)
    if buckets := {bucket["upToMs"]: bucket["calls"] for bucket in summary["histogram"]}:
        largest = max(buckets.values())
        bars = [(f"{limit:,g}", f"{n:,}", bar(n, largest)) for limit, n in buckets.items()]
        yield ""
        yield table([">Up to, ms", ">Calls", ""], bars)
    if reasons := summary["generator"]["bottleneck"]:
        yield ""
        yield text(f"The generator is a bottleneck: {'; '.join(reasons)}.", "bold yellow")
