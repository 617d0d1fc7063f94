"""`numdeck outbox`, which lists and sends the grades that wait for a gradebook."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from numdeck_service.classroom.gradebook import Outcome
from numdeck_service.classroom.lti.delivery import Delivery
from numdeck_service.classroom.lti.keys import ToolKeys
from numdeck_service.classroom.lti.outbox import Outbox, WaitingGrade
from numdeck_service.classroom.lti.platforms import Registrations
from numdeck_service.classroom.lti.services import Services
from numdeck_service.classroom.lti.settings import LtiSettings, naming_setting
from numdeck_service.cli import terminal
from numdeck_service.flags import flag, variable

_HEADINGS = ["Handed in", "Course and activity", "User ID", ">Score"]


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
    _show(opened, _HEADINGS, rows, len(grades) + len(unopened), unopened)


@outbox.command()
@_as_for_serve("lti_keys")
@_as_for_serve("lti_platforms")
@_as_for_serve("state_dir", required=False)
def resend(lti_keys: Path, lti_platforms: Path, state_dir: Path | None) -> None:
    """Try each waiting grade now. Exit with 1 if any is left."""
    keys = _keys(lti_keys)
    with naming_setting("lti_platforms", lti_platforms, click.ClickException):
        services = Services(keys, Registrations.read_file(lti_platforms))
    opened, grades, unopened = _open(keys, state_dir)
    logging.basicConfig(format="%(message)s")  # the platforms' reasons

    async def send(name: str, grade: WaitingGrade) -> str:
        delivery = Delivery(opened, services, name, grade)
        if await delivery.try_once():
            return "still waits"
        return "sent by a server" if delivery.outcome is Outcome.SENDING else delivery.outcome

    async def send_all() -> list[str]:
        return await asyncio.gather(*map(send, grades, grades.values()))

    outcomes = asyncio.run(send_all())
    rows = [[*_row(grade), each] for grade, each in zip(grades.values(), outcomes, strict=True)]
    left = outcomes.count("still waits") + len(unopened)
    _show(opened, [*_HEADINGS, "Outcome"], rows, left, unopened)
    click.get_current_context().exit(1 if left else 0)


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


def _show(
    opened: Outbox, headings: list[str], rows: list[list[str]], left: int, unopened: list[str]
) -> None:
    table = [terminal.table(headings, rows)] if rows else []
    terminal.show([*table, *unopened, f"{terminal.counted(left, 'grade')} in {opened.folder}"])
