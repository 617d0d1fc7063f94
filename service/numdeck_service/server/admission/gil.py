"""Making long work share the GIL.

Taking in or answering a call needs the GIL a dozen times, and each would wait a whole switch
interval behind long work. At other times a short interval would only add switches.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

USUAL_SECONDS = sys.getswitchinterval()
_SHORT_SECONDS = 0.00005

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
