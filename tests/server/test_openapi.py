"""What the OpenAPI document marks as required, against what a server sends and refuses."""

import copy
import json
from collections import defaultdict
from pathlib import Path

import httpx
import jsonschema
import pytest

from numdeck_service.api import RPCS
from tests.presets import NAMES
from tests.server.test_overload import filled
from tests.transports import BY_NAME

PILE = {"name": "all", "cards": [1, 2, 3, 4, 5, 6, 7]}
NUMBERS_OPTIONS = {
    "piles": [PILE],
    "pointBands": [{"within": 0, "points": 1}],
    "difficulties": [{"level": "LEVEL_EASY"}],
}
ONE_CARD = {"numbers": [7], "target": 7}
TARGET_SET = {"cards": [0, 0, 7], "targets": [7, 70, 700]}
LAST_ROUND = {"round": 1, "numbers": [7], "targets": [7], "seenHands": [{"numbers": [7]}]}
ALONE = [
    *((rpc.name, rpc.example) for rpc in RPCS if rpc.name not in ("Batch", "ListVariants")),
    *(
        (case["rpc"], case["request"])
        for path in sorted((Path(__file__).parents[1] / "cases").glob("*.json"))
        for case in json.loads(path.read_text(encoding="utf-8"))
        if "expect" in case and case["rpc"] != "Batch"
    ),
    *(("Deal", {"variant": name}) for name in NAMES),
    ("Deal", {"config": {}, "forPlayers": True}),
    ("Deal", {"config": {"numbers": {"timeLimit": "0s"}}, "difficulty": {}}),
    ("Deal", {"config": {"numbers": NUMBERS_OPTIONS}, "avoidHands": [{"numbers": [1]}]}),
    ("Deal", {"variant": "twenty-four", "config": {"numbers": {"piles": [PILE]}}, "piles": [PILE]}),
    ("Deal", {"variant": "calculator-poker", "config": {"poker": {}}}),
    (
        "Deal",
        {
            "variant": "calculator-poker",
            "config": {"poker": {"chart": [{"combination": "COMBINATION_RUN"}]}},
        },
    ),
    ("DealRound", {"seed": "a", "after": LAST_ROUND}),
    ("DealRound", {"seed": "a", "after": LAST_ROUND | {"targetSets": [TARGET_SET]}}),
    ("DealRound", {"seed": "a", "config": {"numbers": {"timeLimit": "0s"}}}),
    ("ScoreHand", {"number": "142", "claim": {}}),
    ("ScoreGame", {"players": [{}, {"hands": [{}]}]}),
    ("ScoreRound", {"numbers": [7], "targets": [7], "players": [{}]}),
    ("SolveTarget", {"numbers": [1, 2, 3], "targets": [6], "maxAlternatives": 2}),
    ("ValidateExpression", ONE_CARD),
    ("GetHint", {"numbers": [7, 2], "target": 14, "working": "7+2"}),
    ("GetHint", ONE_CARD),
    ("PlayMoves", ONE_CARD),
]
CALLS = {name: {name[0].lower() + name[1:]: request} for name, request in ALONE}
ACCEPTED = [
    *ALONE,
    ("Batch", {}),
    ("Batch", {"calls": list(CALLS.values())}),
    ("ListVariants", {}),
]
"""Between them, these leave out every field that may be, and so do their responses."""


class Document:
    def __init__(self, api):
        self.api, self.schemas = api, api["components"]["schemas"]

    def operation(self, name):
        rpc = BY_NAME[name]
        return self.api["paths"][rpc.path][rpc.verb.lower()]

    def request(self, name):
        body = self.operation(name).get("requestBody")
        return body["content"]["application/json"]["schema"] if body else {}

    def response(self, name, status=200):
        response = self.operation(name)["responses"][str(status)]
        return response["content"]["application/json"]["schema"]

    def allows(self, schema, value):
        whole = schema | {"components": self.api["components"]}
        return jsonschema.Draft202012Validator(whole).is_valid(value)

    def objects(self, schema, value):
        """Each message within a value: its schema's name, and its required fields there."""
        schema = without_null(schema)
        if "items" in schema:
            for item in value:
                yield from self.objects(schema["items"], item)
        elif isinstance(value, dict) and (name := name_of(schema)):
            message = self.schemas[name]
            yield name, frozenset(message.get("required", []) + schema.get("required", [])), value
            for field, inner in value.items():
                yield from self.objects(message["properties"][field], inner)

    def reachable(self, *schemas):
        """The names of the messages that these schemas may hold, at any depth."""
        names = {name_of(schema.get("items", schema)) for schema in map(without_null, schemas)}
        messages = {name for name in names - {None} if "properties" in self.schemas[name]}
        inner = (self.reachable(*self.schemas[name]["properties"].values()) for name in messages)
        return messages.union(*inner)

    def always_held(self, values):
        """For each message and its required fields, the fields that all its instances have."""
        instances = defaultdict(list)
        for schema, value in values:
            for name, required, message in self.objects(schema, value):
                instances[name, required].append(set(message))
        return {place: set.intersection(*fields) for place, fields in instances.items()}


def without_null(schema):
    return schema["oneOf"][0] if {"type": "null"} in schema.get("oneOf", []) else schema


def name_of(schema):
    [referring] = schema.get("allOf", [schema])
    return referring.get("$ref", "").rpartition("/")[2] or None


@pytest.fixture(scope="module")
def document(rest):
    return Document(rest.get("/openapi.json").json())


def send(rest, name, request):
    return rest.request(BY_NAME[name].verb, BY_NAME[name].path, json=request or None)


def is_refused(response):
    """Whether the request was, or a call of a batch."""
    errors = [result.get("error") for result in response.json().get("results", [response.json()])]
    return any(error and error["status"] == "INVALID_ARGUMENT" for error in errors)


@pytest.fixture(scope="module")
def answers(rest):
    responses = [(name, send(rest, name, request)) for name, request in ACCEPTED]
    assert [got.text for _, got in responses if not got.is_success or is_refused(got)] == []
    return [(name, response.json()) for name, response in responses]


def test_every_accepted_request_and_its_response_fit(document, answers):
    for (name, request), (_, response) in zip(ACCEPTED, answers, strict=True):
        assert document.allows(document.request(name), request), request
        assert document.allows(document.response(name), response), response


def test_a_response_field_is_required_exactly_if_it_is_always_there(document, answers):
    held = document.always_held((document.response(name), value) for name, value in answers)
    assert {place: fields for place, fields in held.items() if fields != place[1]} == {}
    unseen = document.reachable(*map(document.response, BY_NAME)) - {name for name, _ in held}
    assert unseen == {"ClaimOutput", "Error", "FieldViolation"}  # no deal has a claim; errors below


@pytest.mark.usefixtures("answers")
def test_a_request_is_accepted_without_any_field_that_is_not_required(document):
    held = document.always_held((document.request(name), value) for name, value in ACCEPTED)
    assert {place: fields for place, fields in held.items() if fields != place[1]} == {}
    assert {name for name, _ in held} == document.reachable(*map(document.request, BY_NAME))


def spoilt_requests(document):
    """Each accepted request with one needed field left out, null, and empty if it is a list."""
    for name, accepted in ACCEPTED:
        request = copy.deepcopy(accepted)
        for kind, required, message in list(document.objects(document.request(name), request)):
            chosen = {choice["required"][0] for choice in document.schemas[kind].get("oneOf", [])}
            for field in required | (chosen & set(message)):
                value = message.pop(field)
                yield (name, kind, field, "absent"), request
                message[field] = None
                yield (name, kind, field, "null"), request
                if isinstance(value, list):
                    message[field] = []
                    yield (name, kind, field, "empty"), request
                message[field] = value


def test_a_request_is_refused_without_any_field_that_is_required(document, rest):
    tried = set()
    for case, request in spoilt_requests(document):
        if case not in tried:
            tried.add(case)
            name = case[0]
            assert is_refused(send(rest, name, request)), case
            assert not document.allows(document.request(name), request), case
    assert {(kind, field) for _, kind, field, _ in tried} >= {
        ("SolveTargetRequest", "targets"),
        ("Difficulty", "level"),
        ("ScoreHandRequest", "cards"),
        ("ScoreHandRequest", "number"),
        ("Call", "deal"),
    }


def test_any_field_that_a_request_leaves_out_may_be_null(document, rest):
    tried = set()
    for name, accepted in ACCEPTED:
        request, before = json.loads(json.dumps(accepted)), len(tried)  # no part is shared
        for kind, _, message in list(document.objects(document.request(name), request)):
            left_out = document.schemas[kind]["properties"].keys() - message.keys()
            message.update(dict.fromkeys(left_out))
            tried |= {(kind, field) for field in left_out}
        if len(tried) > before:
            assert document.allows(document.request(name), request), request
            response = send(rest, name, request)
            assert response.is_success, response.text
            assert not is_refused(response), response.text
    assert tried >= {("Config", "poker"), ("Call", "deal"), ("ScoreHandRequest", "cards")}


def test_no_response_may_hold_null(document):
    given = document.reachable(*map(document.response, BY_NAME), document.response("Deal", 400))
    assert [name for name in given if '"null"' in json.dumps(document.schemas[name])] == []


@pytest.mark.parametrize(
    ("name", "request_", "fits"),
    [
        ("ScoreHand", {"cards": [1, 4, 2], "number": "142"}, False),
        ("ScoreHand", {"cards": [], "number": "142"}, True),
        ("Batch", {"calls": [CALLS["Deal"] | CALLS["GetHint"]]}, False),
        ("Deal", {"config": {"poker": {}, "numbers": {}}}, False),
        ("Deal", {"config": {"poker": None, "numbers": {}}}, True),
    ],
)
def test_two_alternatives_cannot_go_together(document, rest, name, request_, fits):
    assert document.allows(document.request(name), request_) is fits
    assert send(rest, name, request_).is_success is fits


@pytest.mark.parametrize("name", [rpc.name for rpc in RPCS if rpc.verb == "POST"])
def test_a_body_is_required_exactly_if_a_call_needs_one(document, rest, name):
    assert document.operation(name)["requestBody"]["required"] is is_refused(send(rest, name, None))


def test_what_a_response_gave_may_be_sent_back(document, rest, answers):
    [listed] = [response for name, response in answers if name == "ListVariants"]
    for variant in listed["variants"]:
        rules = {"variant": variant["name"], "config": variant["config"]}
        deal = send(rest, "Deal", rules).json()
        rules["config"] = deal["config"]
        if "numbersDeal" in deal:
            name, request = "Deal", rules | {"piles": deal["numbersDeal"]["piles"]}
        else:
            multiplier = {"multiplier": 2} if deal["config"]["poker"]["multiples"] else {}
            players = [player | multiplier for player in deal["pokerDeal"]["players"]]
            name, request = "ScoreGame", rules | {"players": players}
        assert document.allows(document.request(name), request)
        assert send(rest, name, request).is_success


def test_each_kind_of_error_fits(document, rest, narrow):
    failed_alone = send(rest, "Batch", {"calls": [{"scoreHand": {}}]}).json()
    assert failed_alone["results"][0]["error"]["fieldViolations"]
    assert document.allows(document.response("Batch"), failed_alone)

    failures = [send(rest, "ScoreHand", {}), rest.post("/v1/deal", content=b" " * 5_000_000)]
    with filled(narrow):
        failures.append(httpx.post(narrow.http + "/v1/batch", json={}))
    assert [failure.status_code for failure in failures] == [400, 413, 429]
    for failure in failures:
        assert document.allows(document.response("Deal", failure.status_code), failure.json())
    details = [detail for failure in failures for detail in failure.json()["error"]["details"]]
    assert {detail["@type"].rpartition(".")[2]: set(detail) for detail in details} == {
        name: set(document.schemas[name]["required"])
        for name in ("ErrorInfo", "BadRequest", "RetryInfo")
    }


def test_a_message_keeps_its_own_name_and_in_a_request_has_no_other(document):
    both_ways = {"Config", "NumbersConfig", "PokerConfig", "ChartRow", "PokerPlayer", "PlayedHand"}
    both_ways |= {"Claim", "Difficulty", "PileConfig", "Step", "DealtRound"}
    sent = document.reachable(*map(document.request, BY_NAME))
    assert both_ways <= sent
    renamed = {name for name in document.schemas if name.endswith(("Output", "Complete"))}
    assert {name.removesuffix("Output").removesuffix("Complete") for name in renamed} == both_ways
    assert not renamed & sent
