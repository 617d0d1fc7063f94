"""`numdeck load`."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial

import click
from pydantic.alias_generators import to_camel

from numdeck_service.cli import terminal
from numdeck_service.cli.connection import Access, access_options, was_typed
from numdeck_service.cli.failures import ThresholdError
from numdeck_service.cli.load import flags, results
from numdeck_service.cli.load.capacity import find_capacity
from numdeck_service.cli.load.compare import compare
from numdeck_service.cli.load.flags import Calls, Pace
from numdeck_service.cli.load.generator import open_generator
from numdeck_service.cli.load.outputs import Outputs
from numdeck_service.cli.load.remote import UnreachableError, server_version
from numdeck_service.cli.load.report import Report, Summary
from numdeck_service.cli.load.stages import run_stages
from numdeck_service.cli.load.thresholds import Thresholds
from numdeck_service.cli.load.transports import TRANSPORTS, Target, TransportName
from numdeck_service.cli.load.workload import Workload, from_file, from_mix


@click.group(commands=[compare], invoke_without_command=True, subcommand_metavar="[COMMAND]")
@click.option(
    "--server",
    metavar="ADDRESS",
    help="HOST:PORT, or an http(s):// URL. If absent, 127.0.0.1 on the usual port.",
)
@click.option(
    "--transport", type=click.Choice(list(TRANSPORTS)), help="grpc if absent, or rest for a URL."
)
@flags.calls_options
@flags.pace_options
@flags.threshold_options
@flags.output_options
@access_options
def load(
    server: str | None,
    transport: TransportName | None,
    calls: Calls,
    pace: Pace,
    thresholds: Thresholds,
    outputs: Outputs,
    access: Access,
) -> None:
    """Put a server of yours under load, check its answers, and report.

    It exits with 3 if an answer is wrong or a threshold is missed.

    \b
    numdeck load --mix class --concurrency 16 --duration 30
    numdeck load --transport rest --rate 200,400,800 --max-p99 20
    numdeck load --find-capacity --report capacity.html
    """
    context = click.get_current_context()
    if context.invoked_subcommand:
        if any(map(was_typed, context.params)):
            raise click.UsageError(f"flags must come after {context.invoked_subcommand}")
        return
    target = flags.read_target(server, transport, access)
    outputs.check(calls.file)
    try:
        with terminal.progress("Load") as advance:
            advance(0, "preparing the requests")
            workload = _workload(target, calls, pace, thresholds)
            summary = _run(target, workload, pace, thresholds, advance)
    except UnreachableError as error:
        message = f"the first call to {target.address} over {target.transport} failed: {error}"
        raise click.ClickException(message) from None
    outputs.write(summary)
    if summary["interrupted"]:
        raise click.Abort
    if summary["missed"]:
        raise ThresholdError("; ".join([*summary["missed"], *_other_release(summary["versions"])]))


def _other_release(versions: Summary) -> Iterator[str]:
    """It is the likeliest cause of wrong answers."""
    if (theirs := versions["server"]) and theirs != (ours := versions["numdeck"]):
        yield f"the server runs {theirs}, but its answers are checked against {ours}"


def _workload(target: Target, calls: Calls, pace: Pace, thresholds: Thresholds) -> Workload:
    if calls.file is not None:
        return from_file(target, pace.plan, calls.file, may_fail=thresholds.max_errors > 0)
    return from_mix(target, pace.plan, calls.mix, calls.seed, calls.distinct, calls.variants)


def _run(
    target: Target,
    workload: Workload,
    pace: Pace,
    thresholds: Thresholds,
    advance: Callable[[float, str], None],
) -> Summary:
    if pace.find_capacity and not thresholds.latencies:
        thresholds = replace(thresholds, max_p99=workload.max_p99)
    plan, watch = pace.plan, partial(_show_progress, advance)
    with open_generator(
        target, workload.requests, plan, watch, pace.processes, workload.catalogue
    ) as generator:
        settings = _settings(target, workload, pace, thresholds)
        heading = results.heading(settings, server_version(target, plan.timeout))
        if pace.find_capacity:
            search = find_capacity(generator, plan, thresholds, pace.search_seconds, pace.processes)
            return heading | results.of_search(search, thresholds)
        if len(pace.rates) > 1:
            return heading | results.of_stages(run_stages(generator, plan, pace.rates), thresholds)
        return heading | results.of_run(generator.run(plan), thresholds)


def _settings(target: Target, workload: Workload, pace: Pace, thresholds: Thresholds) -> Summary:
    return {
        "server": target.address,
        "transport": target.transport,
        "tls": bool(target.access.tls),
        **workload.settings(),
        "concurrency": pace.plan.concurrency,
        "rates": list(pace.rates),
        "findCapacity": pace.find_capacity,
        "count": pace.count,
        "duration": pace.plan.seconds,
        "timeLimit": pace.search_seconds if pace.find_capacity else None,
        "timeout": pace.timeout,
        "processes": pace.processes,
        "thresholds": {to_camel(name): limit for name, limit in asdict(thresholds).items()},
    }


def _show_progress(advance: Callable[[float, str], None], share: float, report: Report) -> None:
    rate = f"{results.per_second(report.rate)}: " if report.rate else ""
    so_far = f"{rate}{report.calls:,} calls, {report.errors.total():,} failed"
    advance(share, so_far if share < 1 else f"{so_far}; checking the answers")
