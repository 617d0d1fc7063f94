"""The tool's own keys, and the file that holds them.

Every file already holds the keys that the next rotation will put to use. So while a rotated file
is rolled out, a replica with the old one opens whatever a replica with the new one makes, and
platforms have long had the public half.
"""

import hmac
import json
import secrets
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from joserfc import jwe, jwt
from joserfc.errors import JoseError
from joserfc.jwk import OctKey, RSAKey
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError, model_validator

from numdeck_service.files import parse

KEPT_FOR = timedelta(days=14)
"""How long a retired key stays, at the least. No token lasts longer."""

_SEALING = {"alg": "dir", "enc": "A256GCM"}

Secret = Annotated[str, Field(pattern="^[0-9a-f]{64}$", repr=False)]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class KeyGeneration(_Stored):
    """An RSA key that signs for platforms, and a secret that seals for the tool itself."""

    kid: str
    signing: dict[str, str] = Field(repr=False)
    sealing: Secret
    retired: AwareDatetime | None = None

    @classmethod
    def make(cls) -> Self:
        key = RSAKey.generate_key(2048)
        signing = {name: str(value) for name, value in key.as_dict(private=True).items()}
        return cls(kid=secrets.token_hex(8), signing=signing, sealing=secrets.token_hex(32))

    @cached_property
    def signing_key(self) -> RSAKey:
        return RSAKey.import_key({**self.signing, "kid": self.kid, "alg": "RS256", "use": "sig"})

    def sealing_key(self, purpose: str) -> OctKey:
        """A key for each purpose, so that no token can pass for one of another kind."""
        return OctKey.import_key(_derive(self.sealing, purpose))

    @model_validator(mode="after")
    def _can_sign(self) -> Self:
        try:
            if self.signing_key.is_private:
                return self
        except (JoseError, KeyError):
            pass
        raise ValueError("not a private RSA key")


class ToolKeys(_Stored):
    """The contents of a key file."""

    version: Literal[1]
    deal_secret: Secret
    """Never rotated, or every open activity would get a new deal."""
    next: KeyGeneration
    current: KeyGeneration
    previous: tuple[KeyGeneration, ...] = ()

    @classmethod
    def make(cls) -> Self:
        secret = secrets.token_hex(32)
        return cls(
            version=1, deal_secret=secret, next=KeyGeneration.make(), current=KeyGeneration.make()
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a key file. Raises OSError, or a ValueError that never shows the contents."""
        try:
            written = parse(path.read_bytes(), ".json")
        except (ValueError, RecursionError):
            raise ValueError("is not a key file: make one with `numdeck lti-keys`") from None
        if isinstance(version := written.get("version"), int) and version > 1:
            raise ValueError(f"is a version {version} key file, which needs a later numdeck")
        try:
            return cls.model_validate(written)
        except ValidationError as error:
            place = error.errors()[0]["loc"][0]
            part = place if place in cls.model_fields else "an entry"
            raise ValueError(f"is not a whole key file: {part} is missing or damaged") from None

    def written(self) -> str:
        return self.model_dump_json(indent=2, exclude_none=True) + "\n"

    def rotated(self) -> Self:
        now = datetime.now(UTC).replace(microsecond=0)
        kept = [old for old in self.previous if old.retired and now - old.retired < KEPT_FOR]
        previous = (self.current.model_copy(update={"retired": now}), *kept)
        changes = {"next": KeyGeneration.make(), "current": self.next, "previous": previous}
        return self.model_copy(update=changes)

    @property
    def generations(self) -> tuple[KeyGeneration, ...]:
        return (self.current, self.next, *self.previous)

    def public(self) -> dict[str, Any]:
        """The JSON Web Key Set that platforms fetch."""
        return {"keys": [each.signing_key.as_dict(private=False) for each in self.generations]}

    def sign(self, claims: dict[str, Any]) -> str:
        header = {"alg": "RS256", "kid": self.current.kid}
        return jwt.encode(header, claims, self.current.signing_key)

    def seal(self, purpose: str, content: bytes) -> str:
        """Encrypt `content`, so that a browser can carry it but neither read nor change it."""
        header = {**_SEALING, "kid": self.current.kid}
        return jwe.encrypt_compact(header, content, self.current.sealing_key(purpose))

    def unseal(self, purpose: str, token: str) -> bytes | None:
        """What was sealed for this purpose, or None if the token is anything else."""
        for generation in self.generations:
            key = generation.sealing_key(purpose)
            try:
                return jwe.decrypt_compact(token, key, list(_SEALING.values())).plaintext
            except UNREADABLE:
                continue
        return None

    def seed(self, *names: str) -> str:
        """A seed that is always the same for these names, and that nobody else can work out."""
        return _derive(self.deal_secret, json.dumps(names)).hex()


UNREADABLE = (JoseError, ValueError, TypeError, LookupError, AttributeError, RecursionError)
"""What joserfc raises for a bad token or key: not only its own errors, if the JSON is odd."""


def _derive(secret: str, label: str) -> bytes:
    return hmac.digest(bytes.fromhex(secret), label.encode(), "sha256")
