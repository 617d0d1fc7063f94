"""The presets and a school's own variants, each resolved into a game."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from numdeck_service.errors import InvalidError, inside, one_of
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.numbers_game.options import NumbersOptions
from numdeck_service.poker import PokerGame
from numdeck_service.poker.options import PokerOptions
from numdeck_service.variants.files import naming_file, read_file, variant_files
from numdeck_service.variants.schema import VariantFile

AnyGame = PokerGame | NumbersGame

DEFAULTS = {PokerGame.kind: "calculator-poker", NumbersGame.kind: "ordinals"}
PRESETS = Path(__file__).with_name("presets")
# The first release's presets. Any later one's name may be in a school's files, and yields to them.
_RESERVED = re.compile(
    "ordinals|countdown|twenty-four|calculator-poker"
    "|poker-(decimals|fractions|multiples|neighbor|third-round-sum)"
)


def complete_game(name: str, description: str, config: Mapping[str, object]) -> AnyGame:
    """The game of a variant that gives every option, as `{"poker": {...}}` or the like."""
    if PokerGame.kind in config:
        return PokerGame(name, description, PokerOptions.read(config[PokerGame.kind]))
    return NumbersGame(name, description, NumbersOptions.read(config[NumbersGame.kind]))


def overridden(game: AnyGame, config: Mapping[str, Mapping[str, Any]]) -> AnyGame:
    """A game with the options of `{"poker": {...}}` or `{"numbers": {...}}` laid over its own."""
    for kind, options in config.items():
        if kind != game.kind:
            raise InvalidError(kind, f"does not go with the {game.kind} variant {game.name}")
        with inside(kind):
            game = game.with_options(**options)
    return game


class Catalogue:
    """A game for each variant, by name."""

    def __init__(self, variants: Mapping[str, AnyGame]) -> None:
        self._variants = variants

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """The presets, then the files of `folder`. Raises VariantFileError."""
        files: dict[str, tuple[Path, VariantFile]] = {}
        for path in variant_files(PRESETS) + (variant_files(folder) if folder else []):
            file = read_file(path)
            assert file.name, "read_file falls back on the file's own name"
            with naming_file(path):
                if file.name in files:
                    first, _ = files.pop(file.name)
                    if first.parent != PRESETS or _RESERVED.fullmatch(file.name):
                        owner = "a preset" if first.parent == PRESETS else first.name
                        raise InvalidError("name", f"is taken by {owner}", file.name)
            files[file.name] = path, file

        variants: dict[str, AnyGame] = {}
        for name in files:
            for ancestor in reversed(_ancestors(name, files, variants)):
                path, file = files[ancestor]
                with naming_file(path):
                    variants[ancestor] = _resolve(ancestor, file, variants)
        return cls({name: variants[name] for name in files})

    def __iter__(self) -> Iterator[AnyGame]:
        return iter(self._variants.values())

    def find(self, name: str) -> AnyGame:
        if name not in self._variants:
            raise InvalidError("variant", f"must be {one_of(self._variants, name)}", name)
        return self._variants[name]


def _parent(name: str, file: VariantFile) -> str | None:
    if file.extends is not None or name in DEFAULTS.values():
        return file.extends
    return DEFAULTS[next(iter(file.changes))]


def _ancestors(
    name: str, files: Mapping[str, tuple[Path, VariantFile]], resolved: Mapping[str, AnyGame]
) -> list[str]:
    """A variant and its ancestors, as far back as they are unresolved."""
    line: list[str] = []
    ancestor: str | None = name
    while ancestor is not None and ancestor not in resolved:
        line.append(ancestor)
        path, file = files[ancestor]
        ancestor = _parent(ancestor, file)
        with naming_file(path):
            if ancestor in line:
                raise InvalidError("extends", "must not lead back to this variant", ancestor)
            if ancestor is not None and ancestor not in files:
                raise InvalidError("extends", f"must be {one_of(files, ancestor)}", ancestor)
    return line


def _resolve(name: str, file: VariantFile, resolved: Mapping[str, AnyGame]) -> AnyGame:
    parent = _parent(name, file)
    if parent is None:
        return complete_game(name, file.description, file.changes)
    game = overridden(resolved[parent], file.changes)
    return replace(game, name=name, description=file.description)
