"""Lets Numba load the compiled solver from a folder that cannot be written."""

from pathlib import Path

from numba.core.caching import UserProvidedCacheLocator


class Locator(UserProvidedCacheLocator):
    def ensure_cache_path(self) -> None:
        """Numba's own also tries to write a file there, and ignores the cache if it cannot."""
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)
