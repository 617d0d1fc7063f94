"""The time that one call may spend working."""

import math
import time
from collections.abc import Callable

from numdeck_service.errors import AbandonedError, InvalidError, OutOfTimeError


class Budget:
    """A limit on work: so many `seconds` from now, and only while `is_wanted()` is true."""

    __slots__ = ("_deadline", "_is_wanted")

    def __init__(
        self, seconds: float = math.inf, is_wanted: Callable[[], bool] | None = None
    ) -> None:
        if not isinstance(seconds, (float, int)) or math.isnan(seconds):
            raise InvalidError("seconds", "must be a number", seconds)
        if is_wanted is not None and not callable(is_wanted):
            raise InvalidError("is_wanted", "must be a function", is_wanted)
        self._deadline = time.monotonic() + seconds
        self._is_wanted = is_wanted

    def extend(self, seconds: float) -> None:
        self._deadline += seconds

    def check(self) -> None:
        """Raise OutOfTimeError or AbandonedError if the work must stop. Call it often."""
        if time.monotonic() >= self._deadline:
            raise OutOfTimeError("the time allowed for this work has run out")
        if self._is_wanted is not None and not self._is_wanted():
            raise AbandonedError("this work is no longer wanted")


UNLIMITED = Budget()


def check_budget(budget: Budget) -> Budget:
    if not isinstance(budget, Budget):
        raise InvalidError("budget", "must be a Budget, such as Budget(seconds=5)", budget)
    return budget
