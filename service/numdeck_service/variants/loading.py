"""The library's way in."""

from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, Literal, overload

from numdeck_service.checks import check_text
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.poker import PokerGame
from numdeck_service.variants.catalogue import AnyGame, Catalogue

Folder = str | PathLike[str] | None

# Only for type checkers, so that they know which game a preset gives.
NumbersPreset = Literal["add-and-take", "countdown", "krypto", "ordinals", "twenty-four"]
PokerPreset = Literal[
    "calculator-poker",
    "poker-decimals",
    "poker-fractions",
    "poker-multiples",
    "poker-neighbor",
    "poker-third-round-sum",
]


@overload
def load_game(variant: NumbersPreset, folder: Folder = None, **options: Any) -> NumbersGame: ...
@overload
def load_game(variant: PokerPreset, folder: Folder = None, **options: Any) -> PokerGame: ...
@overload
def load_game(variant: str, folder: Folder = None, **options: Any) -> AnyGame: ...


def load_game(variant: str, folder: Folder = None, **options: Any) -> AnyGame:
    """The game of a preset, or of a variant in a school's `folder` of files.

    Each keyword overrides one option: `load_game("countdown", use_all=True)`.

    Raises InvalidError for an unknown name or a wrong option, and VariantFileError for a folder
    that cannot be used.
    """
    game = load_catalogue(folder).find(check_text("variant", variant))
    return game.with_options(**options) if options else game


def load_catalogue(folder: Folder = None) -> Catalogue:
    """The presets, which are read only once, and the files that `folder` holds now."""
    if folder is None:
        return _presets()
    if not isinstance(folder, str | PathLike):
        raise InvalidError("folder", "must be a path", folder)
    return Catalogue.load(Path(folder))


_presets = cache(Catalogue.load)
