"""Answering one request within its budget, whatever the transport."""

import math
from dataclasses import dataclass

from google.protobuf.message import Message

from numdeck_service.api.budgets import CallBudget, HeavyCallError
from numdeck_service.api.codecs import PROTOBUF, Codec
from numdeck_service.api.context import Context
from numdeck_service.api.errors import CallError
from numdeck_service.api.limits import WORK_SECONDS
from numdeck_service.api.rpcs import Rpc
from numdeck_service.errors import GameError
from numdeck_service.variants import Catalogue


@dataclass(frozen=True)
class Service:
    """The variants that are served, and the seconds of work that one call may do."""

    catalogue: Catalogue
    work_seconds: float = WORK_SECONDS

    def answer(self, rpc: Rpc, codec: Codec, sent: bytes, budget: CallBudget) -> bytes:
        """Parse a request, answer it and write the response, or raise CallError."""
        try:
            budget.check()
            request = codec.read(sent, rpc.request_type, budget)
            if rpc.is_heavy(request) and budget.is_tried_as_light:
                raise HeavyCallError
            response = rpc.handler(request, Context(self.catalogue, budget, codec))
            return response if isinstance(response, bytes) else codec.write(response, budget)
        except (CallError, GameError) as error:
            failure = budget.explain(error).detached()
        raise failure

    def call(self, rpc: Rpc, request: Message, time_left: float = math.inf) -> Message:
        """`answer`, for a caller in this process. `time_left` is until its deadline."""
        budget = CallBudget(self.work_seconds, time_left)
        answered = self.answer(rpc, PROTOBUF, request.SerializeToString(), budget)
        return rpc.response_type.FromString(answered)
