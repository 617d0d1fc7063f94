"""The requests that these tests share, and a way to keep a server busy with them."""

from contextlib import ExitStack, contextmanager

from google.protobuf import json_format

from numdeck import v1
from numdeck_service.api import RPCS
from tests.connect.wire import CONNECT
from tests.servers import metric, wait_until

HAND = v1.ScoreHandRequest(number="142")
WRONG_HAND = v1.ScoreHandRequest(number="142", round=4)
LONG_ANSWER = v1.SolveTargetRequest(numbers=[75, 10, 7, 6, 4, 2], targets=range(1, 1001))
HEAVY = v1.SolveTargetRequest(
    numbers=[9973, 8191, 7057, 6131, 5003, 4099, 3001, 2003],
    targets=[999_983],
    config={"numbers": {"use_all": True}},
)
SLOW = v1.SolveTargetRequest(
    numbers=HEAVY.numbers, targets=range(999_901, 999_999), max_alternatives=100
)
ENDLESS = v1.BatchRequest(calls=[{"solve_target": HEAVY}] * 1000)

EXAMPLES = {rpc.name: json_format.ParseDict(rpc.example, rpc.request_type()) for rpc in RPCS}
"""A request for every RPC, whose answer is always the same."""
EXAMPLES["Batch"] = v1.BatchRequest(calls=[{"score_hand": HAND}, {"score_hand": WRONG_HAND}])


@contextmanager
def kept_busy(server, wire=CONNECT, headers=None, count=1):
    """Hold places for heavy work with calls that never end, and then hang up."""

    def wait_for_heavy_calls(expected):
        wait_until(lambda: metric(server, "numdeck_heavy_calls") == expected)

    body = wire.body(ENDLESS.SerializeToString())
    wait_for_heavy_calls(0)
    with ExitStack() as stack:
        for _ in range(count):
            stack.enter_context(wire.begin(server, "Batch", body, headers))
        wait_for_heavy_calls(count)
        yield
    wait_for_heavy_calls(0)
