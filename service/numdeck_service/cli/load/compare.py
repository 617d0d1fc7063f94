"""`numdeck load compare`."""

import json
from collections.abc import Iterator, Sequence

import click
from pydantic import ValidationError
from rich.console import RenderableType

from numdeck_service.cli import terminal
from numdeck_service.cli.arguments import NumberRange
from numdeck_service.cli.failures import ThresholdError
from numdeck_service.cli.load.capacity import Limit
from numdeck_service.cli.load.comparison import Change, SavedRun, changes
from numdeck_service.cli.load.results import number
from numdeck_service.cli.requests import file_error, read_document
from numdeck_service.errors import clip

_LONGEST_SETTING = 200


@click.command()
@click.argument("before")
@click.argument("after")
@click.option(
    "--tolerance",
    type=NumberRange(0, 1000),
    metavar="PERCENT",
    help="The change that is taken for noise; 10 if absent, and 25 for p95 and p99.",
)
@click.option("--ignore-settings", is_flag=True, help="Compare runs whose loads differ.")
@terminal.json_option
def compare(
    before: str, after: str, tolerance: float | None, ignore_settings: bool, as_json: bool
) -> None:
    """Compare the JSON of two runs. It exits with 3 if AFTER is worse than BEFORE."""
    old, new = _read(before), _read(after)
    if old.kind != new.kind:
        raise click.ClickException(f"{before} is {old.kind}, but {after} is {new.kind}")
    differences = {
        name: f"{name} was {_shown(was)}, and is {_shown(now)}"
        for name, (was, now) in old.differences(new).items()
    }
    unlike = [words for name, words in differences.items() if old.shapes_the_load(name)]
    if unlike and not ignore_settings:
        advice = "--ignore-settings compares them anyway"
        raise click.ClickException(f"the loads differ: {'; '.join(unlike)} ({advice})")

    caveats = [
        f"{name} {run.caveat}" for name, run in {before: old, after: new}.items() if run.caveat
    ]
    notes = [*differences.values(), *caveats]
    found = list(changes(old, new, tolerance))
    regressions = [
        f"{change.figure} went from {number(change.before)} to {number(change.after)}"
        for change in found
        if change.verdict == "worse"
    ]
    if as_json:
        rows = [change._asdict() for change in found]
        terminal.show_json({"changes": rows, "regressions": regressions, "notes": notes})
    else:
        terminal.show(_view(found, notes))
    if regressions:
        raise ThresholdError("; ".join(regressions))


def _read(name: str) -> SavedRun:
    try:
        run = SavedRun.model_validate(read_document(name))
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}"
        raise file_error(name, f"is not what `numdeck load --json` saves ({cause})") from None
    if run.interrupted:
        raise file_error(name, "is of a run that was interrupted")
    if run.limited_by == Limit.OUTAGE:
        raise file_error(name, "is of a search in which the server stopped answering")
    return run


def _shown(setting: object) -> str:
    return clip(json.dumps(setting), _LONGEST_SETTING)


def _view(found: Sequence[Change], notes: Sequence[str]) -> Iterator[RenderableType]:
    rows = [
        (
            figure,
            number(before),
            number(after),
            f"{after / before - 1:+.1%}" if before else "",
            terminal.text(verdict, "bold red" if verdict == "worse" else ""),
        )
        for figure, before, after, verdict in found
    ]
    yield terminal.table(["Figure", ">Before", ">After", ">Change", "Verdict"], rows)
    if notes:
        yield ""
        yield from (terminal.text(f"Note: {note}.", "yellow") for note in notes)
