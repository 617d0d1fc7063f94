"""Making a command's call, in this process or on a server, and printing the response."""

import math
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click
from google.protobuf.message import Message
from grpc import StatusCode
from rich.console import RenderableType

from numdeck import Client, NumdeckError
from numdeck_service.api import CallError, Service, rpc_for
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli import terminal
from numdeck_service.cli.arguments import Amount
from numdeck_service.cli.connection import (
    Access,
    Command,
    access_options,
    quieten_grpc,
    setting,
    split_address,
    was_typed,
)
from numdeck_service.variants import Catalogue, VariantFileError

View = Callable[[Any, Any], Iterable[RenderableType]]
"""Lays out a request's response for people to read."""

_SERVER_TIMEOUT = 15.0
_RETRIES = 3
_PATIENCE_SECONDS = 4

variants_option = setting(
    "--variants", type=click.Path(path_type=Path), metavar="DIR", help="A folder of variant files."
)


@dataclass(frozen=True)
class Caller:
    server: str | None
    access: Access
    variants: Path | None
    timeout: float | None
    as_json: bool

    def answer(self, request: Message, view: View) -> None:
        response = self.call(request)
        if self.as_json:
            terminal.show_json(to_dict(response))
        else:
            terminal.show(view(request, response))

    def call(self, request: Message) -> Any:
        if self.server:
            return self._call_server(self.server, request)
        # Nobody else waits for this process, so only --timeout bounds its work.
        service = Service(load_catalogue(self.variants), work_seconds=math.inf)
        try:
            with _explaining_a_wait():
                return service.call(rpc_for(request), request, self.timeout or math.inf)
        except CallError as error:
            raise click.ClickException(error.message) from None

    def _call_server(self, server: str, request: Message) -> Any:
        quieten_grpc()
        key, tls = self.access.api_key, self.access.tls or False
        try:
            with Client(server, api_key=key, tls=tls, retries=_RETRIES) as client:
                return client.call(request, timeout=self.timeout or _SERVER_TIMEOUT)
        except NumdeckError as error:
            raise click.ClickException(_explain(error, server)) from None


def calls(command: Command) -> Command:
    """Give a command the flags that say who answers it and how, as one parameter, `caller`."""

    @terminal.json_option
    @variants_option
    @setting("--server", metavar="HOST:PORT", help="Call this gRPC server, not this process.")
    @click.option("--timeout", type=Amount(), metavar="SECONDS", help="Give up after this long.")
    @access_options
    @wraps(command)
    def with_caller(
        *,
        server: str | None,
        access: Access,
        variants: Path | None,
        timeout: float | None,
        as_json: bool,
        **others: Any,
    ) -> None:
        if server:
            split_address(server)
            if was_typed("variants"):
                raise click.UsageError("--variants cannot go with --server, which has its own")
        elif any(map(was_typed, ["api_key", "api_key_file", "tls", "tls_ca", "client_cert"])):
            raise click.UsageError("keys and TLS need --server")
        command(caller=Caller(server, access, variants, timeout, as_json), **others)

    return with_caller


def load_catalogue(folder: Path | None) -> Catalogue:
    try:
        return Catalogue.load(folder)
    except VariantFileError as error:
        raise click.ClickException(str(error)) from None


def _explain(error: NumdeckError, server: str) -> str:
    if error.code is StatusCode.UNAUTHENTICATED:
        return f"{server} needs a valid key: give --api-key, --api-key-file or NUMDECK_API_KEY"
    if error.reason:
        return error.message
    if error.code is StatusCode.UNAVAILABLE:
        cause = error.message.rpartition("last error: ")[2]
        return f"cannot reach {server} over gRPC; check the port and the TLS flags ({cause})"
    return f"{server}: {error}"


@contextmanager
def _explaining_a_wait() -> Iterator[None]:
    note = "Still working. The first solve after an install also compiles the solver."
    timer = threading.Timer(_PATIENCE_SECONDS, click.echo, [note], {"err": True})
    if sys.stderr.isatty():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
