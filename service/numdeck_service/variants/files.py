"""Finding and reading the variant files of a folder."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic.alias_generators import to_snake

from numdeck_service.errors import InvalidError, VariantFileError, echo_name
from numdeck_service.files import parse
from numdeck_service.variants.schema import GAMES, NAME, VariantFile

_SUFFIXES = (".toml", ".json")
_NEAR_MISSES = (".toml.txt", ".json.txt", ".tml", ".yaml", ".yml", ".jsonc")
_LARGEST_FILE = 1 << 20


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Turn any error of the block into a VariantFileError that starts with the file's name."""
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
    with naming_file(folder):
        found = [folder] if folder.is_file() else folder.iterdir()
        paths = sorted(path for path in found if not path.name.startswith((".", "~")))
    for path in paths:
        # Notepad adds .txt unseen, and the variant would silently be missing.
        if path.name.lower().endswith(_NEAR_MISSES):
            raise VariantFileError(f"{path}: must be TOML or JSON, named *.toml or *.json")
    return [path for path in paths if path.suffix.lower() in _SUFFIXES]


def read_file(path: Path) -> VariantFile:
    with naming_file(path):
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


def _check_places(written: dict[str, Any]) -> None:
    """Refuse a key under the wrong TOML heading, and say where it belongs."""
    for game, options in GAMES.items():
        for key in written:
            if to_snake(key) in options.model_fields:
                raise InvalidError(echo_name(key), f"belongs under [{game}]")
        for key in ("name", "description", "extends"):
            if isinstance(written.get(game), dict) and key in written[game]:
                raise InvalidError(key, f"belongs above [{game}], at the top of the file")
