"""Printing a run, and writing its files."""

import json
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import click

from numdeck_service.cli import terminal
from numdeck_service.cli.load.html_page import html_page
from numdeck_service.cli.load.report import Summary
from numdeck_service.cli.load.views import terminal_page


@dataclass(frozen=True)
class Outputs:
    """What --json, --save and --report ask for."""

    as_json: bool
    save: Path | None
    report: Path | None

    def check(self, requests_file: str | None) -> None:
        """Fail before the run if a file cannot be written after it. No file is changed."""
        written = [path for path in (self.save, self.report) if path]
        if Path("-") in written:
            raise click.UsageError("--save and --report must name files; --json prints the figures")
        named = [*written, Path(requests_file)] if requests_file else written
        if len({path.resolve() for path in named}) < len(named):
            raise click.UsageError("--requests, --save and --report must name different files")
        for path in written:
            is_new = not path.exists()
            path.open("ab").close()
            if is_new:
                path.resolve().unlink()

    def write(self, summary: Summary) -> None:
        with ExitStack() as each:  # one that fails does not stop the others
            each.callback(self._print, summary)
            if self.save:
                each.callback(_write, self.save, json.dumps(summary, indent=2) + "\n")
            if self.report:
                each.callback(_write, self.report, html_page(summary))

    def _print(self, summary: Summary) -> None:
        if self.as_json:
            terminal.show_json(summary)
        else:
            terminal.show(terminal_page(summary))


def _write(path: Path, content: str) -> None:
    try:
        path.write_text(content, encoding="utf-8")
    except OSError as error:  # that of a full disk does not name the file
        raise click.ClickException(f"{path}: {error.strerror}") from None
