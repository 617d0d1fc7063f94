"""However a command fails, it says why in one line on standard error."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click
from click.exceptions import Exit, NoArgsIsHelpError

from numdeck_service.errors import GameError

INTERRUPTED = 130
_PIPE_CLOSED = 141
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""What could move the cursor, recolour or reorder a terminal's text, or break its line."""


class ThresholdError(click.ClickException):
    """A load test missed a threshold, or did worse than an earlier one."""

    exit_code = 3


def escape_controls(text: str) -> str:
    """The text with its control characters as escapes, safe to print."""
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


@contextmanager
def one_line_errors() -> Iterator[None]:
    """Print any error of the block as one line, and exit with its status."""
    hook, sys.unraisablehook = sys.unraisablehook, _stop_if_interrupted
    try:
        yield
    except (Exit, NoArgsIsHelpError):
        raise
    except (Exception, KeyboardInterrupt) as error:
        message, status = _explain(error)
        _print_error(message)
        raise Exit(status) from None
    finally:
        sys.unraisablehook = hook


def _explain(error: BaseException) -> tuple[str, int]:
    # An extension that is interrupted while it loads raises an error of its own.
    if isinstance(error, click.Abort) or any(
        isinstance(cause, KeyboardInterrupt) for cause in (error, error.__context__)
    ):
        return "interrupted", INTERRUPTED
    if isinstance(error, click.ClickException):
        return error.format_message(), error.exit_code
    if isinstance(error, GameError):
        return str(error), 1
    if isinstance(error, OSError):
        _drop_unwritten_output()
        if isinstance(error, BrokenPipeError):
            return "the output was closed before its end", _PIPE_CLOSED
        cause = error.strerror or str(error)
        return f"{error.filename}: {cause}" if error.filename else cause, 1
    if sys.flags.dev_mode:
        raise error
    return f"a fault in numdeck: {error!r} (PYTHONDEVMODE=1 shows where)", 1


def _print_error(message: str) -> None:
    with suppress(OSError):
        click.echo(f"Error: {escape_controls(message)}", err=True)


def _drop_unwritten_output() -> None:
    """Discard output that cannot be written, or Python tries again at exit and complains."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stop_if_interrupted(unraisable: "sys.UnraisableHookArgs") -> None:
    """Exit on a Ctrl-C inside a callback of the compiler, which Python would print and ignore."""
    if unraisable.exc_type is KeyboardInterrupt:
        _print_error("interrupted")
        os._exit(INTERRUPTED)
    sys.__unraisablehook__(unraisable)
