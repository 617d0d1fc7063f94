"""Holding back refusals that come too fast."""

import time

_A_SECOND = 800
"""A refusal costs nearly what a short call does. With fewer, 4,096 callers would wait over 5 s."""
_PROMPT_SECONDS = 1.0
"""After a calm, so many seconds' worth are sent at once."""


class RefusalPacer:
    """A caller whose refusal is held back cannot send another call on that connection."""

    def __init__(self) -> None:
        self._last_due = 0.0

    def delay(self) -> float:
        """The seconds for which to hold back the next refusal."""
        now = time.monotonic()
        self._last_due = max(self._last_due, now - _PROMPT_SECONDS) + 1 / _A_SECOND
        return max(self._last_due - now, 0)
