"""The kernel's machine code on disk: Numba's cache, with a checksum."""

import hashlib
import logging
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

log = logging.getLogger(__name__)

_PRIVATE_FOLDER = stat.S_IFDIR | 0o700
_BYTES_NEEDED = 2 * 2**20
_causes_told: set[str | None] = set()


class CheckedCache(FunctionCache):
    """The cache of one function. Damaged files are a miss, and a failed save is a warning.

    Numba alone runs whatever bytes it finds. The checksum is written last, so a save that is cut
    short, or crosses another process's, costs only another compilation.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._folder = Path(self.cache_path)
        self._pattern = f"*.{function.__qualname__}-*.nb[ic]"
        self._checksum_file = self._folder / f"{function.__qualname__}.sha256"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if not self._is_intact():
            return None
        return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            if not self._is_intact():
                for file in self._folder.glob(self._pattern):
                    file.unlink(missing_ok=True)
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]
            self._checksum_file.write_bytes(self._checksum())
        except OSError as error:
            _warn_once(self._folder, error.strerror)

    def needs_filling(self) -> bool:
        """Whether it is empty or damaged, and a save is likely to succeed."""
        return (
            not self._is_intact()
            and os.access(self._folder, os.W_OK)
            and shutil.disk_usage(self._folder).free > _BYTES_NEEDED
        )

    def _is_intact(self) -> bool:
        try:
            return self._checksum_file.read_bytes() == self._checksum()
        except OSError:
            return False

    def _checksum(self) -> bytes:
        digest = hashlib.sha256()
        for file in sorted(self._folder.glob(self._pattern)):
            digest.update(file.read_bytes())
        return digest.hexdigest().encode()


def open_cache(function: Callable[..., Any]) -> CheckedCache | None:
    """The function's cache, in the first folder that can be written, if any can."""
    config: Any = numba.config
    chosen = config.CACHE_DIR
    with suppress(RuntimeError):  # Numba can write neither beside the source nor in the user's home
        return CheckedCache(function)
    if folder := _private_folder():
        with suppress(RuntimeError):
            config.CACHE_DIR = str(folder)
            return CheckedCache(function)
    config.CACHE_DIR = chosen
    _warn_if_unwritable(Path(chosen or Path(__file__).with_name("__pycache__")))
    return None


def _private_folder() -> Path | None:
    """A temporary folder that only this user can write, since Numba runs what it finds there."""
    if sys.platform == "win32":
        return None
    try:
        folder = Path(tempfile.gettempdir(), f"numdeck-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
    except OSError:
        return None
    is_private = found.st_uid == os.getuid() and found.st_mode & ~stat.S_ISGID == _PRIVATE_FOLDER
    return folder if is_private else None


def _warn_if_unwritable(folder: Path) -> None:
    """Find the cause again, since Numba does not pass it on."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        _warn_once(folder, error.strerror)


def _warn_once(folder: Path, cause: str | None) -> None:
    """Once for each cause, though the JSON printer has a folder of its own."""
    if cause in _causes_told:
        return
    _causes_told.add(cause)
    log.warning(
        "warning: cannot keep the compiled solver in %s (%s), so each start compiles it;"
        " NUMBA_CACHE_DIR can name another folder",
        folder,
        cause,
    )
