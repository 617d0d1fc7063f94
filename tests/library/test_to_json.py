"""`to_json`, held to what a real server sends over REST."""

import inspect
import json
import sys
from typing import get_args, get_type_hints

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict
from pydantic.alias_generators import to_camel

from numdeck_service import InvalidError, NumbersGame, PokerGame, in_language, load_game, to_json
from numdeck_service.api import RPCS
from numdeck_service.numbers_game import Step
from numdeck_service.numbers_game.steps import StepRules
from numdeck_service.poker import Claim, PlayedHand, PokerPlayer
from tests.programs import output
from tests.transports import over_rest

NUMBERS, POKER = load_game("ordinals"), load_game("calculator-poker")
HAND = [75, 10, 7, 6, 4, 2]
ROUND, PUZZLE = {"numbers": HAND, "targets": [274, 99_999]}, {"numbers": HAND, "target": 294}
MOVE = {"left": "75", "operator": "*", "right": "4"}
CLAIM = {"display": "1.5", "combination": "COMBINATION_RUN", "points": 31}
SHEETS = [{"name": "Zoë", "expressions": ["75*4-10*2-6", "75/10"]}, {}]
SEATS = [{"name": "Zoë", "hands": [{"cards": [1, 4, 2], "claim": CLAIM}]}, {"hands": [{}]}]

CALLS = [
    # The library's method and its arguments, the RPC, and the field that holds the result.
    (NUMBERS.deal, {"seed": "a"}, "Deal", "numbersDeal"),
    (load_game("twenty-four").deal, {"seed": "a"}, "Deal", "numbersDeal"),
    (
        NUMBERS.deal_round,
        {"seed": "a", "round": 2, "keep_numbers": True},
        "DealRound",
        "dealtRound",
    ),
    (NUMBERS.solve, ROUND, "SolveTarget", "solutions"),
    (NUMBERS.solve, ROUND | {"max_alternatives": 2}, "SolveTarget", "solutions"),
    (NUMBERS.rate, ROUND, "RatePuzzle", "ratings"),
    *(
        (NUMBERS.mark, PUZZLE | {"answer": answer}, "ValidateExpression", "verdict")
        for answer in ("75*4-6", "75*4", "75/10", "7+7*10*2", "")
    ),
    (NUMBERS.mark, PUZZLE | {"answer": "75+4*6", "target": 474}, "ValidateExpression", "verdict"),
    *((NUMBERS.hint, PUZZLE | {"level": level}, "GetHint", None) for level in (1, 2, 3, 4)),
    *(
        (NUMBERS.hint, PUZZLE | {"level": 4, "working": working}, "GetHint", None)
        for working in ("75*4=300", "75*4=301")
    ),
    *(
        (NUMBERS.play, PUZZLE | {"moves": moves, "hint": True}, "PlayMoves", "position")
        for moves in ([], [MOVE], [MOVE, MOVE], [MOVE, MOVE | {"left": "300", "right": "10"}])
    ),
    (NUMBERS.score_round, ROUND | {"players": SHEETS}, "ScoreRound", None),
    (POKER.deal, {"seed": "a"}, "Deal", "pokerDeal"),
    (POKER.deal, {"seed": "a", "seat": 0}, "Deal", "pokerDeal"),
    (POKER.score_hand, {"cards": [1, 4, 2], "claim": CLAIM}, "ScoreHand", "hand"),
    (POKER.score_game, {"players": SEATS}, "ScoreGame", None),
    (POKER.explore, {"cards": [1, 4, 2]}, "ExploreHand", None),
]


def is_record(kind):
    return hasattr(kind, "_fields")


def parts(result, sent):
    """A result and every named tuple within it, each with its part of the server's JSON."""
    if is_record(result):
        yield result, sent
        for name, value in result._asdict().items():
            if to_camel(name) in sent:
                yield from parts(value, sent[to_camel(name)])
    elif isinstance(result, tuple):
        for pair in zip(result, sent, strict=True):
            yield from parts(*pair)


def records_in(annotation):
    """The named tuples that a value of this type can hold, at any depth."""
    if is_record(annotation):
        return {annotation}.union(*map(records_in, get_type_hints(annotation).values()))
    return set().union(*map(records_in, get_args(annotation)))


def result_and_json(rest, method, arguments, name, field, language="en"):
    [rpc] = (rpc for rpc in RPCS if rpc.name == name)
    request = {"expression" if key == "answer" else key: value for key, value in arguments.items()}
    request["variant"] = method.__self__.name
    if "language" in rpc.request_type.DESCRIPTOR.fields_by_name:
        request["language"] = language
    response = over_rest(rest)(name, request)
    return method(**arguments), response[field] if field else response


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("case", CALLS, ids=lambda case: case[2])
def test_a_result_and_each_of_its_parts_is_as_rest_gives_it(rest, case, language):
    result, sent = result_and_json(rest, *case, language)
    with in_language(language):
        for part, expected in [(result, sent), *parts(result, sent)]:
            converted = to_json(part)
            assert converted == expected
            # Python takes 0 for False, and JSON does not.
            assert json.dumps(converted, sort_keys=True) == json.dumps(expected, sort_keys=True)


def test_every_type_that_a_game_returns_is_among_those_calls(rest):
    returned = {
        kind
        for game in (NumbersGame, PokerGame)
        for name, method in inspect.getmembers(game, inspect.isfunction)
        if not name.startswith("_")
        for kind in records_in(get_type_hints(method)["return"])
    }
    compared = {type(part) for case in CALLS for part, _ in parts(*result_and_json(rest, *case))}
    assert returned - compared == {Claim}  # a dealt hand has room for one, and never holds it


def test_a_player_with_a_claim_is_as_a_request_takes_it():
    player = PokerPlayer("Zoë", hands=[PlayedHand([1, 4, 2], claim=Claim(**CLAIM))])
    assert to_json(player) == SEATS[0]


def test_a_hands_claim_check_is_a_result_of_its_own(rest):
    hand = POKER.score_hand([1, 4, 2], claim=CLAIM)
    sent = rest.post("/v1/score-hand", json={"cards": [1, 4, 2], "claim": CLAIM}).json()
    assert {"hand": to_json(hand), "claimCheck": to_json(hand.claim_check)} == sent


@pytest.mark.parametrize("rpc", RPCS, ids=lambda rpc: rpc.name)
def test_a_clients_response_is_as_rest_gives_it(client, rest, rpc):
    request = rpc.example
    if rpc.name == "Batch":
        request = {"calls": [{"deal": {"seed": "a"}}, {"scoreHand": {}}]}
    response = client.call(ParseDict(request, rpc.request_type()))
    sent = over_rest(rest)(rpc.name, request)
    assert to_json(response) == sent
    assert MessageToDict(response, always_print_fields_with_no_presence=True) == sent


def test_lists_may_be_empty_mixed_or_nested():
    step, hand = Step("75", "*", "4", "300"), POKER.score_hand([1, 4, 2])
    assert to_json([(), (step, [hand])]) == [[], [to_json(step), [to_json(hand)]]]


@pytest.mark.parametrize(
    ("value", "error"),
    [
        (None, "result: must be a result of a game, .* is of type NoneType"),
        (NUMBERS, "result: .* is of type NumbersGame"),
        (NUMBERS.draw_choices(), "result: .* is of type dict"),
        (StepRules(), "result: .* is of type StepRules"),
        ([Step("1", "+", "2", "3"), ("1", "+")], r"result\[1\]\[0\]: .* is of type str"),
        (Step(1, "+", 2, 3), "result: must hold only values that the API's Step can hold"),
        (PlayedHand(claim=CLAIM), "result: must hold only values that the API's PlayedHand"),
        (Claim(combination="flush"), "result: must hold only values that the API's Claim"),
    ],
)
def test_anything_else_is_refused_by_its_place(value, error):
    with pytest.raises(InvalidError, match=error):
        to_json(value)


def test_it_needs_no_numba():
    code = """
import sys
from numdeck_service import load_game, to_json
to_json([load_game("countdown").deal(), load_game("calculator-poker").deal(player_count=500)] * 9)
print("numba" in sys.modules)
"""
    assert output(sys.executable, "-c", code) == "False"
