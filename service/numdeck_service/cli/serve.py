"""`numdeck serve`. Its flags are the server's settings."""

from typing import Any

import click
from pydantic.fields import FieldInfo

from numdeck_service.flags import flag
from numdeck_service.server import launch
from numdeck_service.server.settings import Settings, SettingsError


def _option(name: str, field: FieldInfo) -> click.Option:
    """A flag that passes its text on unread, since Settings does the checking."""
    default = "" if field.default in (None, ()) else f" [default: {field.default}]"
    explanation = " ".join(f"{field.description}{default}".split())
    if isinstance(field.default, bool):
        switch = f"{flag(name)}/{flag('no_' + name)}"
        return click.Option([switch], default=None, help=explanation)
    return click.Option([flag(name)], metavar="VALUE", help=explanation)


# The server's own settings come before those that it inherits from the classroom.
_FIELDS = sorted(Settings.model_fields.items(), key=lambda f: f[0] not in Settings.__annotations__)


@click.command(params=[_option(name, field) for name, field in _FIELDS])
def serve(**flags: Any) -> None:
    """Serve gRPC, REST and Connect.

    Each flag may also be set as NUMDECK_<FLAG>, as in NUMDECK_HTTP_PORT.
    """
    try:
        launch.serve(
            Settings.read({name: sent for name, sent in flags.items() if sent is not None})
        )
    except SettingsError as error:
        raise click.ClickException(str(error)) from None
