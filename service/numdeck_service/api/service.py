"""The service, as a transport or the command line sees it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from google.protobuf.message import Message

from numdeck_service.api.limits import WORK_SECONDS
from numdeck_service.api.rpcs import Rpc
from numdeck_service.api.work import Work
from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.errors import InvalidError
from numdeck_service.variants import Catalogue

_LONGEST_REPLY_SECONDS = 0.2


@dataclass(frozen=True)
class Service:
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
        is_hurried = time_left < seconds + _LONGEST_REPLY_SECONDS
        if is_hurried:  # stop just short, so that a batch's finished results still arrive
            seconds = min(seconds, time_left - min(time_left / 10, _LONGEST_REPLY_SECONDS))
        budget = Budget(seconds, is_wanted)
        return Work(self.catalogue, budget, is_hurried).run(rpc.handler, request)

    @cached_property
    def _unbudgeted(self) -> Work:
        return Work(self.catalogue, UNLIMITED)

    def is_heavy(self, rpc: Rpc, request: Message) -> bool:
        """Whether the call may take more than a few milliseconds, and so should wait its turn."""
        try:
            return rpc.is_heavy(request, self._unbudgeted)
        except InvalidError:
            return False  # it will be refused at once
