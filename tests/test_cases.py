"""Every worked case of tests/cases, over each transport."""

import json
from pathlib import Path

import pytest

from tests.transports import RefusedError

CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted((Path(__file__).parent / "cases").glob("*.json"))
    for case in json.loads(path.read_text(encoding="utf-8"))
]


def holds(actual, expected, key=""):
    """Whether `expected` is a subset. Lists match in full, but a problem need only be present."""
    if isinstance(expected, dict):
        return all(k in actual and holds(actual[k], value, k) for k, value in expected.items())
    if key == "problems":
        return all(any(holds(found, problem) for found in actual) for problem in expected)
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == expected


@pytest.mark.parametrize("case", CASES)
def test_case(call, case):
    if "expect" in case:
        response = call(case["rpc"], case["request"])
        assert holds(response, case["expect"]), response
    else:
        with pytest.raises(RefusedError) as refused:
            call(case["rpc"], case["request"])
        assert refused.value.status == case["error"]["status"]
        assert case["error"]["mentions"] in refused.value.message
