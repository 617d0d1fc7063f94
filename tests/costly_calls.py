"""The costliest requests that are known, each with how many are sent at once."""

import json
from typing import NamedTuple

from google.protobuf import json_format

from numdeck import v1
from tests.transports import BY_NAME

LIMIT = 4 * 1024 * 1024
TEN_ROUNDS = {"poker": {"suits": 0, "presses": [2] * 10}}
ABSENT = {"config": TEN_ROUNDS, "players": [{"hands": [{}] * 10}] * 500}
CLAIMED = {
    "config": TEN_ROUNDS,
    "players": [{"hands": [{"cards": [1, 4, 2], "claim": {}}] * 10}] * 500,
}
LATE_ROUND = {"seed": "a", "round": 200, "difficulty": {"minStars": 5}}
BIG_DEAL = {"variant": "calculator-poker", "playerCount": 500, "config": TEN_ROUNDS}
CHAIN = "7/3=2/7=\n" * 25
FRACTIONS = {"config": {"numbers": {"allowFractions": True}}}
CHAINS = {
    "numbers": [7, 3, 2, 7],
    "targets": [24],
    "players": [{"expressions": [CHAIN]}] * 39,
    **FRACTIONS,
}
READ_EVERY_WAY = "1) 1+1=2、1+1=2\n" + "-1/2=0.5 1+1=\n" * 14
TEN_SLIPS = "".join(f"{n}+{n}=1\n" for n in range(11, 17))
AWKWARD_SIX = [120, 240, 360, 720, 840, 2520]
AWKWARD_EIGHT = [*AWKWARD_SIX, 5040, 8640]
DEAR_SOLVE = {"numbers": AWKWARD_SIX, "targets": list(range(700_001, 1_000_000, 2500))}
DEAR_LIGHT_SOLVE = v1.SolveTargetRequest(**DEAR_SOLVE)
SEVEN_LEFT = {
    "numbers": [9973, 9967, 9949, 9941, 7919, 6997, 5987, 4999],
    "target": 555_557,
    "moves": [{"left": "4999", "operator": "-", "right": "5987"}],
    "hint": True,
    "config": {"numbers": {"useAll": True}},
}
ALL_OF_EIGHT = {
    "numbers": AWKWARD_EIGHT,
    "targets": list(range(1, 1001)),
    "config": {"numbers": {"useAll": True}},
}
EIGHT_PILES = {
    "piles": [{"name": f"p{n}", "cards": list(range(1, 201))} for n in range(8)],
    "handSize": 8,
    "targetSource": "TARGET_SOURCE_RANGE",
    "targetMin": 1,
    "targetMax": 1_000_000,
    "targetCount": 1000,
}


class Costly(NamedTuple):
    name: str
    rpc: str
    count: int
    protobuf: bytes | None = None
    json: bytes | None = None


def both(name, rpc, count, request):
    message = json_format.ParseDict(request, BY_NAME[rpc].request_type())
    as_json = json.dumps(request, separators=(",", ":")).encode()
    return Costly(name, rpc, count, message.SerializeToString(), as_json[:LIMIT])


def filled(start, item, end):
    """As many of an item as fit in one request."""
    count = (LIMIT - len(start + end)) // (len(item) + 1)
    return start + b",".join([item] * count) + end


def round_of(answer, targets, players):
    sheets = [{"expressions": [answer] * targets}] * players
    return {"numbers": [7, 3, 2, 7], "targets": list(range(1, targets + 1)), "players": sheets}


def costly_calls():
    # Messages of one kind, joined end to end, are one message with all their items.
    absent = both("", "Batch", 0, {"calls": [{"scoreGame": ABSENT}]})
    absent_batch = filled(b'{"calls":[', absent.json[10:-2], b"]}")
    empty_hands = b'{"hands":[%b]}' % b",".join([b"{}"] * 1000)
    short_hands = b'{"hands":[%b]}' % b",".join([b'{"cards":[1]}'] * 1000)
    a_player = both("", "ScoreGame", 0, {"players": [{"hands": [{"cards": [1]}] * 1000}]}).protobuf
    return [
        Costly("absent hands", "Batch", 8, absent.protobuf * 360, absent_batch),
        Costly("absent hands from many", "Batch", 200, absent.protobuf * 360, absent_batch),
        both("big deals", "Batch", 2, {"calls": [{"deal": BIG_DEAL}] * 110}),
        both("big deals from many", "Batch", 34, {"calls": [{"deal": BIG_DEAL}] * 110}),
        both("big games", "ScoreGame", 34, CLAIMED),
        both("chains", "ScoreRound", 40, CHAINS),
        both("chains for a school", "ScoreRound", 8, round_of(CHAIN, 19, 500)),
        both("ten slips in every answer", "ScoreRound", 8, round_of(TEN_SLIPS, 1000, 9)),
        both("one long answer", "ScoreRound", 34, round_of("é" * 600_000, 1, 1)),
        both("light chains", "ScoreRound", 300, round_of(CHAIN, 2, 3)),
        both("light layouts", "ScoreRound", 300, round_of(READ_EVERY_WAY, 2, 3)),
        both("light fractions", "ScoreRound", 300, round_of(READ_EVERY_WAY, 2, 3) | FRACTIONS),
        both("light solves", "SolveTarget", 300, DEAR_SOLVE),
        both(
            "alternatives",
            "SolveTarget",
            8,
            {"numbers": AWKWARD_EIGHT, "targets": list(range(1, 100)), "maxAlternatives": 100},
        ),
        both("hard hints", "GetHint", 34, {"numbers": AWKWARD_EIGHT, "target": 425_216}),
        both("hard moves", "PlayMoves", 34, SEVEN_LEFT),
        both("far targets with fractions", "SolveTarget", 34, DEAR_SOLVE | FRACTIONS),
        both("hard ratings", "RatePuzzle", 34, ALL_OF_EIGHT),
        both("gentle solutions", "SolveTarget", 34, ALL_OF_EIGHT | {"gentle": True}),
        both("light ratings", "RatePuzzle", 300, DEAR_SOLVE),
        both("round 200 by stars", "DealRound", 34, LATE_ROUND),
        both("eight piles", "Deal", 300, {"config": {"numbers": EIGHT_PILES}}),
        both(
            "graded from eight piles",
            "Deal",
            8,
            {"config": {"numbers": EIGHT_PILES | {"solvableOnly": True}}},
        ),
        both(
            "every order of six",
            "Batch",
            8,
            {
                "calls": [
                    {
                        "exploreHand": {
                            "cards": [1, 2, 3, 4, 5, 6],
                            "config": {"poker": {"cardsPerHand": 6}},
                        }
                    }
                ]
                * 1000
            },
        ),
        Costly("empty calls", "Batch", 8, b"\x0a\x02\x12\x00" * (LIMIT // 4)),
        Costly(
            "empty hands",
            "ScoreGame",
            8,
            b"\x1a\x00" * (LIMIT // 2),
            filled(b'{"players":[', empty_hands, b"]}"),
        ),
        Costly(
            "short hands",
            "ScoreGame",
            8,
            a_player * (LIMIT // len(a_player)),
            filled(b'{"players":[', short_hands, b"]}"),
        ),
        Costly("many targets", "SolveTarget", 8, json=filled(b'{"targets":[', b"1", b"]}")),
        Costly("nested lists", "Deal", 8, json=filled(b"[", b"[" * 500 + b"]" * 500, b"]")),
        Costly(
            "nested objects", "Deal", 8, json=filled(b"[", b'{"":' * 500 + b"0" + b"}" * 500, b"]")
        ),
        Costly(
            "lists of objects", "Deal", 8, json=b"[%b]" % b",".join([b'[{"":[{"":0}]}]'] * 249_000)
        ),
        Costly("too long", "Deal", 4, bytes(75 * LIMIT)),
    ]
