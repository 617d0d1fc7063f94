"""JSON logs on standard error, one object to a line.

Lines are written by a thread of their own, so that a slow or stalled reader holds up no call.
"""

import logging
import os
import threading
import traceback
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

import orjson

_FLUSH_SECONDS = 0.1
_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z
_ATOMIC_WRITE_BYTES = 4096
"""A pipe keeps a write of this size in one piece, so that workers' lines never mix."""

_waiting: deque[dict[str, Any]] = deque(maxlen=20_000)
_closing = threading.Event()

write_stamped = _waiting.append
"""Queue a line that has its `time`."""


def write(entry: dict[str, Any]) -> None:
    """Queue a line, whatever the log level."""
    write_stamped({"time": datetime.now(UTC), **entry})


@contextmanager
def to_stderr(level: str) -> Iterator[None]:
    """Write all of this process's logging as JSON during the block, and flush it at the end."""
    logging.basicConfig(handlers=[_Handler()], level=logging.WARNING, force=True)
    logging.getLogger("numdeck_service").setLevel(level.upper())
    logging.captureWarnings(True)
    writer = threading.Thread(target=_flush_until_closed, name="logs", daemon=True)
    writer.start()
    try:
        yield
    finally:
        _closing.set()
        writer.join(timeout=1)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        entry: dict[str, Any] = {"level": record.levelname.lower(), "message": record.getMessage()}
        if request_id := getattr(record, "request_id", None):
            entry["requestId"] = request_id
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own text may quote a pupil's answer, so only its place is kept.
            frames = traceback.extract_tb(error.__traceback__)[-10:]
            entry["error"] = type(error).__name__
            entry["at"] = [f"{frame.filename}:{frame.lineno}" for frame in frames]
        write(entry)


def _flush_until_closed() -> None:
    while not _closing.wait(_FLUSH_SECONDS):
        _flush()
    _flush()


def _flush() -> None:
    lines = bytearray()
    with suppress(OSError):  # with nowhere to log, serving goes on
        while _waiting:
            line = _as_line(_waiting.popleft())
            if len(lines) + len(line) > _ATOMIC_WRITE_BYTES:
                os.write(2, lines)
                lines.clear()
            lines += line
        if lines:
            os.write(2, lines)


def _as_line(entry: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(entry, option=_OPTIONS)
    except orjson.JSONEncodeError:  # a lone surrogate, as in a file name that is not UTF-8
        return _as_line({key: ascii(value) for key, value in entry.items()})
