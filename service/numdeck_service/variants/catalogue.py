"""The variants that a server knows, each with all its options resolved."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from numdeck_service.errors import InvalidError, inside, one_of
from numdeck_service.numbers_game.options import NumbersOptions
from numdeck_service.poker.options import PokerOptions
from numdeck_service.variants.files import naming_file, read_file, variant_files
from numdeck_service.variants.schema import GAMES, VariantFile

GameOptions = PokerOptions | NumbersOptions

DEFAULTS = {"poker": "calculator-poker", "numbers": "ordinals"}
PRESETS = Path(__file__).with_name("presets")


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    description: str
    game: str
    """Either "poker" or "numbers"."""
    options: GameOptions

    def overridden(self, changes: Mapping[str, Mapping[str, Any]]) -> GameOptions:
        """Its options with those of `{"poker": {...}}` or `{"numbers": {...}}` laid over them."""
        options = self.options
        for game, changed in changes.items():
            if game != self.game:
                raise InvalidError(game, f"does not go with the {self.game} variant {self.name}")
            with inside(game):
                options = options.overridden(changed)
        return options


class Catalogue:
    def __init__(self, variants: Mapping[str, Variant]) -> None:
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
                    first = files[file.name][0]
                    owner = "a preset" if first.parent == PRESETS else first.name
                    raise InvalidError("name", f"is taken by {owner}", file.name)
            files[file.name] = path, file

        variants: dict[str, Variant] = {}
        for name in files:
            for ancestor in reversed(_line_of_descent(name, files, variants)):
                path, file = files[ancestor]
                with naming_file(path):
                    variants[ancestor] = _resolve(ancestor, file, variants)
        return cls({name: variants[name] for name in files})

    def __iter__(self) -> Iterator[Variant]:
        return iter(self._variants.values())

    def find(self, name: str) -> Variant:
        if name not in self._variants:
            raise InvalidError("variant", f"must be {one_of(self._variants, name)}", name)
        return self._variants[name]


def _parent(name: str, file: VariantFile) -> str | None:
    if file.extends is not None or name in DEFAULTS.values():
        return file.extends
    return DEFAULTS[next(iter(file.changes))]


def _line_of_descent(
    name: str, files: Mapping[str, tuple[Path, VariantFile]], resolved: Mapping[str, Variant]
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


def _resolve(name: str, file: VariantFile, resolved: Mapping[str, Variant]) -> Variant:
    parent = _parent(name, file)
    if parent is None:
        [(game, written)] = file.changes.items()
        return Variant(name, file.description, game, GAMES[game].read(written))
    base = resolved[parent]
    return Variant(name, file.description, base.game, base.overridden(file.changes))
