"""Calculator Poker and the numbers game as a library, and the service over it.

>>> load_game("countdown").mark("75*4 - 6", [75, 10, 7, 6, 4, 2], 294).points
10
"""

from importlib import import_module
from typing import TYPE_CHECKING

from numdeck_service.budget import Budget
from numdeck_service.errors import (
    AbandonedError,
    GameError,
    InvalidError,
    NoSuchDealError,
    OutOfTimeError,
    VariantFileError,
)

__all__ = [
    "AbandonedError",
    "Budget",
    "GameError",
    "InvalidError",
    "LocalClient",
    "NoSuchDealError",
    "NumbersGame",
    "OutOfTimeError",
    "PokerGame",
    "VariantFileError",
    "in_language",
    "load_game",
    "to_json",
]

if TYPE_CHECKING:
    from numdeck_service.api.local import LocalClient
    from numdeck_service.api.results import to_json
    from numdeck_service.messages import in_language
    from numdeck_service.numbers_game import NumbersGame
    from numdeck_service.poker import PokerGame
    from numdeck_service.variants import load_game
else:
    # Imported at first use, so that the games load no gRPC, and `numdeck --help` loads neither.
    _MODULES = {
        "LocalClient": "api.local",
        "NumbersGame": "numbers_game",
        "PokerGame": "poker",
        "in_language": "messages",
        "load_game": "variants",
        "to_json": "api.results",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
