"""Messages as proto3 JSON: what `json_format` prints, but made straight from their protobuf bytes.

`tables` turns a descriptor into rows, and `printer` follows them.
"""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import orjson
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message

from numdeck_service.api.json_out import printer
from numdeck_service.api.json_out.printer import DONE, ENDS, FULL, READ, ROOM, VALUE_START, WRITTEN
from numdeck_service.api.json_out.tables import table_for
from numdeck_service.budget import UNLIMITED, Budget

_SLICE = 64 * 1024
"""The bytes printed between checks of the budget, and chances for other threads."""
_MOST_INTERPRETED = 50_000

_print_rows: Callable[..., int] = printer.print_rows
_bytes_interpreted = 0


def to_dict(message: Message) -> dict[str, Any]:
    printed: dict[str, Any] = orjson.loads(to_json(message))
    return printed


def to_json(message: Message, budget: Budget = UNLIMITED) -> bytes:
    """A message with its zero values, as canonical proto3 JSON."""
    return from_protobuf(message.SerializeToString(), message.DESCRIPTOR, budget)


def from_protobuf(encoded: bytes, descriptor: Any, budget: Budget) -> bytes:
    """`to_json` for a message that this program has already serialized."""
    if _print_rows is printer.print_rows:
        _count_interpreted(len(encoded))
    numbers, decoders, new_job = table_for(descriptor)
    job = new_job[:]
    job[ENDS] = size = len(encoded)
    out = bytearray(min(2 * ROOM + 4 * size, _SLICE))  # which most messages fit in
    while (outcome := _print_rows(encoded, out, numbers, job)) != DONE:
        budget.check()
        if outcome == FULL:
            out += bytes(_SLICE)
        else:
            value = orjson.dumps(decoders[outcome](encoded[job[VALUE_START] : job[READ]])) + b","
            out[job[WRITTEN] : job[WRITTEN] + len(value)] = value
            job[WRITTEN] += len(value)
    del out[job[WRITTEN] - 1 :]
    return bytes(out)


def _count_interpreted(size: int) -> None:
    """A command that has loaded Numba, and prints much, is better off with machine code too."""
    global _bytes_interpreted
    _bytes_interpreted += size
    if _bytes_interpreted > _MOST_INTERPRETED and "numba" in sys.modules:
        load_printer()


def load_printer() -> None:
    """Print with machine code from now on. This loads Numba, so it is for a process that lasts."""
    from numdeck_service.numbers_game.solver.compiling import load

    load(_use_compiled_printer, _compiled_printer())


def _use_compiled_printer() -> None:
    global _print_rows
    _print_rows = _compiled_printer()
    to_json(Empty())  # Numba loads or compiles a function at its first call


@cache
def _compiled_printer() -> Any:
    from numdeck_service.numbers_game.solver.compiling import entry_point, inlined

    for helper in printer.HELPERS:
        inlined(helper)
    compiled: Any = entry_point(printer.print_rows)
    # A call is too short to hold up other threads, and winning the GIL back can take far longer.
    compiled.targetoptions["nogil"] = False
    return compiled
