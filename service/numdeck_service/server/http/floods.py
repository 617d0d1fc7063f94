"""Refusing REST calls in a flood from their heads alone, which costs far less than ASGI does."""

import time
from collections import Counter, deque
from collections.abc import Callable

from uvicorn.protocols.http.flow_control import FlowControl

from numdeck_service.api import RPCS, CallError
from numdeck_service.server.http.replies import Header, overload_reply
from numdeck_service.server.telemetry import metrics

PROMPT_AT_ONCE, _PROMPT_A_SECOND, _PACED_A_SECOND = 4096, 10_000, 3_000
"""Refusals. Many more than the prompt ones would leave too little of a core for answers."""
_NAMES_BY_PATH = {rpc.path.encode(): rpc.name for rpc in RPCS if rpc.verb == "POST"}
_REPLY = overload_reply(CallError.overloaded().message)
_REFUSAL = b"HTTP/1.1 429 Too Many Requests\r\n%b\r\n%b" % (
    b"".join(b"%b: %b\r\n" % header for header in _REPLY.all_headers()),
    _REPLY.body,
)


class Floods:
    """The calls refused here are counted, but have no request ID or log line.

    When refusals come too fast they are paced: a refused connection waits its turn to be read.
    """

    def __init__(self, has_room: Callable[[], bool]) -> None:
        self.has_room = has_room
        self._refused: Counter[bytes] = Counter()
        self._allowance = PROMPT_AT_ONCE
        self._last_sweep = time.monotonic()
        self._paused: deque[FlowControl] = deque()

    def takes(self, path: bytes, headers: list[Header]) -> bool:
        # A browser could not read a refusal without CORS's headers.
        return path in _NAMES_BY_PATH and b"origin" not in dict(headers)

    def refuse(self, path: bytes, flow: FlowControl) -> bytes:
        """Count a call, and give the whole response to it."""
        self._refused[path] += 1
        if self._allowance:
            self._allowance -= 1
        elif not flow.read_paused:
            flow.pause_reading()
            self._paused.append(flow)
        return _REFUSAL

    def sweep(self) -> None:
        now = time.monotonic()
        seconds, self._last_sweep = now - self._last_sweep, now
        if not self._paused:
            self._allowance = min(self._allowance + int(seconds * _PROMPT_A_SECOND), PROMPT_AT_ONCE)
        for _ in range(min(len(self._paused), int(seconds * _PACED_A_SECOND))):
            self._paused.popleft().resume_reading()
        while self._refused:
            path, count = self._refused.popitem()
            metrics.count_shed("http", _NAMES_BY_PATH[path], count)
