"""How the pages find what is particular to a game.

Each game has a folder under `games/`, named by its `kind`. The `adapter.py` there lists the game's
`PARTS`: its own subclass of each `Part` that the pages define. It also has the `TEMPLATE_GLOBALS`
of the folder's templates, which are named `<kind>/...`. Its static files are at `/static/<kind>/`.
"""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, Self, TypeVar

from numdeck_service.variants import AnyGame

GameType = TypeVar("GameType", bound=AnyGame, covariant=True)

FOLDERS = {
    adapter.parent.name: adapter.parent
    for adapter in sorted(Path(__file__).parent.glob("games/*/adapter.py"))
}
"""Each game's folder, by its kind."""


class Part:
    """A base class for something that each game does in its own way."""

    @classmethod
    def class_for(cls, game: AnyGame) -> type[Self]:
        """The subclass in a game's adapter."""
        parts: tuple[type, ...] = _adapter(game.kind).PARTS
        return next(part for part in parts if issubclass(part, cls))


@dataclass(frozen=True)
class GamePart(Part, Generic[GameType]):
    """A part that needs only the variant."""

    game: GameType

    @classmethod
    def of(cls, game: Any) -> Self:
        return cls.class_for(game)(game)


def template_globals() -> dict[str, object]:
    """The names that the games' own templates use."""
    every = (_adapter(kind).TEMPLATE_GLOBALS for kind in FOLDERS)
    return {name: value for names in every for name, value in names.items()}


def _adapter(kind: str) -> ModuleType:
    return import_module(f"{__package__}.games.{kind}.adapter")
