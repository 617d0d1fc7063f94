"""The budget of one call, which runs from its arrival: through its wait, parsing and writing."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numdeck_service.api.errors import CallError, Reason
from numdeck_service.budget import Budget
from numdeck_service.errors import GameError, InvalidError, NoSuchDealError

LIGHT_SECONDS = 0.02
"""The processor time after which work counts as heavy."""
_UNMETERED_SECONDS = 0.001
"""Most calls end sooner, and are spared the system call that reads the processor time."""
_LONGEST_REPLY_SECONDS = 0.2
_LONG_WAIT = 0.1
"""The share of its seconds that a call may lose in a queue, and still be too much work."""


class HeavyCallError(Exception):
    """Work that was tried as light has turned out to be heavy."""


class CallBudget(Budget):
    """`work_seconds`, or less if only `time_left` remains until the caller's deadline."""

    give_way: Callable[[float], float] | None = None
    """While the work is heavy, takes the time and may pause it. Gives the seconds paused."""
    tried_since = math.inf
    """While the work is tried as light, the time at which it began."""
    _metered = math.inf, 0.0
    """The try whose processor time is being metered, and where the meter began."""
    _waited = 0.0
    has_had_turn = False

    def __init__(self, work_seconds: float, time_left: float = math.inf, caller: str = "") -> None:
        # Stop just short of the deadline, so that a batch's finished results still arrive.
        usable = max(0.9 * time_left, time_left - _LONGEST_REPLY_SECONDS)
        self._waiting_since = now = time.monotonic()
        self.caller = caller
        self.work_seconds = work_seconds
        self._is_callers = usable < work_seconds
        self._deadline = now + (usable if self._is_callers else work_seconds)
        self._is_wanted = None

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    @property
    def is_tried_as_light(self) -> bool:
        return self.tried_since < math.inf

    def check(self) -> None:
        """Also raises HeavyCallError, if work that is tried as light has run long."""
        now = time.monotonic()
        if now >= self._deadline or self._is_wanted:
            super().check()
        if self.give_way:
            self._waited += self.give_way(now)
        elif now > self.tried_since + _UNMETERED_SECONDS:
            if self._metered[0] != self.tried_since:
                self._metered = self.tried_since, time.thread_time()
            if time.thread_time() > self._metered[1] + LIGHT_SECONDS:
                raise HeavyCallError

    def end_wait(self) -> None:
        """Note that the work begins only now."""
        self._waited += self.begin_wait()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One of a call's turns. Time between turns, as in waiting for an LMS, is not counted."""
        if self.has_had_turn:
            self.extend(self.begin_wait())
        try:
            yield
        finally:
            self.has_had_turn = True
            self.begin_wait()

    def begin_wait(self) -> float:
        """Note that a wait may begin now. Gives the seconds since the last one began."""
        began, self._waiting_since = self._waiting_since, time.monotonic()
        return self._waiting_since - began

    def abandon(self) -> None:
        """Stop the work, whose caller has gone."""
        self._is_wanted = lambda: False

    def explain(self, error: CallError | GameError) -> CallError:
        """What to tell the caller of work that has raised this error."""
        if isinstance(error, InvalidError):
            return CallError.invalid(error)
        if isinstance(error, NoSuchDealError):
            return CallError(Reason.ERROR_REASON_NO_SUCH_DEAL, str(error))
        return error if isinstance(error, CallError) else self.error()

    def error(self) -> CallError:
        """What to tell the caller once the budget is spent."""
        if self._is_wanted and not self._is_wanted():
            return CallError.cancelled()
        if self._is_callers:
            return CallError.deadline_passed()
        if self._waited > _LONG_WAIT * self.work_seconds:
            return CallError.overloaded()
        message = "this is more work than one call may do: ask for less at once"
        return CallError(Reason.ERROR_REASON_TOO_MUCH_WORK, message)
