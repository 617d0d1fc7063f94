"""Printing. No text is ever read as markup, and none can send the terminal a command."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from numdeck_service.cli.failures import CONTROLS, escape_controls

_WIDTH_OF_A_PIPE = 10_000
_LONGEST_BAR = 30

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def text(words: object, style: str = "") -> Text:
    return words if isinstance(words, Text) else Text(escape_controls(str(words)), style)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """A heading that starts with > is of a column set to the right. Empty ones are not shown."""
    grid = Table(box=None, pad_edge=False, show_header=any(h.strip(">") for h in headings))
    for heading in headings:
        side: Any = "right" if heading.startswith(">") else "left"
        grid.add_column(text(heading.removeprefix(">")), justify=side, overflow="fold")
    for row in rows:
        grid.add_row(*map(text, row))
    return grid


def facts(rows: Iterable[tuple[str, object]]) -> Table:
    return table(["", ""], [(text(label, "bold"), value) for label, value in rows])


def bar(size: float, largest: float) -> Text:
    """A bar to scale, of which anything above zero shows a little."""
    cells = max(round(_LONGEST_BAR * size / largest), 1) if size else 0
    return Text(("█" if _encoding().startswith("utf") else "#") * cells, "cyan")


def spaced(values: Iterable[object]) -> str:
    return " ".join(map(str, values))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def show(parts: Iterable[RenderableType]) -> None:
    """Print each part under the last. Lines wrap only on a terminal."""
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_OF_A_PIPE
    with console.capture() as captured:
        for part in parts:
            console.print(text(part) if isinstance(part, str) else part)
    page = "\n".join(line.rstrip(" ") for line in captured.get().splitlines())
    encodable = page.encode(_encoding(), "backslashreplace").decode(_encoding())
    click.echo(encodable, color=console.is_terminal)


def show_json(document: object) -> None:
    """Print JSON: indented on a terminal, and otherwise on one line."""
    indent, separators = (2, None) if sys.stdout.isatty() else (None, (",", ":"))
    written = json.dumps(document, ensure_ascii=False, indent=indent, separators=separators)
    show_file(written + "\n")


def show_file(content: str) -> None:
    """Print JSON or TOML. It is UTF-8 whatever the terminal's encoding, so that it can be saved."""
    lines = (CONTROLS.sub(_unicode_escape, line) for line in content.split("\n"))
    sys.stdout.buffer.write("\n".join(lines).encode())
    sys.stdout.buffer.flush()


@contextmanager
def progress(label: str) -> Iterator[Callable[..., None]]:
    """A bar on standard error, if that is a terminal. Tell it the share done, and any remark."""
    from rich.progress import Progress, TextColumn, TimeElapsedColumn  # few commands need it

    console = Console(stderr=True)
    if not console.is_interactive:
        yield lambda share, remark="": None
        return
    remarks = TextColumn("{task.fields[remark]}", markup=False)
    columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn(), remarks)
    with Progress(*columns, console=console, transient=True, refresh_per_second=4) as bars:
        task = bars.add_task(label, total=1, remark="")
        yield lambda share, remark="": bars.update(task, completed=share, remark=remark)


def _encoding() -> str:
    return (sys.stdout.encoding or "utf-8").lower()


def _unicode_escape(found: Any) -> str:
    return f"\\u{ord(found[0]):04x}"
