"""The LTI tool's settings, which the server's own inherit."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from platformdirs import user_state_path
from pydantic import BaseModel, ConfigDict, FilePath, SecretStr, field_validator, model_validator

from numdeck_service.classroom.lti.addresses import check_url, origin
from numdeck_service.files import decode
from numdeck_service.flags import names

_SHORTEST_SECRET = 16


class LtiSettings(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, frozen=True, hide_input_in_errors=True)

    public_url: str | None = None
    """Where browsers and platforms reach this server, such as https://numdeck.school.example."""
    lti_keys: FilePath | None = None
    """The file that `numdeck lti-keys` made, which turns on the LTI tool."""
    lti_platforms: FilePath | None = None
    """A TOML or JSON file of the platforms that may launch the tool."""
    lti_registration_secret: SecretStr | None = None
    """A secret that turns on dynamic registration, and that a platform's admin must type."""
    lti_registration_secret_file: FilePath | None = None
    """A file that holds the registration secret."""
    state_dir: Path | None = None
    """Where the LTI tool keeps grades until they are delivered. By default, the user's state
    folder, such as ~/.local/state/numdeck."""

    @property
    def lti_enabled(self) -> bool:
        return self.lti_keys is not None

    @property
    def state_folder(self) -> Path:
        return (self.state_dir or user_state_path("numdeck", appauthor=False)).expanduser()

    @property
    def registration_secret(self) -> SecretStr | None:
        if self.lti_registration_secret_file:
            return SecretStr(decode(self.lti_registration_secret_file.read_bytes()).strip())
        given = self.lti_registration_secret
        return None if given is None else SecretStr(given.get_secret_value().strip())

    def prepare_outbox(self, raised: type[Exception]) -> None:
        """Raises an error that names the flag, if the tool is on and cannot keep grades."""
        if self.lti_keys:
            from numdeck_service.classroom.lti.outbox import prepare

            problem = f"grades cannot be kept in {self.state_folder}"
            with naming_setting("state_dir", problem, raised):
                prepare(self.state_folder)

    @field_validator("public_url")
    @classmethod
    def _tidy_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        url = check_url(url.strip())
        if "?" in url:
            raise ValueError("must have no query")
        return origin(url) + urlsplit(url).path.rstrip("/")

    @model_validator(mode="after")
    def _check_lti(self) -> Self:
        self._check_registration_secret()
        with naming_setting("lti_keys"):
            if not self.lti_enabled and (self.lti_platforms or self.registration_secret):
                raise ValueError("the LTI tool needs it; make one with `numdeck lti-keys FILE`")
        with naming_setting("public_url"):
            if self.lti_enabled and not self.public_url:
                raise ValueError("the LTI tool needs it")
        if self.lti_keys:
            self._check_files(self.lti_keys)
        return self

    def _check_files(self, keys: Path) -> None:
        # Imported here, so that a server without the tool never loads its cryptography.
        from numdeck_service.classroom.lti.keys import ToolKeys
        from numdeck_service.classroom.lti.platforms import Registrations

        with naming_setting("lti_keys", keys):
            ToolKeys.read(keys)
        if self.lti_platforms:
            with naming_setting("lti_platforms", self.lti_platforms):
                Registrations.read_file(self.lti_platforms)

    def _check_registration_secret(self) -> None:
        in_file = self.lti_registration_secret_file is not None
        with naming_setting("lti_registration_secret" + "_file" * in_file):
            if in_file and self.lti_registration_secret is not None:
                raise ValueError("give either it or --lti-registration-secret, not both")
            secret = self.registration_secret
            if secret is not None and len(secret) < _SHORTEST_SECRET:
                raise ValueError(f"the secret must be at least {_SHORTEST_SECRET} characters long")


@contextmanager
def naming_setting(
    setting: str, subject: object = "", raised: type[Exception] = ValueError
) -> Iterator[None]:
    """Turn a failure into one line that begins with the setting's flag."""
    try:
        yield
    except (OSError, ValueError) as error:
        where = names(setting) + (f": {subject}" if subject else "")
        cause = error.strerror if isinstance(error, OSError) else error
        raise raised(f"{where}: {cause}") from None
