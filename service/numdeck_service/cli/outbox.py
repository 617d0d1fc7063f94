"""`numdeck outbox`, which lists and sends the grades that wait for a gradebook."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.lti.delivery import Delivery
from numdeck_service.classroom.lti.keys import ToolKeys
from numdeck_service.classroom.lti.outbox import Outbox, WaitingGrade, cell_in
from numdeck_service.classroom.lti.platforms import Registrations
from numdeck_service.classroom.lti.services import Services
from numdeck_service.classroom.lti.settings import LtiSettings, naming_setting
from numdeck_service.cli import terminal
from numdeck_service.flags import flag, variable

_HEADINGS = ["Handed in", "Course and activity", "User ID", ">Score"]
_OUTCOMES = {
    Outcome.SAVED: "saved",
    Outcome.NO_SHEET: "saved without its sheet",
    Outcome.UNCONFIRMED: "accepted",
    Outcome.OVERRIDDEN: "accepted, but the cell is overridden",
    Outcome.CHANGED: "saved, and since changed",
    Outcome.KEPT_EARLIER: "an earlier attempt counts",
    Outcome.KEPT_LATER: "a later attempt counts",
    Outcome.KEPT_OTHER: "not sent, since the cell has another grade",
}


def _as_for_serve(name: str, required: bool = True) -> Callable[[Any], Any]:
    return click.option(
        flag(name),
        envvar=variable(name),
        show_envvar=True,
        required=required,
        type=click.Path(path_type=Path),
        help="As for `numdeck serve`.",
    )


@click.group()
def outbox() -> None:
    """List or send the grades that wait for a gradebook. A server may be running meanwhile."""


@outbox.command("list")
@_as_for_serve("lti_keys")
@_as_for_serve("state_dir", required=False)
def list_all(lti_keys: Path, state_dir: Path | None) -> None:
    """List the waiting grades, the oldest first."""
    opened, grades, unopened = _open(_keys(lti_keys), state_dir)
    rows = [_row(grade) for grade in grades.values()]
    _show(opened, _HEADINGS, rows, unopened)


@outbox.command()
@_as_for_serve("lti_keys")
@_as_for_serve("lti_platforms")
@_as_for_serve("state_dir", required=False)
def resend(lti_keys: Path, lti_platforms: Path, state_dir: Path | None) -> None:
    """Try each waiting grade now. Exit with 1 unless the gradebooks have taken them all."""
    keys = _keys(lti_keys)
    with naming_setting("lti_platforms", lti_platforms, click.ClickException):
        services = Services(keys, Registrations.read_file(lti_platforms))
    opened, grades, unopened = _open(keys, state_dir)
    _show_each_warning_once()
    outcomes = asyncio.run(_send_all(opened, services, grades))
    rows = [[*_row(grade), _in_words(outcomes[name])] for name, grade in grades.items()]
    _show(opened, [*_HEADINGS, "Outcome"], rows, unopened)
    if unopened or not all(each.is_settled for each in outcomes.values() if each):
        click.get_current_context().exit(1)


async def _send_all(
    opened: Outbox, services: Services, names: Iterable[str]
) -> dict[str, Outcome | None]:
    outcomes = {}

    async def send(of_cell: dict[str, None]) -> None:
        async for name, outcome in Delivery(opened, services).try_in_order(of_cell):
            outcomes[name] = outcome

    cells = groupby(sorted(names, key=cell_in), cell_in)
    await asyncio.gather(*(send(dict.fromkeys(of_cell)) for _, of_cell in cells))
    return outcomes


def _in_words(outcome: Outcome | None) -> str:
    if not outcome:
        return "taken up by a server"
    if outcome.is_waiting:
        return "still waits"
    return _OUTCOMES.get(outcome, "refused, and removed")


def _show_each_warning_once() -> None:
    """They give the platforms' reasons, which a whole class shares."""
    shown = Counter[str]()

    def is_new(record: logging.LogRecord) -> bool:
        shown[record.getMessage()] += 1
        return shown[record.getMessage()] == 1

    handler = logging.StreamHandler()
    handler.addFilter(is_new)
    logging.basicConfig(format="%(message)s", handlers=[handler])


def _keys(path: Path) -> ToolKeys:
    with naming_setting("lti_keys", path, click.ClickException):
        return ToolKeys.read(path)


def _open(
    keys: ToolKeys, state_dir: Path | None
) -> tuple[Outbox, dict[str, WaitingGrade], list[str]]:
    """The outbox, its grades by name, and a line on each file that cannot be opened."""
    opened = Outbox(LtiSettings(state_dir=state_dir).state_folder, keys)
    with naming_setting("state_dir", opened.folder, click.ClickException):
        names = opened.names()
    grades, unopened = {}, []
    for name in names:
        try:
            if grade := opened.get(name):
                grades[name] = grade
        except OSError as error:
            unopened.append(f"{name} cannot be opened: {error.strerror}.")
    return opened, grades, unopened


def _row(grade: WaitingGrade) -> list[str]:
    cell, score = grade.cell, grade.score
    when = f"{score.handed_in_at:%Y-%m-%d %H:%M %Z}"
    return [when, cell.place, cell.user_id, f"{score.points}/{score.maximum}"]


def _show(opened: Outbox, headings: list[str], rows: list[list[str]], unopened: list[str]) -> None:
    table = [terminal.table(headings, rows)] if rows else []
    left = terminal.counted(len(opened.names()), "grade")
    terminal.show([*table, *unopened, f"{left} in {opened.folder}"])
