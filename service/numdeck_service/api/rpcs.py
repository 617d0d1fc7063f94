"""The one table of RPCs, which drives gRPC, REST, Batch and OpenAPI."""

from collections.abc import Callable, Mapping, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from google.protobuf.message import Message
from pydantic.alias_generators import to_snake

from numdeck import v1
from numdeck.v1 import service_pb2
from numdeck_service.api import batch, deal, numbers, poker, variants
from numdeck_service.api.context import Context

SERVICE = service_pb2.DESCRIPTOR.services_by_name["ScoringService"]


@dataclass(frozen=True, eq=False)
class Rpc:
    """One RPC of the contract, and all that the service needs to know about it."""

    name: str
    path: str
    """Its route over REST."""
    handler: Callable[[Any, Context], Message | bytes]
    """Gives the response, or its bytes in the context's codec."""
    example: Mapping[str, Any]
    """A request as JSON, for OpenAPI and the page that tries it."""
    is_heavy: Callable[[Any], object] = lambda request: False
    """Whether a request is so often long work that it is not worth trying as light."""
    results: Callable[[Any], int] = lambda request: 0
    """How many verdicts, solutions, alternatives and ratings a request asks for."""
    verb: str = "POST"
    longest_light: int = 16 * 1024
    """A request of more bytes is heavy, and is not parsed until it has a thread."""

    @cached_property
    def request_type(self) -> type[Message]:
        message: type[Message] = getattr(v1, SERVICE.methods_by_name[self.name].input_type.name)
        return message

    @cached_property
    def response_type(self) -> type[Message]:
        message: type[Message] = getattr(v1, SERVICE.methods_by_name[self.name].output_type.name)
        return message

    @property
    def grpc_path(self) -> str:
        return f"/{SERVICE.full_name}/{self.name}"

    @property
    def key(self) -> str:
        """Its name in a batch, and as a method of the client."""
        return to_snake(self.name)


def _batch(request: v1.BatchRequest, context: Context) -> bytes:
    return batch.batch(request, context, _BY_KEY)


def _is_large(numbers: Sized, results: int = 1) -> bool:
    return len(numbers) > 6 or results > 200


_HAND = [75, 10, 7, 6, 4, 2]

RPCS = (
    Rpc(
        "Deal",
        "/v1/deal",
        deal.deal,
        {"variant": "ordinals", "seed": "7b/week-3"},
        lambda request: request.HasField("difficulty") or request.player_count > 100,
    ),
    Rpc(
        "DealRound",
        "/v1/deal-round",
        deal.deal_round,
        {"variant": "countdown", "seed": "7b/week-3", "round": 3},
        lambda request: request.HasField("difficulty") or request.round - request.after.round > 50,
    ),
    Rpc("ScoreHand", "/v1/score-hand", poker.score_hand, {"cards": [1, 4, 2]}),
    Rpc(
        "SolveTarget",
        "/v1/solve-target",
        numbers.solve_target,
        {"numbers": _HAND, "targets": [274]},
        lambda request: (
            _is_large(request.numbers, len(request.targets)) or request.max_alternatives
        ),
        numbers.solve_results,
    ),
    Rpc(
        "ValidateExpression",
        "/v1/validate-expression",
        numbers.validate_expression,
        {"numbers": _HAND, "target": 274, "expression": "75*4 - 10*2 - 6"},
        results=lambda request: 1,
    ),
    Rpc(
        "ScoreGame",
        "/v1/score-game",
        poker.score_game,
        {"players": [{"hands": [{"cards": [1, 4, 2]}]}, {"hands": [{"cards": [3, 9, 6]}]}]},
        lambda request: len(request.players) > 30,
    ),
    Rpc(
        "ScoreRound",
        "/v1/score-round",
        numbers.score_round,
        {"numbers": _HAND, "targets": [247], "players": [{"expressions": ["6*4*10+7"]}]},
        lambda request: _is_large(request.numbers, numbers.round_results(request)),
        numbers.round_results,
    ),
    Rpc(
        "ExploreHand",
        "/v1/explore-hand",
        poker.explore_hand,
        {"cards": [1, 4, 2]},
        lambda request: len(request.cards) > 5,
    ),
    Rpc(
        "GetHint",
        "/v1/hint",
        numbers.get_hint,
        {"numbers": _HAND, "target": 274, "level": 2},
        lambda request: _is_large(request.numbers),
    ),
    Rpc(
        "RatePuzzle",
        "/v1/rate-puzzle",
        numbers.rate_puzzle,
        {"numbers": _HAND, "targets": [300, 274, 953]},
        lambda request: _is_large(request.numbers, len(request.targets)),
        lambda request: len(request.targets),
    ),
    Rpc(
        "PlayMoves",
        "/v1/play-moves",
        numbers.play_moves,
        {
            "numbers": _HAND,
            "target": 274,
            "moves": [{"left": "75", "operator": "*", "right": "4"}],
            "hint": True,
        },
        results=lambda request: 1,
    ),
    Rpc(
        "Batch",
        "/v1/batch",
        _batch,
        {"calls": [{"scoreHand": {"number": "142"}}, {"deal": {"variant": "countdown"}}]},
        longest_light=0,
    ),
    Rpc("ListVariants", "/v1/variants", variants.list_variants, {}, verb="GET"),
)
_BY_KEY = {rpc.key: rpc for rpc in RPCS}
_BY_REQUEST = {rpc.request_type: rpc for rpc in RPCS}


def rpc_for(request: Message) -> Rpc:
    return _BY_REQUEST[type(request)]
