"""The time that one call may spend working."""

import math
import time
from collections.abc import Callable


class OutOfTimeError(Exception):
    """The budget ran out before the work was done."""


class AbandonedError(Exception):
    """Nobody is waiting for the work any more."""


class Budget:
    """A deadline, and a way to ask whether the caller is still there."""

    __slots__ = ("_deadline", "_is_wanted")

    def __init__(
        self, seconds: float = math.inf, is_wanted: Callable[[], bool] | None = None
    ) -> None:
        self._deadline = time.monotonic() + seconds
        self._is_wanted = is_wanted

    def check(self) -> None:
        """Raise if the work must stop. Long work calls this every few milliseconds."""
        if time.monotonic() >= self._deadline:
            raise OutOfTimeError
        if self._is_wanted is not None and not self._is_wanted():
            raise AbandonedError


UNLIMITED = Budget()
