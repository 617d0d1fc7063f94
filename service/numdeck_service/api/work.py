"""What a handler has to work with: the variants, and a budget."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Protocol, TypeVar

from google.protobuf import json_format

from numdeck import v1
from numdeck_service.api.errors import CallError, Reason
from numdeck_service.budget import AbandonedError, Budget, OutOfTimeError
from numdeck_service.errors import InvalidError, NoSuchDealError, inside, one_of
from numdeck_service.numbers_game.options import NumbersOptions
from numdeck_service.poker.options import PokerOptions
from numdeck_service.variants import DEFAULTS, Catalogue, GameOptions, Variant

Request = TypeVar("Request")
Response = TypeVar("Response")

_LARGEST_CONFIG = 32 * 1024
"""Several times the largest legal one, and small enough to convert quickly."""


class GameRequest(Protocol):
    @property
    def variant(self) -> str: ...
    @property
    def config(self) -> v1.Config: ...
    def HasField(self, name: Literal["config"], /) -> bool: ...  # noqa: N802 (protobuf's name)


@dataclass(slots=True)
class Work:
    catalogue: Catalogue
    budget: Budget
    ends_at_callers_deadline: bool = False

    def poker(self, request: GameRequest) -> PokerOptions:
        options = self.options(request, "poker")
        assert isinstance(options, PokerOptions)
        return options

    def numbers(self, request: GameRequest) -> NumbersOptions:
        options = self.options(request, "numbers")
        assert isinstance(options, NumbersOptions)
        return options

    def options(self, request: GameRequest, game: str | None = None) -> GameOptions:
        """The request's variant under its config. It must be of `game`, if one is named."""
        name = request.variant or DEFAULTS[game or "numbers"]
        variant = self.catalogue.find(name)
        if game and variant.game != game:
            names = one_of((other.name for other in self.catalogue if other.game == game), "")
            raise InvalidError("variant", f"must be a {game} variant here, {names}", name)
        if not request.HasField("config"):
            return variant.options
        config = request.config.SerializeToString()
        if len(config) > _LARGEST_CONFIG:
            raise InvalidError("config", "must be within the limits on options, and is far larger")
        return _overridden(variant, config)

    def run(self, handler: Callable[[Request, "Work"], Response], request: Request) -> Response:
        """Call a handler, turning each way that it may refuse into a CallError."""
        try:
            self.budget.check()
            return handler(request, self)
        except InvalidError as fault:
            raise CallError.invalid(fault) from None
        except NoSuchDealError as error:
            raise CallError(Reason.ERROR_REASON_NO_SUCH_DEAL, str(error)) from None
        except AbandonedError:
            raise CallError.cancelled() from None
        except OutOfTimeError:
            if self.ends_at_callers_deadline:
                raise CallError.deadline_passed() from None
            message = "this is more work than one call may do: ask for less at once"
            raise CallError(Reason.ERROR_REASON_TOO_MUCH_WORK, message) from None


@lru_cache(maxsize=64)
def _overridden(variant: Variant, config: bytes) -> GameOptions:
    with inside("config"):
        try:
            changes = json_format.MessageToDict(v1.Config.FromString(config))
        except (json_format.Error, ValueError):
            raise InvalidError("numbers.timeLimit", "must be a valid duration") from None
        return variant.overridden(changes)
