"""The flags of `numdeck load`, in groups that each reach the command as one parameter."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from numdeck import Tls
from numdeck_service.cli import terminal
from numdeck_service.cli.arguments import Amount, NumberRange
from numdeck_service.cli.connection import Access, Command, split_address, was_typed
from numdeck_service.cli.load.driver import Plan
from numdeck_service.cli.load.mixes import MIXES
from numdeck_service.cli.load.outputs import Outputs
from numdeck_service.cli.load.request_file import MAX_REQUESTS
from numdeck_service.cli.load.thresholds import Thresholds
from numdeck_service.cli.load.transports import Target, TransportName

Decorator = Callable[[Command], Command]

_USUAL_PORTS = {"grpc": 50051, "rest": 8080, "connect": 8080, "http": 80, "https": 443}
_USUAL_SECONDS = 10
_USUAL_STEP_SECONDS = 5
_USUAL_STEPS_IN_THE_TIME_LIMIT = 24
_USUAL_CONCURRENCY = 8
_MOST_IN_FLIGHT_AT_A_RATE = 256
_LONGEST_LIST = 50
_THOUSANDS = re.compile(r"^\d,\d{3}(?![\d.])|,0\d\d(?![\d.])")
"""As in 1,500 or 20,000. 50,100 is two rates."""
_OUTPUT_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@dataclass(frozen=True)
class Calls:
    """Which requests to send."""

    mix: str | None
    variants: Sequence[str]
    seed: str
    distinct: int | None
    file: str | None

    def __post_init__(self) -> None:
        if self.file and any(map(was_typed, ["mix", "variants", "seed", "distinct"])):
            raise click.UsageError(
                "--requests cannot go with --mix, --variant, --seed or --distinct"
            )


@dataclass(frozen=True)
class Pace:
    """How fast to send, and for how long."""

    concurrency: int | None
    rates: Sequence[float]
    find_capacity: bool
    count: int | None
    duration: float | None
    time_limit: float | None
    timeout: float
    processes: int

    def __post_init__(self) -> None:
        if self.time_limit and not self.find_capacity:
            raise click.UsageError("--time-limit needs --find-capacity; --duration ends other runs")
        if self.find_capacity and self.count:
            raise click.UsageError(
                "--find-capacity cannot go with --count; give each step's --duration"
            )
        if self.find_capacity and len(self.rates) > 1:
            raise click.UsageError("--find-capacity takes one --rate, at which it starts")
        if self.find_capacity and self.search_seconds < 3 * self._step_seconds:
            least = f"{3 * self._step_seconds:g} s"
            raise click.UsageError(f"--time-limit must be at least three times --duration, {least}")
        if self.plan.concurrency < self.processes:
            raise click.UsageError("--concurrency must be at least --processes, which share it")

    @property
    def plan(self) -> Plan:
        """The plan of the run, or of its first stage."""
        is_at_a_rate = self.rates or self.find_capacity
        usual = _MOST_IN_FLIGHT_AT_A_RATE if is_at_a_rate else _USUAL_CONCURRENCY
        seconds = self.duration or (None if self.count else _USUAL_SECONDS)
        return Plan(
            self.concurrency or max(usual, self.processes),
            self.rates[0] if self.rates else None,
            self.count,
            self._step_seconds if self.find_capacity else seconds,
            self.timeout,
        )

    @property
    def search_seconds(self) -> float:
        # A short step still needs its pause, and its answers checked.
        step = max(self._step_seconds, _USUAL_STEP_SECONDS)
        return self.time_limit or _USUAL_STEPS_IN_THE_TIME_LIMIT * step

    @property
    def _step_seconds(self) -> float:
        return self.duration or _USUAL_STEP_SECONDS


def read_target(server: str | None, transport: TransportName | None, access: Access) -> Target:
    scheme, _, address = (server or "").rpartition("://")
    if not scheme:
        transport = transport or "grpc"
        address = address or f"127.0.0.1:{_USUAL_PORTS[transport]}"
        return Target(transport, *split_address(address), access)
    if scheme not in ("http", "https") or transport == "grpc":
        message = "--server must be HOST:PORT for gRPC; an http(s):// URL is for REST or Connect"
        raise click.UsageError(message)
    if scheme == "http" and access.tls:
        raise click.UsageError("--server must start with https:// to use TLS")
    address = address.removesuffix("/")
    if ":" not in address.rpartition("]")[2]:
        address += f":{_USUAL_PORTS[scheme]}"
    if scheme == "https":
        access = replace(access, tls=access.tls or Tls())
    return Target(transport or "rest", *split_address(address), access)


def _group(parameter: str, kind: type[Any], *options: Decorator) -> Decorator:
    """Give a command these options as one parameter, a dataclass with a field for each."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_group(**given: Any) -> None:
            group = kind(**{field.name: given.pop(field.name) for field in fields(kind)})
            command(**given, **{parameter: group})

        for option in reversed(options):
            option(with_group)
        return with_group

    return decorate


def _listed(ctx: click.Context, param: click.Parameter, typed: Iterable[str]) -> list[str]:
    items = [item.strip() for word in typed for item in word.split(",")]
    if len(items) > _LONGEST_LIST:
        raise click.BadParameter(f"must list at most {_LONGEST_LIST}")
    return items


def _rates(ctx: click.Context, param: click.Parameter, typed: Sequence[str]) -> list[float]:
    for word in filter(_THOUSANDS.search, typed):
        advice = "write a rate without commas, and repeat --rate for each stage"
        raise click.BadParameter(f"{word} could have a comma for thousands: {advice}")
    return [Amount().convert(item, param, ctx) for item in _listed(ctx, param, typed)]


calls_options = _group(
    "calls",
    Calls,
    click.option(
        "--mix",
        type=click.Choice(list(MIXES)),
        help="Solver calls only (the default), a class handing in, or worst-case hands.",
    ),
    click.option(
        "--variant",
        "variants",
        metavar="NAME,...",
        multiple=True,
        callback=_listed,
        help="Play the mix with these variants of the server's.",
    ),
    click.option("--seed", default="load", help="Any text, which fixes the requests."),
    click.option(
        "--distinct",
        type=click.IntRange(1, MAX_REQUESTS),
        metavar="N",
        help="Different requests to cycle through; 1,000 if absent, or 50 of the worst.",
    ),
    click.option(
        "--requests",
        "file",
        metavar="FILE",
        help='Send these in place of a mix: a batch, or lines such as {"deal": {"seed": "a"}}.',
    ),
)

pace_options = _group(
    "pace",
    Pace,
    click.option(
        "--concurrency",
        type=click.IntRange(1, 4096),
        metavar="N",
        help="Calls in flight; 8 if absent. At a rate, the most in flight; 256 if absent.",
    ),
    click.option(
        "--rate",
        "rates",
        metavar="N,...",
        multiple=True,
        callback=_rates,
        help="Start this many calls a second. Several rates are stages, run in turn.",
    ),
    click.option(
        "--find-capacity", is_flag=True, help="Find the highest rate that meets the thresholds."
    ),
    click.option(
        "--count",
        type=click.IntRange(1, 10**8),
        metavar="N",
        help="Stop a run or stage at N calls.",
    ),
    click.option(
        "--duration",
        type=Amount(),
        metavar="SECONDS",
        help="The length of a run or stage (10 with no --count), or of a search's step (5).",
    ),
    click.option(
        "--time-limit",
        type=Amount(),
        metavar="SECONDS",
        help="For the whole of a search; 120 if absent, or 24 longer steps.",
    ),
    click.option(
        "--timeout",
        type=Amount(),
        metavar="SECONDS",
        default=15,
        help="For each call; 15 if absent.",
    ),
    click.option(
        "--processes",
        type=click.IntRange(1, 64),
        metavar="N",
        default=1,
        help="Share the load between N processes.",
    ),
)

threshold_options = _group(
    "thresholds",
    Thresholds,
    click.option("--max-p50", type=Amount(), metavar="MS", help="Fail above this median latency."),
    click.option("--max-p95", type=Amount(), metavar="MS", help="Fail above this 95th percentile."),
    click.option("--max-p99", type=Amount(), metavar="MS", help="Fail above this 99th percentile."),
    click.option(
        "--min-throughput", type=Amount(), metavar="N", help="Fail below N answers a second."
    ),
    click.option(
        "--max-errors",
        type=NumberRange(0, 100),
        metavar="PERCENT",
        default=0,
        help="Fail if more of the calls fail; 0 if absent.",
    ),
)

output_options = _group(
    "outputs",
    Outputs,
    terminal.json_option,
    click.option("--save", type=_OUTPUT_FILE, help="Write the JSON to this file."),
    click.option("--report", type=_OUTPUT_FILE, help="Write an HTML page with charts."),
)
