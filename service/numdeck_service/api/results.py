"""The library's results as the JSON that the API gives for them."""

from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from numdeck import v1
from numdeck_service import numbers_game, poker
from numdeck_service.api.responses import fill
from numdeck_service.errors import InvalidError

_MESSAGES: dict[type, type[Message]] = {
    kind: getattr(v1, name)
    for game in (numbers_game, poker)
    for name in game.__all__
    if name in v1.__all__ and issubclass(kind := getattr(game, name), tuple)
} | {
    numbers_game.Hint: v1.GetHintResponse,
    numbers_game.ScoredRound: v1.ScoreRoundResponse,
    poker.Exploration: v1.ExploreHandResponse,
    poker.ScoredGame: v1.ScoreGameResponse,
}
"""A result's message bears its name, unless it is a whole response."""


def to_json(result: object) -> Any:
    """A result as plain dicts and lists, just as REST gives it, in the language that is in use.

    It takes a result of either game, any named part of one, a client's response, or a list or
    tuple of these. Raises InvalidError for anything else.
    """
    return _convert("result", result)


def _convert(field: str, result: Any) -> Any:
    if type(result) in (list, tuple):  # not isinstance, since a result is a named tuple
        return [_convert(f"{field}[{index}]", item) for index, item in enumerate(result)]
    message = result if isinstance(result, Message) else _as_message(field, result)
    # The server's own printer gives the same, but would stop an app to compile itself.
    return json_format.MessageToDict(message, always_print_fields_with_no_presence=True)


def _as_message(field: str, result: object) -> Message:
    kind = type(result)
    if kind not in _MESSAGES:
        allowed = "must be a result of a game, a client's response, or a list of these"
        raise InvalidError(field, f"{allowed}, and is of type {kind.__name__}")
    try:
        return fill(_MESSAGES[kind](), result)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        allowed = f"must hold only values that the API's {_MESSAGES[kind].__name__} can hold"
        raise InvalidError(field, allowed, repr(result)) from error
