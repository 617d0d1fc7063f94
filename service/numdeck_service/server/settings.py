"""Every setting of the server. Each is a flag of `numdeck serve`, and NUMDECK_<NAME>."""

import re
import ssl
import sys
from functools import cached_property
from importlib.util import find_spec
from typing import Annotated, Any, Literal, Self

from pydantic import (
    DirectoryPath,
    Field,
    FilePath,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from numdeck_service.api.limits import WORK_SECONDS
from numdeck_service.classroom.settings import ClassroomSettings
from numdeck_service.flags import names
from numdeck_service.server.access import ApiKeys

Port = Annotated[int, Field(ge=0, le=65535)]
Seconds = Annotated[float, Field(gt=0, le=3600)]

_ORIGIN = re.compile(r"\*|https?://[\w.:\[\]-]+")
_USUAL_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")  # browsers leave these out


class SettingsError(Exception):
    """The server cannot start as it is set up. The message is one line."""


class Settings(ClassroomSettings, BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="NUMDECK_", env_ignore_empty=True, use_attribute_docstrings=True, frozen=True
    )

    host: str = "127.0.0.1"
    """The address to listen on."""
    grpc_port: Port = 50051
    """The gRPC port; 0 picks a free one."""
    http_port: Port = 8080
    """The HTTP port; 0 picks a free one."""
    workers: Annotated[int, Field(ge=1, le=256)] = 1
    """Processes that share both ports. Use one for each core; more than one needs Linux."""
    variants: DirectoryPath | None = None
    """A folder of variant files, TOML or JSON."""

    api_keys: SecretStr | None = None
    """Keys, separated by commas, one of which each call must bear."""
    api_keys_file: FilePath | None = None
    """A file of further keys, each line KEY or NAME KEY. It is read again when it changes."""
    tls_cert: FilePath | None = None
    """A PEM certificate chain, which turns on TLS for both ports."""
    tls_key: FilePath | None = None
    """The certificate's PEM private key."""
    tls_client_ca: FilePath | None = None
    """A PEM authority. Every client must then show a certificate that it signed."""
    cors_origins: Annotated[tuple[str, ...], NoDecode] = ()
    """Origins, separated by commas, whose pages may call REST."""

    work_seconds: Seconds = WORK_SECONDS
    """Seconds for one call from its arrival: to wait, to be parsed, to work and to be written."""
    heavy_calls: Annotated[int, Field(ge=1, le=16)] = 2
    """Heavy calls that a worker runs at once."""
    heavy_queue: Annotated[int, Field(ge=0, le=256)] = 32
    """Heavy calls that may wait in a worker. Any more are refused."""
    http_timeout: Seconds = 20
    """Seconds that a client may take to send a request or read a response, or to idle on HTTP."""
    drain_seconds: Annotated[float, Field(ge=0, le=3600)] = 0
    """Seconds to go on serving after SIGTERM turns health off, so that a balancer can notice."""

    log_level: Literal["info", "warning", "error"] = "info"
    """At info, each call is logged; at warning, only the failures of the server itself."""
    otlp_endpoint: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None
    """An OTLP/HTTP collector to send traces to, such as http://localhost:4318."""

    @classmethod
    def read(cls, flags: dict[str, Any]) -> Self:
        """The flags over the environment. An error never shows a value, which may be secret."""
        try:
            return cls(**flags)
        except ValidationError as error:
            fault = error.errors()[0]
            problem = str(fault.get("ctx", {}).get("error") or fault["msg"])
            where = f"{names(str(fault['loc'][0]))}: " if fault["loc"] else ""
            raise SettingsError(where + problem[0].lower() + problem[1:]) from None

    @property
    def grace_seconds(self) -> float:
        """A call's budget, and as long again to receive it and to send its response."""
        return 2 * self.work_seconds + 1

    @cached_property
    def keys(self) -> ApiKeys:
        listed = None if self.api_keys is None else self.api_keys.get_secret_value()
        return ApiKeys(listed, self.api_keys_file)

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _split_origins(cls, listed: str | tuple[str, ...]) -> list[str]:
        origins = listed.replace(",", " ").split() if isinstance(listed, str) else listed
        tidy = [_USUAL_PORT.sub(r"\1\2", origin.rstrip("/").lower()) for origin in origins]
        if not all(map(_ORIGIN.fullmatch, tidy)):
            raise ValueError("each must be a scheme and host, such as https://school.example")
        return tidy

    @field_validator("log_level", mode="before")
    @classmethod
    def _in_any_case(cls, level: str) -> str:
        return level.lower()

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.grpc_port == self.http_port != 0:
            raise ValueError(f"{names('http_port')}: must differ from the gRPC port")
        self._check_keys()
        self._check_tls()
        # macOS and the BSDs have SO_REUSEPORT too, but give every connection to one listener.
        if self.workers > 1 and sys.platform != "linux":
            problem = "only Linux spreads a port's connections over several processes, so use 1"
            raise ValueError(f"{names('workers')}: {problem}")
        if self.otlp_endpoint and not find_spec("opentelemetry"):
            raise ValueError(f"{names('otlp_endpoint')}: install numdeck with its `traces` extra")
        return self

    def _check_keys(self) -> None:
        try:
            _ = self.keys
        except ValueError as error:
            source = names("api_keys_file" if self.api_keys_file else "api_keys")
            raise ValueError(f"{source}: {error}") from None

    def _check_tls(self) -> None:
        if not (self.tls_cert or self.tls_key or self.tls_client_ca):
            return
        if not (self.tls_cert and self.tls_key):
            raise ValueError(f"{names('tls_key' if self.tls_cert else 'tls_cert')}: TLS needs it")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            context.load_cert_chain(self.tls_cert, self.tls_key, password="")
        except OSError:
            problem = "must be a readable PEM certificate that matches the unencrypted --tls-key"
            raise ValueError(f"{names('tls_cert')}: {problem}") from None
        try:
            if self.tls_client_ca:
                context.load_verify_locations(self.tls_client_ca)
        except OSError:
            problem = "must be a readable PEM certificate"
            raise ValueError(f"{names('tls_client_ca')}: {problem}") from None
