"""A saved run as a page for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from numdeck_service.cli.load import tables
from numdeck_service.cli.load.report import Summary
from numdeck_service.cli.terminal import bar, facts, table, text


def terminal_page(summary: Summary) -> Iterator[RenderableType]:
    if tables.runs_of(summary):
        yield facts(tables.setup(summary))
        yield ""
        yield table(*tables.by_rate(summary, with_reasons=False))
        yield tables.BY_RATE_NOTE
        yield ""
        yield text(tables.scope(summary), "bold underline")
        yield facts(tables.figures(summary))
    else:
        yield facts([*tables.setup(summary), *tables.figures(summary)])
    yield ""
    yield table(*tables.by_rpc(summary))
    if buckets := {bucket["upToMs"]: bucket["calls"] for bucket in summary["histogram"]}:
        largest = max(buckets.values())
        bars = [(f"{limit:,g}", f"{n:,}", bar(n, largest)) for limit, n in buckets.items()]
        yield ""
        yield table([">Up to, ms", ">Calls", ""], bars)
    for warning in tables.warnings(summary):
        yield ""
        yield text(warning, "bold yellow")
    if "conclusion" in summary:
        yield ""
        yield text(summary["conclusion"], "bold")
