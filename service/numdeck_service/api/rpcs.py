"""The one table of RPCs, which drives gRPC, REST, Batch and OpenAPI."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from google.protobuf.message import Message
from pydantic.alias_generators import to_snake

from numdeck import v1
from numdeck.v1 import service_pb2
from numdeck_service.api import batch, deal, numbers, poker, variants
from numdeck_service.api.work import Work

SERVICE = service_pb2.DESCRIPTOR.services_by_name["ScoringService"]


@dataclass(frozen=True, eq=False)
class Rpc:
    name: str
    path: str
    handler: Callable[[Any, Work], Message]
    is_heavy: Callable[[Any, Work], bool] = lambda request, work: False
    results: Callable[[Any], int] = lambda request: 0
    """How many verdicts, solutions and alternatives a request asks for."""
    verb: str = "POST"

    @cached_property
    def request_type(self) -> type[Message]:
        message: type[Message] = getattr(v1, SERVICE.methods_by_name[self.name].input_type.name)
        return message

    @property
    def grpc_path(self) -> str:
        return f"/{SERVICE.full_name}/{self.name}"

    @property
    def key(self) -> str:
        """Its name in a batch, and as a method of the client."""
        return to_snake(self.name)


def _batch(request: v1.BatchRequest, work: Work) -> v1.BatchResponse:
    return batch.batch(request, work, _BY_KEY)


RPCS = (
    Rpc("Deal", "/v1/deal", deal.deal, deal.is_heavy),
    Rpc("ScoreHand", "/v1/score-hand", poker.score_hand),
    Rpc(
        "SolveTarget",
        "/v1/solve-target",
        numbers.solve_target,
        numbers.solve_is_heavy,
        numbers.solve_results,
    ),
    Rpc(
        "ValidateExpression",
        "/v1/validate-expression",
        numbers.validate_expression,
        results=lambda request: 1,
    ),
    Rpc("ScoreGame", "/v1/score-game", poker.score_game, poker.game_is_heavy),
    Rpc(
        "ScoreRound",
        "/v1/score-round",
        numbers.score_round,
        numbers.round_is_heavy,
        numbers.round_results,
    ),
    Rpc("ExploreHand", "/v1/explore-hand", poker.explore_hand, poker.explore_is_heavy),
    Rpc("GetHint", "/v1/hint", numbers.get_hint, numbers.hand_is_heavy),
    Rpc("Batch", "/v1/batch", _batch, lambda request, work: True),
    Rpc("ListVariants", "/v1/variants", variants.list_variants, verb="GET"),
)
_BY_KEY = {rpc.key: rpc for rpc in RPCS}
_BY_REQUEST = {rpc.request_type: rpc for rpc in RPCS}


def rpc_for(request: Message) -> Rpc:
    return _BY_REQUEST[type(request)]
