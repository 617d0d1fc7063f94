"""A caller's own requests, from a file."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from google.protobuf.message import Message

from numdeck_service import files
from numdeck_service.api import RPCS
from numdeck_service.cli.requests import build, file_error, read_document, read_text
from numdeck_service.errors import InvalidError, echo, echo_name, inside, one_of

MAX_REQUESTS = 100_000

_NAMES = {rpc.name[0].lower() + rpc.name[1:]: rpc for rpc in RPCS}
_SPELLINGS = _NAMES | {name: rpc for rpc in RPCS for name in (rpc.name, rpc.key)}
_GAP = re.compile(r"[\s,]*")
_decode = json.JSONDecoder().raw_decode


class Listed(NamedTuple):
    """A request, and where the file has it, as in "line 3"."""

    place: str
    request: Message


def read_requests(name: str) -> list[Listed]:
    """Calls as a batch holds them: one after another, in a list, or as a Batch request."""
    listed: list[Listed] = []
    try:
        for place, call in _toml_calls(name) if _is_toml(name) else _json_calls(read_text(name)):
            if len(listed) == MAX_REQUESTS:
                raise ValueError(f"must hold at most {MAX_REQUESTS:,} requests")
            try:
                listed.append(Listed(place, _request(call)))
            except ValueError as error:
                raise ValueError(f"{place}: {error}") from None
    except RecursionError:
        raise file_error(name, "is nested too deeply") from None
    except ValueError as error:
        raise file_error(name, error) from None
    if not listed:
        raise file_error(name, "holds no requests")
    return listed


def _is_toml(name: str) -> bool:
    return Path(name).suffix.lower() == ".toml"


def _toml_calls(name: str) -> Iterator[tuple[str, str]]:
    document = read_document(name)
    if not _is_batch(document):
        raise ValueError("must hold only [[calls]]")
    for index, call in enumerate(document["calls"]):
        yield f"calls[{index}]", json.dumps(call, default=str)


def _json_calls(text: str) -> Iterator[tuple[str, str]]:
    """Each call's place and text."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    line, counted_to = 1, 0
    for value, start, end in _values(text, 0):
        is_list = isinstance(value, list) or _is_batch(value)
        if is_list and isinstance(value, dict):
            files.parse(text[start:end].encode(), ".json")  # refuses a second `calls`
        calls = _values(text, text.index("[", start) + 1, "]") if is_list else [(value, start, end)]
        for _, first, last in calls:
            line, counted_to = line + text.count("\n", counted_to, first), first
            yield f"line {line}", text[first:last]


def _values(text: str, position: int, until: str = "") -> Iterator[tuple[object, int, int]]:
    """The JSON values from a position on, each with its start and end."""
    while True:
        gap = _GAP.match(text, position)
        assert gap
        start = gap.end()
        if text[start : start + 1] == until:
            return
        try:
            value, position = _decode(text, start)
        except json.JSONDecodeError as error:
            first = text.count("\n", 0, start) + 1
            found = f", at {echo(text[error.pos])}" if error.pos < len(text) else ""
            fault = f"what starts here is not valid JSON: {error}{found}"
            raise ValueError(f"line {first}: {fault}") from None
        yield value, start, position


def _is_batch(value: object) -> bool:
    return isinstance(value, dict) and [*value] == ["calls"] and isinstance(value["calls"], list)


def _request(written: str) -> Message:
    call = files.parse(written.encode(), ".json")
    if len(call) != 1:
        raise InvalidError("", 'must name one call, as in {"scoreHand": {"number": "142"}}')
    [(key, fields)] = call.items()
    if key not in _SPELLINGS:
        raise InvalidError(echo_name(key), f"is not a call; use {one_of(_NAMES, key)}")
    if not isinstance(fields, dict):
        raise InvalidError(key, "must be an object", fields)
    with inside(key):
        return build(_SPELLINGS[key].request_type, fields)
