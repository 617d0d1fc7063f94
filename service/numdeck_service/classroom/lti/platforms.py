"""The platforms that may launch the tool, and the file that registers them."""

import json
import re
from pathlib import Path
from typing import Annotated, Self

import tomlkit
from pydantic import AfterValidator, BeforeValidator, field_validator, model_validator

from numdeck_service.classroom.lti.addresses import check_origin, check_url, origin
from numdeck_service.errors import InvalidError
from numdeck_service.files import decode, parse
from numdeck_service.options import Options


def _as_text(written: object) -> object:
    """Text without spaces around it. IDs are often all digits, so people leave off the quotes."""
    return str(written).strip() if type(written) in (int, str) else written


def _as_list(written: object) -> object:
    return [written] if isinstance(written, str | int) else written


def _check_id(text: str) -> str:
    if not re.fullmatch(r"[ -~]{1,255}", text):
        raise InvalidError("", "must be 1 to 255 printable ASCII characters", text)
    return text


Id = Annotated[str, BeforeValidator(_as_text), AfterValidator(_check_id)]
Url = Annotated[str, BeforeValidator(_as_text), AfterValidator(check_url)]
Origin = Annotated[str, BeforeValidator(_as_text), AfterValidator(check_origin)]


class Platform(Options):
    """One registration. Schools may share an issuer, so it takes the client ID to name one."""

    issuer: Url
    client_id: Id
    deployment_ids: Annotated[tuple[Id, ...], BeforeValidator(_as_list)]
    auth_url: Url
    token_url: Url
    jwks_url: Url
    token_audience: Annotated[Id | None, BeforeValidator(lambda written: written or None)] = None
    """The audience of a token request, if not `token_url`."""
    origins: Annotated[tuple[Origin, ...], BeforeValidator(_as_list)] = ()
    """Any further origins that its gradebook is on."""

    @property
    def own_origins(self) -> frozenset[str]:
        urls = (self.issuer, self.auth_url, self.token_url, self.jwks_url, *self.origins)
        return frozenset(map(origin, urls))

    def block(self, suffix: str) -> str:
        """The text that adds this platform to a file of that kind."""
        fields = self.model_dump(mode="json", exclude_defaults=True)
        if suffix == ".json":
            return json.dumps(fields, indent=2)
        return tomlkit.dumps({"platforms": [fields]}).rstrip()


class Registrations(Options):
    """The contents of a platforms file."""

    version: int = 1
    platforms: tuple[Platform, ...] = ()

    @classmethod
    def read_file(cls, path: Path) -> Self:
        """Read a file. Raises OSError, or a ValueError that names the line or the field."""
        # A block copied from a web page or an email may have no-break spaces.
        text = decode(path.read_bytes()).replace("\N{NO-BREAK SPACE}", " ")
        try:
            return cls.read(parse(text.encode(), kind_of(path)) if text.strip() else {})
        except RecursionError:
            raise ValueError("is nested too deeply") from None

    def find(self, issuer: str, client_id: str | None) -> list[Platform]:
        """The registrations that fit. A platform need not name its client ID at login."""
        return [
            platform
            for platform in self.platforms
            if platform.issuer == issuer and client_id in (None, platform.client_id)
        ]

    @field_validator("version")
    @classmethod
    def _known(cls, version: int) -> int:
        if version != 1:
            raise InvalidError("", "must be 1 for this release of numdeck", version)
        return version

    @field_validator("platforms", mode="before")
    @classmethod
    def _one_or_many(cls, written: object) -> object:
        return [written] if isinstance(written, dict) else written

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        for place, platform in enumerate(self.platforms):
            if self.find(platform.issuer, platform.client_id)[0] is not platform:
                problem = "repeats an issuer and client ID: list all its deployments in one block"
                raise InvalidError(f"platforms[{place}]", problem)
        return self


def kind_of(path: Path) -> str:
    """The file's format, .toml or .json. A mounted secret has no suffix, and Notepad adds one."""
    if path.suffix.lower() in (".toml", ".json"):
        return path.suffix.lower()
    return ".json" if decode(path.read_bytes()).lstrip().startswith("{") else ".toml"
