"""Every worked case of tests/cases over gRPC and REST, and a sample over the other transports."""

import json
from collections import Counter
from pathlib import Path

import pytest

from tests.transports import TRANSPORTS, RefusedError, over


def cases_in(path):
    """The sample is the first of each RPC's answers and refusals, and every fifth after it."""
    seen = Counter()
    for case in json.loads(path.read_text(encoding="utf-8")):
        kind = case["rpc"], "expect" in case
        for transport in ["grpc", "rest"] if seen[kind] % 5 else TRANSPORTS:
            yield over(transport, case, id=f"{transport}-{path.stem}: {case['name']}")
        seen[kind] += 1


FILES = sorted((Path(__file__).parent / "cases").glob("*.json"))
CASES = [case for path in FILES for case in cases_in(path)]


def holds(actual, expected, key=""):
    """Whether `expected` is a subset. Lists match in full, but a problem need only be present."""
    if isinstance(expected, dict):
        return all(k in actual and holds(actual[k], value, k) for k, value in expected.items())
    if key == "problems":
        return all(any(holds(found, problem) for found in actual) for problem in expected)
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == expected


@pytest.mark.parametrize(("call", "case"), CASES, indirect=["call"])
def test_case(call, case):
    if "expect" in case:
        response = call(case["rpc"], case["request"])
        assert holds(response, case["expect"]), response
    else:
        with pytest.raises(RefusedError) as refused:
            call(case["rpc"], case["request"])
        assert refused.value.status == case["error"]["status"]
        assert case["error"]["mentions"] in refused.value.message
