"""Answering one request within its budget, whatever the transport."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from google.protobuf.message import Message

from numdeck_service import costs
from numdeck_service.api.context import Context
from numdeck_service.api.limits import WORK_SECONDS
from numdeck_service.api.rpcs import Rpc
from numdeck_service.budget import Budget
from numdeck_service.errors import InvalidError
from numdeck_service.variants import Catalogue

_LONGEST_REPLY_SECONDS = 0.2


@dataclass(frozen=True)
class Service:
    """The variants that are served, and the seconds of work that one call may do."""

    catalogue: Catalogue
    work_seconds: float = WORK_SECONDS

    def call(
        self,
        rpc: Rpc,
        request: Message,
        time_left: float = math.inf,
        is_wanted: Callable[[], bool] | None = None,
    ) -> Message:
        """Answer a request, or raise CallError. `time_left` is until the caller's deadline."""
        seconds = self.work_seconds
        has_near_deadline = time_left < seconds + _LONGEST_REPLY_SECONDS
        if has_near_deadline:  # stop just short, so that a batch's finished results still arrive
            seconds = min(seconds, time_left - min(time_left / 10, _LONGEST_REPLY_SECONDS))
        budget = Budget(seconds, is_wanted)
        return Context(self.catalogue, budget, has_near_deadline).run(rpc.handler, request)

    @cached_property
    def _unbudgeted(self) -> Context:
        return Context(self.catalogue)

    def is_heavy(self, rpc: Rpc, request: Message) -> bool:
        """Whether the call may take more than a few milliseconds, and so should wait its turn."""
        try:
            return rpc.cost(request, self._unbudgeted) > costs.LIGHT
        except InvalidError:
            return False  # it will be refused at once
