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

from numdeck import Client, NumdeckError, v1
from numdeck_service.api.json_out import to_dict
from numdeck_service.api.local import LocalClient
from numdeck_service.api.variants import catalogue_of
from numdeck_service.cli import terminal
from numdeck_service.cli.arguments import Amount
from numdeck_service.cli.connection import (
    Access,
    Command,
    access_options,
    setting,
    split_address,
    was_typed,
)
from numdeck_service.variants import Catalogue, load_catalogue

ResponseView = Callable[[Any, Any], Iterable[RenderableType]]
"""Lays out a request's response for people to read."""

_SERVER_TIMEOUT = 15.0
_RETRIES = 3
_SECONDS_BEFORE_A_NOTE = 4

variants_option = setting(
    "variants", type=click.Path(path_type=Path), metavar="DIR", help="A folder of variant files."
)


@dataclass(frozen=True)
class Backend:
    """Where a command's calls go, a server or this process, and how responses are printed."""

    server: str | None
    access: Access
    variants: Path | None
    timeout: float | None
    as_json: bool

    def answer(self, request: Message, view: ResponseView) -> None:
        """Make the call, and print its response."""
        response = self.call(request)
        if self.as_json:
            terminal.show_json(to_dict(response))
        else:
            terminal.show(view(request, response))

    def call(self, request: Message) -> Any:
        try:
            with self._client() as client, _explaining_a_wait(is_local=not self.server):
                return client.call(request)
        except NumdeckError as error:
            raise click.ClickException(_explain(error, self.server)) from None

    def catalogue(self) -> Catalogue:
        """The games that answer the calls."""
        if self.server:
            return catalogue_of(self.call(v1.ListVariantsRequest()))
        return load_catalogue(self.variants)

    def _client(self) -> Client | LocalClient:
        if not self.server:
            # Nobody else waits for this process, so only --timeout bounds its work.
            return LocalClient(self.variants, timeout=self.timeout, work_seconds=math.inf)
        key, tls = self.access.api_key, self.access.tls or False
        timeout = self.timeout or _SERVER_TIMEOUT
        return Client(self.server, api_key=key, tls=tls, timeout=timeout, retries=_RETRIES)


def backend_options(command: Command) -> Command:
    """Give a command the flags that say who answers it and how, as one parameter, `backend`."""

    @terminal.json_option
    @variants_option
    @setting("server", metavar="HOST:PORT", help="Call this gRPC server, not this process.")
    @click.option("--timeout", type=Amount(), metavar="SECONDS", help="Give up after this long.")
    @access_options
    @wraps(command)
    def with_backend(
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
        command(backend=Backend(server, access, variants, timeout, as_json), **others)

    return with_backend


def _explain(error: NumdeckError, server: str | None) -> str:
    if error.code is StatusCode.UNAUTHENTICATED:
        return f"{server} needs a valid key: give --api-key, --api-key-file or NUMDECK_API_KEY"
    if error.reason:
        return error.message
    if error.code is StatusCode.UNAVAILABLE:
        cause = error.message.rpartition("last error: ")[2]
        return f"cannot reach {server} over gRPC; check the port and the TLS flags ({cause})"
    return f"{server}: {error}"


@contextmanager
def _explaining_a_wait(is_local: bool) -> Iterator[None]:
    """On a terminal, say why work in this process is slow if the block takes long."""
    note = "Still working. The first solve after an install also compiles the solver."
    timer = threading.Timer(_SECONDS_BEFORE_A_NOTE, click.echo, [note], {"err": True})
    if is_local and sys.stderr.isatty():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
