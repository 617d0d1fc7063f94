"""How the kernel's functions are compiled, and where the machine code is kept."""

import hashlib
import os
import stat
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# No divisor in the kernel is ever zero, so Python's check for that is left out.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "nogil": True}
_PRIVATE_FOLDER = stat.S_IFDIR | 0o700


def compiled(function: Function) -> Function:
    """Let compiled code call this function."""
    return register_jitable(forceinline=False, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Like `compiled`, for a function so small or so hot that a call would show."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def recursive(function: Function) -> Function:
    """Like `compiled`, for a function that calls itself, always with the same types."""
    return cast(Function, numba.njit(forceinline=False, **_OPTIONS)(function))


def entry_point(function: Function) -> Function:
    """Let Python call this function, without the GIL, and keep its machine code on disk."""
    # Numba files the code under this name, and looks for edits in the function's own file only.
    function.__qualname__ += f"_{_digest_of_sources()}"
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Numba can write neither beside the source nor in the user's home
        folder = _private_folder()
        if folder:
            numba.config.CACHE_DIR = str(folder)  # type: ignore[attr-defined]
        return cast(Function, numba.njit(cache=bool(folder), **_OPTIONS)(function))


def awaits_caching(function: Any) -> bool:
    """Whether an entry point has a folder for its machine code, and nothing in it yet."""
    folder = function.stats.cache_path
    return bool(folder) and not any(Path(folder).glob(f"*.{function.__qualname__}-*"))


def _private_folder() -> Path | None:
    """A temporary folder that only this user can write, since Numba runs what it finds there."""
    if not hasattr(os, "getuid"):
        return None
    try:
        folder = Path(tempfile.gettempdir(), f"numdeck-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
    except OSError:
        return None
    is_private = found.st_uid == os.getuid() and found.st_mode & ~stat.S_ISGID == _PRIVATE_FOLDER
    return folder if is_private and os.access(folder, os.W_OK) else None


def _digest_of_sources() -> str:
    """A hash of this package's modules loaded so far: all that an entry point can inline."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        if f"{__package__}.{source.stem}" in sys.modules:
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
