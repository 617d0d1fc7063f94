"""How the kernel's functions are compiled."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from .cache import CheckedCache, open_cache

Function = TypeVar("Function", bound=Callable[..., Any])

# No divisor in the kernel is ever zero, so Python's check for that is left out.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "nogil": True}
# Only compiled code calls the inner functions, and wrappers for others take time to compile.
_INNER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Let compiled code call this function."""
    return register_jitable(forceinline=False, **_INNER_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Like `compiled`, for a function so small or so hot that a call would show."""
    return register_jitable(forceinline=True, **_INNER_OPTIONS)(function)


def recursive(function: Function) -> Function:
    """Like `compiled`, for a function that calls itself, always with the same types.

    Never pass it a constant. Numba takes that for another type, and the code crashes once cached.
    """
    return cast(Function, numba.njit(forceinline=False, **_INNER_OPTIONS)(function))


def entry_point(function: Function) -> Function:
    """Let Python call this function, without the GIL, and keep its machine code on disk."""
    # Numba files the code under this name, and looks for edits in the function's own file only.
    function.__qualname__ += f"_{_digest_of_sources()}"
    dispatcher: Any = numba.njit(**_OPTIONS)(function)
    if cache := open_cache(function):
        dispatcher._cache = cache  # all that `cache=True` does; no option chooses the class
    return cast(Function, dispatcher)


def load(call_each: Callable[[], None], *entry_points: Any) -> None:
    """Load entry points through a function that calls each, compiling them first if need be."""
    if any(map(awaits_caching, entry_points)):
        # The compiler never gives back its memory, so a child process fills the cache. Should
        # that fail, they are compiled here after all.
        source = f"import {call_each.__module__} as module; module.{call_each.__name__}()"
        subprocess.run(
            [sys.executable, "-P", "-c", source],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    call_each()


def awaits_caching(function: Any) -> bool:
    """Whether an entry point has yet to be compiled, and its machine code could then be kept."""
    cache = getattr(function, "_cache", None)
    return isinstance(cache, CheckedCache) and cache.needs_filling()


def _digest_of_sources() -> str:
    """A hash of this package's modules loaded so far: all that an entry point can inline."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        if f"{__package__}.{source.stem}" in sys.modules:
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
