"""`numdeck lti-keys`, which makes and rotates the LTI tool's keys."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from numdeck_service.classroom.lti.keys import ToolKeys


@click.command("lti-keys")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--rotate", is_flag=True, help="Move FILE on to new keys. The old ones stay valid.")
def lti_keys(file: Path, rotate: bool) -> None:
    """Make the LTI tool's secret keys in FILE, for `numdeck serve --lti-keys FILE`."""
    try:
        if rotate:
            _replace(file.resolve(), ToolKeys.read(file).rotated().written())
        else:
            _create(file, ToolKeys.make().written())
    except FileExistsError:
        raise click.ClickException(f"{file}: exists already; to rotate it, add --rotate") from None
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise click.ClickException(f"{file}: {cause}") from None
    done = "Rotated" if rotate else "Made"
    click.echo(f"{done} {file}. Keep it secret, and start every replica with it.")


def _create(path: Path, text: str) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "w") as file:
        file.write(text)


def _replace(path: Path, text: str) -> None:
    """All at once, so that a crash cannot lose the keys, and for the same readers as before."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        with draft.open("w") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        shutil.copymode(path, draft)
        with suppress(PermissionError, AttributeError):  # only root may, and Windows cannot
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        draft.replace(path)
