"""What `numdeck load` makes of a server that lies."""

import json

import pytest
from google.protobuf.json_format import ParseDict

from numdeck import v1
from numdeck_service.api import RPCS, CallError
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli.load.checks import fault_in
from numdeck_service.cli.load.mixes import answer_here
from tests.cli.faulty_server import faulty_server
from tests.cli.running import run
from tests.transports import BY_NAME

PUZZLE = {"numbers": [75, 10, 6, 4], "target": 89}
STRICT = {"numbers": {"notation": "NOTATION_STRICT"}}
CALLS = [
    *((rpc.name, rpc.example) for rpc in RPCS if rpc.name != "ListVariants"),
    *(("GetHint", PUZZLE | {"level": level}) for level in (1, 2, 3, 4)),
    ("SolveTarget", {"numbers": [1, 2, 3, 4], "targets": [4, 10], "maxAlternatives": 2}),
    ("SolveTarget", {"numbers": [3, 8], "targets": [24], "config": STRICT}),
    ("ValidateExpression", PUZZLE | {"expression": "75 / 10"}),
    ("ScoreHand", {"number": "142", "claim": {"points": 1}}),
    ("Batch", {"calls": [{"getHint": PUZZLE}, {"scoreHand": {}}]}),
]


def falsified(value):
    """Each copy of some JSON in which one thing is false."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: lie} for lie in falsified(inner))
    elif isinstance(value, list):
        yield value[:-1] if value else [1]
        for first in value[:1]:
            yield from ([lie, *value[1:]] for lie in falsified(first))
    elif isinstance(value, str):
        yield value + "1"
    else:
        yield not value if isinstance(value, bool) else value + 1


@pytest.mark.parametrize(("name", "fields"), CALLS, ids=[name for name, _ in CALLS])
def test_no_part_of_an_answer_can_be_false_unnoticed(name, fields):
    request = ParseDict(fields, BY_NAME[name].request_type())
    answer = to_dict(answer_here(request))
    assert fault_in(request, answer) is None
    assert [lie for lie in falsified(answer) if not fault_in(request, lie)] == []


@pytest.mark.parametrize(
    ("lie", "fault"),
    [
        ({"text": "Use 9 and 9."}, "text is 'Use 9 and 9.', not 'Use 75, 10 and 4.'"),
        ({"value": 81}, "value is 81, not 89"),
        ({"numbers": [9, 9]}, "numbers is [9, 9], not [75, 10, 4]"),
        ({"lastStep": {"left": "85"}}, "lastStep is {'left': '85'}, not None"),
    ],
)
def test_a_false_hint_fails_the_run(lie, fault):
    calls = json.dumps({"getHint": PUZZLE | {"level": 2}})
    with faulty_server(lambda turn, answer: answer.update(lie)) as target:
        load = f"load --count 2 --json --requests - --server http://{target.address}"
        result = run(load, stdin=calls)
    assert (result.exit_code, result.stderr) == (3, "Error: 2 wrong answers\n")
    assert json.loads(result.stdout)["faults"] == [f"GetHint: {fault}"]


def test_a_failed_run_says_if_the_server_is_of_another_release():
    with faulty_server(lambda turn, answer: answer.clear(), version="0.9") as target:
        result = run(f"load --count 2 --server http://{target.address}")
    assert "2 wrong answers; the server runs 0.9, but its answers are checked" in result.stderr


def test_one_wrong_answer_among_repeats_fails_the_run():
    def spoil(turn, answer):
        if turn == 7:
            answer["solutions"][0]["points"] += 1

    with faulty_server(spoil) as target:
        result = run(f"load --count 10 --distinct 1 --server http://{target.address}")
    assert (result.exit_code, result.stderr) == (3, "Error: 1 wrong answer\n")
    assert "SolveTarget: solutions[0].points is 11, not 10" in result.stdout


@pytest.mark.parametrize(
    ("change", "is_right"),
    [
        ({"expression": "10 + 75"}, True),
        ({"expression": "75 + 7"}, False),
        ({"expression": "80 + 5"}, False),
        ({"expression": "75 + 6 + 4"}, False),
        ({"expression": "75 + 6 + 4", "numbersUsed": 3}, False),
        ({"expression": ""}, False),
        ({"steps": []}, False),
        ({"steps": [{"left": "75", "operator": "-", "right": "10", "result": "85"}]}, False),
    ],
)
def test_a_solution_may_differ_only_by_being_as_good(change, is_right):
    request = v1.SolveTargetRequest(numbers=[75, 10, 6, 4], targets=[85])
    answer = to_dict(answer_here(request))
    answer["solutions"][0] |= change
    assert (fault_in(request, answer) is None) == is_right


def test_a_nearest_value_above_the_largest_target_is_checked():
    request = v1.SolveTargetRequest(numbers=[101, 9901], targets=[1_000_000])
    assert not fault_in(request, to_dict(answer_here(request)))


def test_a_gentle_solution_must_be_the_gentlest():
    request = v1.SolveTargetRequest(numbers=[2, 7, 13, 1], targets=[14], gentle=True)
    answer = to_dict(answer_here(request))
    steps = [{"left": "7", "operator": "*", "right": "2", "result": "14"}]
    answer["solutions"][0] |= {"expression": "7 * 2", "steps": steps}
    assert fault_in(request, answer) == "solutions[0].expression is '7 * 2', not '13 + 1'"
    request.gentle = False
    assert fault_in(request, answer) is None


def test_a_batch_may_run_out_of_time_but_not_go_on_afterwards():
    request = v1.BatchRequest(calls=[{"score_hand": {"number": "142"}}] * 2)
    first, last = to_dict(answer_here(request))["results"]
    late = {"error": to_dict(CallError.deadline_passed().as_result())}
    assert fault_in(request, {"results": [first, late]}) is None
    assert fault_in(request, {"results": [late, last]})
