"""What a handler is given beside its request: the games, and a budget."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, Protocol, TypeVar

from google.protobuf import json_format

from numdeck import v1
from numdeck_service.api.budgets import CallBudget
from numdeck_service.api.codecs import PROTOBUF, Codec
from numdeck_service.errors import InvalidError, inside, one_of
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.poker import PokerGame
from numdeck_service.variants import DEFAULTS, AnyGame, Catalogue
from numdeck_service.variants.catalogue import overridden

OneGame = TypeVar("OneGame", NumbersGame, PokerGame)

_LARGEST_CONFIG = 32 * 1024
"""Several times the largest legal one, and small enough to convert quickly."""


class GameRequest(Protocol):
    """Any request that has a `variant` and a `config`."""

    @property
    def variant(self) -> str: ...
    @property
    def config(self) -> v1.Config: ...
    def HasField(self, name: Literal["config"], /) -> bool: ...  # noqa: N802 (protobuf's name)


@dataclass(slots=True)
class Context:
    """The games that a request may name, and the budget and codec of its call."""

    catalogue: Catalogue
    budget: CallBudget = field(default_factory=lambda: CallBudget(math.inf))
    codec: Codec = PROTOBUF

    def game(self, request: GameRequest, kind: type[OneGame]) -> OneGame:
        """The game that a request names, under its config. It must be of this kind."""
        name = request.variant or DEFAULTS[kind.kind]
        game = self.catalogue.find(name)
        if not isinstance(game, kind):
            names = one_of((other.name for other in self.catalogue if isinstance(other, kind)), "")
            raise InvalidError("variant", f"must be a {kind.kind} variant here, {names}", name)
        return _configured(game, request) if request.HasField("config") else game  # type: ignore[return-value]

    def either_game(self, request: GameRequest) -> AnyGame:
        """The game that a request names, under its config. The numbers game is the default."""
        game = self.catalogue.find(request.variant or DEFAULTS[NumbersGame.kind])
        return _configured(game, request) if request.HasField("config") else game


def _configured(game: AnyGame, request: GameRequest) -> AnyGame:
    config = request.config.SerializeToString()
    if len(config) > _LARGEST_CONFIG:
        raise InvalidError("config", "must be within the limits on options, and is far larger")
    return _with_config(game, config)


@lru_cache(maxsize=64)
def _with_config(game: AnyGame, config: bytes) -> AnyGame:
    with inside("config"):
        try:
            changes = json_format.MessageToDict(v1.Config.FromString(config))
        except (json_format.Error, ValueError):
            raise InvalidError("numbers.timeLimit", "must be a valid duration") from None
        return overridden(game, changes)
