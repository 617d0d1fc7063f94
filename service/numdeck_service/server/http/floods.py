"""Refusing RPCs in a flood from their heads alone, which costs far less than ASGI does."""

import time
from collections import Counter, deque
from collections.abc import Callable
from functools import cache

from uvicorn.protocols.http.flow_control import FlowControl

from numdeck_service.api import CallError, Rpc
from numdeck_service.server.http.protocol import RpcProtocol, overload_reply
from numdeck_service.server.telemetry import metrics

PROMPT_AT_ONCE, _PROMPT_A_SECOND, _PACED_A_SECOND = 4096, 10_000, 3_000
"""Refusals. Many more than the prompt ones would leave too little of a core for answers."""


@cache
def _refusal(protocol: RpcProtocol) -> bytes:
    return overload_reply(protocol, CallError.overloaded().message).as_http([])


class Floods:
    """The calls refused here are counted, but have no request ID or log line.

    When refusals come too fast they are paced: a refused connection waits its turn to be read.
    """

    def __init__(self, has_room: Callable[[], bool]) -> None:
        self.has_room = has_room
        self._refused: Counter[tuple[Rpc, RpcProtocol]] = Counter()
        self._allowance = PROMPT_AT_ONCE
        self._last_sweep = time.monotonic()
        self._paused: deque[FlowControl] = deque()

    def refuse(self, rpc: Rpc, protocol: RpcProtocol, flow: FlowControl) -> bytes:
        """Count a call, and give the whole response to it."""
        self._refused[rpc, protocol] += 1
        if self._allowance:
            self._allowance -= 1
        elif not flow.read_paused:
            flow.pause_reading()
            self._paused.append(flow)
        return _refusal(protocol)

    def sweep(self) -> None:
        now = time.monotonic()
        seconds, self._last_sweep = now - self._last_sweep, now
        if not self._paused:
            self._allowance = min(self._allowance + int(seconds * _PROMPT_A_SECOND), PROMPT_AT_ONCE)
        for _ in range(min(len(self._paused), int(seconds * _PACED_A_SECOND))):
            self._paused.popleft().resume_reading()
        while self._refused:
            (rpc, protocol), count = self._refused.popitem()
            metrics.count_shed(protocol.transport, rpc.name, count)
