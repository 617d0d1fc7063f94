"""Reading text, TOML and JSON as editors and shells save them."""

import json
import tomllib
from typing import Any

from numdeck_service.errors import InvalidError, echo_name

_PASTED = {"“": 'curly quotes: use straight ones, "', "\u00a0": "no-break spaces: use plain ones"}


def parse(content: bytes, suffix: str) -> dict[str, Any]:
    """The table that a file holds. Raises ValueError, naming the line where it can."""
    text = decode(content).replace("\r\n", "\n").replace("\r", "\n")
    try:
        if suffix.lower() == ".toml":
            return tomllib.loads(text)
        written = json.loads(text, object_pairs_hook=_without_repeats)
    except (tomllib.TOMLDecodeError, json.JSONDecodeError) as error:
        advice = "".join(f" (it has {words})" for sign, words in _PASTED.items() if sign in text)
        raise ValueError(f"is not valid {suffix[1:].upper()}: {error}{advice}") from None
    if not isinstance(written, dict):
        raise InvalidError("", "must hold one JSON object", written)
    return written


def decode(content: bytes) -> str:
    """The text of a file. Raises ValueError, naming the line that is not text."""
    encoding = json.detect_encoding(content)  # knows UTF-8, -16 and -32, with or without a BOM
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not {encoding.upper()}: save the file as UTF-8") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InvalidError(echo_name(key), "is given twice")
        table[key] = value
    return table
