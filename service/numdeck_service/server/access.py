"""API keys, and the callers that they name."""

import hashlib
import logging
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from numdeck_service.api.errors import CallError, Reason
from numdeck_service.files import decode
from numdeck_service.network import check_api_key

MOST_KEYS = 1000
REFRESH_SECONDS = 0.5
_LARGEST_FILE = 1024 * 1024
_is_name = re.compile(r"[\w.-]{1,64}").fullmatch
_is_key = re.compile(r"(?!#)[!-+\--~]+").fullmatch

log = logging.getLogger(__name__)


class ApiKeys:
    """The keys that open the service: those `listed` with commas, and those in a file.

    With neither, the service is open to all. Raises ValueError, which shows no key.
    """

    def __init__(self, listed: str | None, file: Path | None) -> None:
        keys = filter(None, map(str.strip, re.split(r"[,\r\n]", listed or "")))
        self._listed = [("", _digest(check_api_key(key))) for key in keys]
        self._file = file
        self._taken = self._last_read = self._read()
        self._callers: dict[bytes, str] = {}
        self._names: set[bytes] = set()
        if file or listed is not None:
            self._take_up(self._taken)

    def __bool__(self) -> bool:
        return bool(self._callers)

    def caller(self, headers: Mapping[bytes, bytes]) -> str:
        """The name of the key that a call bears, or "" if none is needed. Raises CallError."""
        if not self._callers:
            return ""
        scheme, _, key = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
        # The time that it takes to look up a digest says nothing of any key.
        if scheme.lower() == "bearer" and (name := self._callers.get(_digest(key.strip()))):
            return name
        message = "send a valid API key, as `Authorization: Bearer KEY`"
        raise CallError(Reason.ERROR_REASON_BAD_API_KEY, message)

    def refresh(self) -> None:
        """Take up a change to the file once two reads agree, and so never a half-written one."""
        before, self._last_read = self._last_read, self._read()
        if before == self._last_read != self._taken:
            self._taken = before
            try:
                self._take_up(before)
            except ValueError as error:
                log.warning("the keys are unchanged, since %s %s", self._file, error)
            else:
                log.info("read the keys again, and now has %d", len(self._callers))

    def _read(self) -> bytes | str:
        """The file's bytes, or why it cannot be read."""
        if not self._file:
            return b""
        try:
            with self._file.open("rb") as file:
                content = file.read(_LARGEST_FILE + 1)
        except OSError as error:
            return f"cannot be read: {error.strerror}"
        return content if len(content) <= _LARGEST_FILE else "must be at most 1 MiB"

    def _take_up(self, content: bytes | str) -> None:
        if isinstance(content, str):
            raise ValueError(content)
        keys = [*self._listed, *_named_keys(decode(content))]
        if not 0 < len(keys) <= MOST_KEYS:
            raise ValueError(f"holds over {MOST_KEYS:,} keys" if keys else "holds no key")
        callers = {digest: name or f"key-{place}" for place, (name, digest) in enumerate(keys, 1)}
        names = {_digest(name) for name, _ in keys if name}
        # Names are no secret, and one becomes a key if its own key is deleted or written first.
        if callers.keys() & (names | self._names):
            raise ValueError("has a name in the place of a key: delete its line or write a new key")
        self._callers, self._names = callers, names


def _named_keys(text: str) -> Iterator[tuple[str, bytes]]:
    for number, line in enumerate(text.splitlines(), 1):
        if words := _before_comment(line.split()):
            *names, key = words
            name = " ".join(names)
            if (name and not _is_name(name)) or not _is_key(key):
                raise ValueError(
                    f"has no KEY or NAME KEY on line {number}: a name is up to 64 letters, digits,"
                    " dots and dashes, and a key is printable ASCII with no space, comma or first #"
                )
            yield name, _digest(key)


def _before_comment(words: list[str]) -> list[str]:
    """A second word such as `#abc` is kept, and so refused: it could as well be a key."""
    for place, word in enumerate(words):
        if word == "#" or (word.startswith("#") and place != 1):
            return words[:place]
    return words


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()
