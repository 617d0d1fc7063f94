"""The flags that say how to reach a server: its key, and TLS."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from numdeck import Tls
from numdeck_service.files import decode
from numdeck_service.flags import flag, variable
from numdeck_service.network import check_api_key

if TYPE_CHECKING:
    from ssl import SSLContext

Command = Callable[..., None]

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_ADDRESS = re.compile(r"([A-Za-z0-9_.-]+|\[[0-9A-Fa-f:.]+\]):([0-9]{1,5})")


@dataclass(frozen=True)
class Access:
    """The key and the TLS files with which to call a server."""

    api_key: str | None = None
    tls: Tls | None = None


def setting(name: str, **details: Any) -> Callable[[Command], Command]:
    """An option that an environment variable can give too."""
    return click.option(flag(name), envvar=variable(name), show_envvar=True, **details)


def was_typed(parameter: str) -> bool:
    source = click.get_current_context().get_parameter_source(parameter)
    return source is click.core.ParameterSource.COMMANDLINE


def access_options(command: Command) -> Command:
    """Give a command the flags for keys and TLS, as one parameter, `access`."""

    @setting("api_key", metavar="KEY", help="The server's key.")
    @setting("api_key_file", type=_FILE, help="A file whose first line is the key.")
    @setting("tls", is_flag=True, help="Use TLS, trusting the public authorities.")
    @setting("tls_ca", type=_FILE, help="Use TLS, trusting this PEM authority.")
    @setting("client_cert", type=_FILE, help="Use TLS, and show this PEM certificate.")
    @setting("client_key", type=_FILE, help="That certificate's PEM private key.")
    @wraps(command)
    def with_access(
        *,
        api_key: str | None,
        api_key_file: Path | None,
        tls: bool,
        tls_ca: Path | None,
        client_cert: Path | None,
        client_key: Path | None,
        **others: Any,
    ) -> None:
        if bool(client_cert) != bool(client_key):
            raise click.UsageError("--client-cert and --client-key must be given together")
        files = Tls(tls_ca, client_cert, client_key)
        if files != Tls():
            ssl_context(files)  # gRPC would only say that it could not connect
        access = Access(_key(api_key, api_key_file), files if tls or files != Tls() else None)
        command(access=access, **others)

    return with_access


def split_address(address: str) -> tuple[str, int]:
    found = _ADDRESS.fullmatch(address)
    if not found or not 0 < int(found[2]) < 2**16:
        message = "must be a host and a port, such as localhost:50051"
        raise click.BadParameter(message, param_hint="--server")
    return found[1].strip("[]"), int(found[2])


def ssl_context(tls: Tls) -> "SSLContext":
    import ssl

    try:
        context = ssl.create_default_context(cafile=tls.ca)
    except OSError:
        raise click.BadParameter("must be a PEM certificate", param_hint="--tls-ca") from None
    try:
        if tls.cert:
            context.load_cert_chain(tls.cert, tls.key, password="")
    except OSError:
        message = "must be a PEM certificate that matches the unencrypted --client-key"
        raise click.BadParameter(message, param_hint="--client-cert") from None
    return context


def _key(key: str | None, file: Path | None) -> str | None:
    if key and file and was_typed("api_key") == was_typed("api_key_file"):
        raise click.UsageError("give --api-key or --api-key-file, not both")
    in_file = None if was_typed("api_key") else file
    try:
        if in_file:
            key = decode(in_file.read_bytes()).strip().partition("\n")[0]
        return None if key is None else check_api_key(key.strip())
    except ValueError as error:
        source = "--api-key-file" if in_file else "--api-key"
        raise click.BadParameter(str(error), param_hint=source) from None
