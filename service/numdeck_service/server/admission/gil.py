"""Making long work share the GIL.

Taking in or answering a call needs the GIL a dozen times, and each would wait a whole switch
interval behind long work. At other times a short interval would only add switches.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

USUAL_SECONDS = sys.getswitchinterval()
_SHORT_SECONDS = 0.00005
_HURRY_SECONDS = 0.1
_PERIOD, _SHARE_IN_A_HURRY = 0.02, 0.1

_hurry_ends = 0.0
_sharing: set[int] = set()
_lock = threading.Lock()


@contextmanager
def shared() -> Iterator[None]:
    """The switch interval is short while any thread is in this block."""
    with _lock:
        _sharing.add(threading.get_ident())
        sys.setswitchinterval(_SHORT_SECONDS)
    try:
        yield
    finally:
        with _lock:
            _sharing.remove(threading.get_ident())
            if not _sharing:
                sys.setswitchinterval(USUAL_SECONDS)


def hurry() -> None:
    """Have heavy work give way for a moment, to a crowd of connections that may hide a probe."""
    global _hurry_ends
    _hurry_ends = time.monotonic() + _HURRY_SECONDS


def give_way(now: float) -> float:
    """In a hurry, sleep through most of each period. Gives the seconds slept."""
    if now > _hurry_ends or now % _PERIOD < _SHARE_IN_A_HURRY * _PERIOD:
        return 0
    time.sleep(pause := _PERIOD - now % _PERIOD)
    return pause
