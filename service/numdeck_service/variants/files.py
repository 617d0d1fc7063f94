"""Reading variant files as editors really save them."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic.alias_generators import to_snake

from numdeck_service.refusals import InvalidError, echo_name
from numdeck_service.variants.schema import GAMES, NAME, VariantFile

_SUFFIXES = (".toml", ".json")
_NEAR_MISSES = (".toml.txt", ".json.txt", ".tml", ".yaml", ".yml", ".jsonc")
_LARGEST_FILE = 1 << 20
_PASTED = {"“": 'curly quotes: use straight ones, "', "\u00a0": "no-break spaces: use plain ones"}


class VariantFileError(Exception):
    """A file or folder of variants cannot be used. The message names it, and the cause."""


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Put the file's name before whatever is wrong with it."""
    try:
        yield
    except OSError as error:
        raise VariantFileError(f"{path}: {error.strerror}") from None
    except RecursionError:
        raise VariantFileError(f"{path}: is nested too deeply") from None
    except ValueError as error:
        raise VariantFileError(f"{path}: {error}") from None


def variant_files(folder: Path) -> list[Path]:
    """The TOML and JSON files of a folder, or the one file given. Hidden files are editors' own."""
    with blaming(folder):
        found = [folder] if folder.is_file() else folder.iterdir()
        paths = sorted(path for path in found if not path.name.startswith((".", "~")))
    for path in paths:
        # Notepad adds .txt unseen, and the variant would silently be missing.
        if path.name.lower().endswith(_NEAR_MISSES):
            raise VariantFileError(f"{path}: must be TOML or JSON, named *.toml or *.json")
    return [path for path in paths if path.suffix.lower() in _SUFFIXES]


def read_file(path: Path) -> VariantFile:
    with blaming(path):
        if path.stat().st_size > _LARGEST_FILE:
            raise InvalidError("", "must be at most 1 MiB")
        written = parse(path.read_bytes(), path.suffix)
        written.pop("$schema", None)
        _check_places(written)
        if written.get("name") is None:
            if not re.fullmatch(NAME, path.stem):
                raise InvalidError("name", "is needed, since the file's own name cannot be one")
            written["name"] = path.stem
        return VariantFile.read(written)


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


def _check_places(written: dict[str, Any]) -> None:
    """In TOML a line belongs to the heading above it, which is easy to get wrong."""
    for game, options in GAMES.items():
        for key in written:
            if to_snake(key) in options.model_fields:
                raise InvalidError(echo_name(key), f"belongs under [{game}]")
        for key in ("name", "description", "extends"):
            if isinstance(written.get(game), dict) and key in written[game]:
                raise InvalidError(key, f"belongs above [{game}], at the top of the file")


def decode(content: bytes) -> str:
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
