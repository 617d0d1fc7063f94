"""The JSON codec against protobuf's own, on random messages of every RPC."""

from unittest.mock import Mock, patch

import orjson
import pytest
from google.protobuf import json_format
from hypothesis import given, settings
from hypothesis import strategies as st

from numdeck import v1
from numdeck_service.api import json_out
from numdeck_service.api.json_in import parse
from numdeck_service.api.json_out import printer, to_json
from numdeck_service.api.rpcs import SERVICE
from numdeck_service.contract import is_duration, map_value
from numdeck_service.errors import InvalidError

INT32 = st.integers(-(2**31), 2**31 - 1)
SCALARS = {1: st.floats(-1e9, 1e9), 5: INT32, 8: st.booleans(), 9: st.text(max_size=5)}


def values_of(field):
    if value := map_value(field):
        return st.dictionaries(st.text(max_size=3), values_of(value), max_size=2)
    if is_duration(field):
        return st.sampled_from(["0s", "90s", "1.5s", "-0.000000001s"])
    if field.message_type:
        one = objects_of(field.message_type)
    elif field.enum_type:
        one = st.sampled_from([value.name for value in field.enum_type.values])
    else:
        one = SCALARS[field.type]
    return st.lists(one, max_size=2) if field.is_repeated else one


@st.composite
def objects_of(draw, descriptor):
    chosen = {f.containing_oneof or f: f for f in descriptor.fields if draw(st.booleans())}
    return {field.json_name: draw(values_of(field)) for field in chosen.values()}


def random_message(data, descriptor):
    return json_format.ParseDict(data.draw(objects_of(descriptor)), getattr(v1, descriptor.name)())


def in_order(printed, descriptor):
    """`json_format` puts zero values last. We keep the contract's order, and sort a map's keys."""
    ordered = {}
    for field in descriptor.fields:
        if (value := printed.get(field.json_name)) is None:
            continue
        if map_value(field):
            value = dict(sorted(value.items()))
        elif field.message_type and field.is_repeated:
            value = [in_order(item, field.message_type) for item in value]
        elif field.message_type and not is_duration(field):
            value = in_order(value, field.message_type)
        ordered[field.json_name] = value
    return ordered


def assert_printed_as_json_format_does(message):
    """Byte for byte, both as plain Python and as machine code."""
    canonical = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
    expected = orjson.dumps(in_order(canonical, message.DESCRIPTOR))
    with patch.object(json_out, "_print_rows", printer.print_rows):
        assert to_json(message) == expected
        json_out.load_printer()
        assert to_json(message) == expected


@pytest.mark.parametrize("method", list(SERVICE.methods), ids=lambda method: method.name)
@settings(max_examples=30)
@given(data=st.data(), snake_case=st.booleans())
def test_the_codec_agrees_with_json_format(method, data, snake_case):
    request = random_message(data, method.input_type)
    sent = json_format.MessageToJson(request, preserving_proto_field_name=snake_case)
    assert parse(sent.encode(), type(request)) == request

    assert_printed_as_json_format_does(request)
    assert_printed_as_json_format_does(random_message(data, method.output_type))


UNKNOWN_FIELDS = b"\xf8\x01\x07" + b"\xfa\x01\x02{["
EDGES = {
    "every escape": v1.Step(left="".join(map(chr, range(128))), right="\\", result="七😀"),
    "texts about the limit": v1.NumbersPlayer(expressions=["7" * n for n in range(500, 520)]),
    "a text of many slices": v1.NumbersPlayer(expressions=["7" * 200_000, "", "7"]),
    "texts that end in a comma": v1.NumbersPlayer(name=",", expressions=[",", "],"]),
    "extreme integers": v1.Pile(cards=[-(2**31), -1, 0, 9, 10, 127, 128, 10**9, 2**31 - 1]),
    "a list of many slices": v1.Pile(cards=[-(2**31)] * 12_000),
    "far more JSON than protobuf": v1.SolveTargetResponse(solutions=[{}] * 1000),
    "unknown enums": v1.NumbersConfig(operations=[1, 99, -1], notation=99),
    "unknown fields": v1.SolveTargetResponse(
        solutions=[v1.Solution.FromString(UNKNOWN_FIELDS + b"\x08\x07")] * 2
    ),
    "a long map": v1.DealRequest(draw={str(n): n for n in range(300)}, numbers=[1]),
}


@pytest.mark.parametrize("name", EDGES)
def test_printing_at_the_edges(name):
    assert_printed_as_json_format_does(EDGES[name])


def test_a_long_message_checks_its_budget_in_each_slice():
    budget = Mock()
    printed = to_json(v1.SolveTargetResponse(solutions=[{}] * 2000), budget)
    assert budget.check.call_count >= len(printed) // 2**16 > 2


@pytest.mark.parametrize(
    "body",
    [
        '{"cards": ["1", 4.0, 2e0], "round": null}',
        '{"claim": {"combination": 4, "points": 0}}',
        '{"config": {"numbers": {"timeLimit": "1.500s", "draw": {"a": "1"}}}}',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_other_spellings_of_proto3_json(body, encoding):
    expected = json_format.Parse(body, v1.ScoreHandRequest())
    assert parse(body.encode(encoding), v1.ScoreHandRequest) == expected


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (b"[]", "body: must be a JSON object"),
        (b"null", "body: must be a JSON object"),
        (b"{", "body: must be JSON"),
        (b'{"number": "\xff"}', "body: must be JSON"),
        (b"[" * 100_000, "body: must not be nested"),
        (b'{"round": 1' + b"0" * 5000 + b"}", "body: must be JSON"),
        (b'{"card": [1]}', r"card: is not a field.*did you mean cards\?"),
        (b'{"round": 1, "round": 2}', "round: cannot go with"),
        (b'{"config": {"poker": {}, "numbers": {}}}', r"config\.numbers: cannot go with"),
        (b'{"cards": [1, 2.5]}', r"cards\[1\]: must be a whole number"),
        (b'{"cards": [true]}', r"cards\[0\]: .*got true"),
        (b'{"cards": [null]}', r"cards\[0\]: .*got null"),
        (b'{"round": NaN}', "round: must be a whole number"),
        (b'{"round": 2147483648}', "round: must be a whole number"),
        (b'{"number": 142}', "number: must be text"),
        (b'{"number": "\\ud800"}', "number: must be Unicode"),
        (b'{"\\ud800": 1}', "is not a field"),
        (b'{"claim": {"combination": 99}}', r"claim\.combination: must be one of"),
        (b'{"claim": []}', "claim: must be an object; got a list"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_body_is_refused_by_its_field(body, complaint):
    with pytest.raises(InvalidError, match=complaint) as refused:
        parse(body, v1.ScoreHandRequest)
    assert str(refused.value).encode()
