"""Every limit, and everything that might have been ignored, is refused by its field's name."""

import pytest

from tests.transports import RefusedError

HAND = [75, 10, 7, 6, 4, 2]
SOLVE = {"numbers": HAND, "targets": [274]}
MARK = {"numbers": HAND, "target": 274}
MOVE = {"left": "75", "operator": "*", "right": "4"}
POKER = {"variant": "calculator-poker"}
PILE = {"name": "a", "cards": [1] * 6}
CARDS = {"cards": [1, 4, 2]}
SEEDED = {"seed": "a"}


def poker(**options):
    return CARDS | {"config": {"poker": options}}


def numbers(**options):
    return {"config": {"numbers": options}}


def after(**fields):
    dealt = {"round": 5, "numbers": HAND, "targets": [274], "seenHands": [{"numbers": HAND}]}
    return SEEDED | {"after": dealt | fields}


def game(*hands, **request):
    return {"players": [{"hands": list(hands)}], **request}


REFUSALS = [
    ("Deal", {"seed": "é" * 201}, "seed"),
    ("Deal", POKER | {"playerCount": 0}, "playerCount"),
    ("Deal", POKER | {"playerCount": 501}, "playerCount"),
    ("Deal", POKER | {"playerCount": 4, "config": {"poker": {"suits": 1}}}, "playerCount"),
    ("Deal", {"variant": "poker-neighbor", "playerCount": 1}, "playerCount"),
    ("Deal", POKER | {"playerCount": 1, "config": {"poker": {"neighbor": 3}}}, "playerCount"),
    ("Deal", POKER | {"difficulty": {}}, "difficulty"),
    ("Deal", {"config": {"poker": {}}}, "config.poker"),
    ("Deal", {"draw": {"larg": 1}}, "draw.larg"),
    ("Deal", {"numbers": [75, 75, 75, 6, 4, 2]}, "numbers"),
    ("Deal", {"numbers": HAND, "draw": {"large": 2}}, "numbers"),
    ("Deal", {"targetCards": [1, 2]}, "targetCards"),
    ("Deal", {"variant": "countdown", "targetCards": [1, 2, 3]}, "targetCards"),
    ("Deal", {"piles": [PILE]}, "piles"),
    ("Deal", {"variant": "twenty-four", "piles": [PILE | {"name": "deck"}]}, "piles[0].cards"),
    ("Deal", {"piles": [PILE], "difficulty": {}}, "difficulty"),
    ("Deal", {"difficulty": {"minNumbers": 0}}, "difficulty.minNumbers"),
    ("Deal", {"difficulty": {"minNumbers": 4, "maxNumbers": 3}}, "difficulty.minNumbers"),
    ("Deal", {"difficulty": {"minTargets": 19}}, "difficulty.minTargets"),
    ("Deal", numbers(allowFractions=True, handSize=7) | {"difficulty": {}}, "difficulty"),
    ("Deal", numbers(piles=[PILE] * 9), "config.numbers.piles"),
    ("Deal", numbers(piles=[PILE | {"cards": [1] * 201}]), "config.numbers.piles[0].cards"),
    ("Deal", numbers(piles=[PILE | {"cards": [0, -1]}]), "config.numbers.piles[0].cards[1]"),
    ("Deal", numbers(timeLimit="-1s"), "config.numbers.timeLimit"),
    ("Deal", numbers(piles=[PILE | {"cards": [9999] * 1000}] * 20), "config"),
    ("DealRound", {}, "seed"),
    ("DealRound", {"seed": "é" * 201}, "seed"),
    ("DealRound", SEEDED | POKER, "variant"),
    ("DealRound", SEEDED | {"round": 0}, "round"),
    ("DealRound", SEEDED | {"round": 201}, "round"),
    ("DealRound", SEEDED | {"numbers": [1] * 9}, "numbers"),
    ("DealRound", SEEDED | {"numbers": [1, 10_001]}, "numbers[1]"),
    ("DealRound", SEEDED | {"variant": "twenty-four", "numbers": [1] * 7}, "numbers"),
    ("DealRound", SEEDED | {"targets": [0]}, "targets[0]"),
    ("DealRound", SEEDED | {"targets": [1] * 1001}, "targets"),
    ("DealRound", SEEDED | {"draw": {"large": 9}}, "draw.large"),
    ("DealRound", SEEDED | {"draw": {"large": 1}, "numbers": HAND}, "draw"),
    ("DealRound", SEEDED | {"difficulty": {"minTargets": 19}}, "difficulty.minTargets"),
    ("DealRound", SEEDED | numbers(allowFractions=True, handSize=7), "allowFractions"),
    ("DealRound", after() | {"round": 5}, "round"),
    ("DealRound", after() | {"round": 206}, "round"),
    ("DealRound", after(round=0), "after.round"),
    ("DealRound", after(targets=[]), "after.targets"),
    ("DealRound", after(targetSets=[{}]), "after.targetSets[0].cards"),
    ("DealRound", after(piles=[PILE]), "after.piles"),
    ("DealRound", after(numbers=[75] * 6) | {"keepNumbers": True}, "after.numbers"),
    ("DealRound", after(seenHands=[{"numbers": HAND}] * 201), "after.seenHands"),
    ("DealRound", after(seenHands=[{}]), "after.seenHands[0].numbers"),
    ("DealRound", after(seenTargets=[1] * 201), "after.seenTargets"),
    ("ScoreHand", {}, "cards"),
    ("ScoreHand", CARDS | {"number": "142"}, "number"),
    ("ScoreHand", {"number": "1" * 33}, "number"),
    ("ScoreHand", {"cards": [1, 4]}, "cards"),
    ("ScoreHand", CARDS | {"round": 0}, "round"),
    ("ScoreHand", CARDS | {"multiplier": 2}, "multiplier"),
    ("ScoreHand", CARDS | {"neighborCards": [1, 2, 3]}, "neighborCards"),
    ("ScoreHand", CARDS | {"variant": "poker-multiples", "multiplier": 10_001}, "multiplier"),
    ("ScoreHand", CARDS | {"variant": "poker-third-round-sum", "round": 3}, "cards"),
    (
        "ScoreHand",
        poker(cardsPerHand=6, multiples=True) | {"cards": [9] * 6, "multiplier": 101},
        "multiplier",
    ),
    ("ScoreHand", poker(presses=[7]), "config.poker.presses[0]"),
    ("ScoreHand", poker(presses=[1] * 11), "config.poker.presses"),
    ("ScoreHand", poker(cardsPerHand=7), "config.poker.cardsPerHand"),
    ("ScoreHand", poker(calculator="CALCULATOR_UNSPECIFIED"), "config.poker.calculator"),
    (
        "ScoreHand",
        poker(chart=[{"combination": "COMBINATION_RUN", "basePoints": 10_001}]),
        "config.poker.chart[0].basePoints",
    ),
    ("SolveTarget", SOLVE | {"numbers": [1, 10_001]}, "numbers[1]"),
    ("SolveTarget", SOLVE | {"targets": [1_000_001]}, "targets[0]"),
    ("SolveTarget", SOLVE | {"targets": [1] * 1001}, "targets"),
    ("SolveTarget", SOLVE | numbers(allowFractions=True) | {"numbers": [1] * 7}, "numbers"),
    ("SolveTarget", SOLVE | {"numbers": [0, -1]}, "numbers[1]"),
    ("SolveTarget", SOLVE | {"maxAlternatives": 101}, "maxAlternatives"),
    ("SolveTarget", SOLVE | {"maxAlternatives": -1}, "maxAlternatives"),
    ("SolveTarget", SOLVE | {"targets": [1] * 100, "maxAlternatives": 100}, "maxAlternatives"),
    ("SolveTarget", SOLVE | {"variant": "🂡" * 100_000}, "variant"),
    ("ValidateExpression", {"numbers": HAND}, "target"),
    ("GetHint", MARK | {"level": 0}, "level"),
    ("GetHint", MARK | {"level": 5}, "level"),
    ("PlayMoves", {"numbers": HAND}, "target"),
    ("PlayMoves", MARK | {"moves": [MOVE] * 101}, "moves"),
    ("PlayMoves", MARK | {"moves": [MOVE, MOVE | {"operator": "^"}]}, "moves[1].operator"),
    ("PlayMoves", MARK | {"moves": [MOVE | {"right": "4/0"}]}, "moves[0].right"),
    ("ScoreGame", {}, "players"),
    ("ScoreGame", {"players": [{}] * 501}, "players"),
    ("ScoreGame", {"players": [{"name": "n" * 201}]}, "players[0].name"),
    ("ScoreGame", game(CARDS, CARDS, CARDS, CARDS), "players[0].hands"),
    ("ScoreGame", game(CARDS, {"cards": [1, 10, 2]}), "players[0].hands[1].cards"),
    ("ScoreGame", game(CARDS | {"cardNumber": "142"}), "players[0].hands[0].cardNumber"),
    ("ScoreGame", game({"claim": {"points": 3}}), "players[0].hands[0].claim"),
    ("ScoreGame", game(CARDS, variant="poker-multiples"), "players[0].multiplier"),
    ("ScoreGame", game(CARDS, variant="poker-neighbor"), "players"),
    (
        "ScoreGame",
        {"variant": "poker-neighbor", "players": [{"hands": [CARDS]}, {}]},
        "players[1].hands",
    ),
    (
        "ScoreGame",
        game(CARDS, CARDS, CARDS, variant="poker-third-round-sum"),
        "players[0].hands[2].cards",
    ),
    ("ScoreRound", SOLVE | {"players": [{"expressions": ["", ""]}]}, "players[0].expressions"),
    ("ScoreRound", SOLVE | {"targets": [1] * 20, "players": [{}] * 500}, "players"),
    ("Batch", {"calls": [{}] * 1001}, "calls"),
    ("Batch", {"calls": [{"solveTarget": SOLVE | {"targets": [1] * 1000}}] * 11}, "calls"),
]


@pytest.mark.parametrize(
    ("rpc", "request_", "field"), REFUSALS, ids=[f"{r} {f}" for r, _, f in REFUSALS]
)
def test_refusal(call, rpc, request_, field):
    with pytest.raises(RefusedError) as refused:
        call(rpc, request_)
    error = refused.value
    assert (error.status, error.reason) == ("INVALID_ARGUMENT", "ERROR_REASON_INVALID_REQUEST")
    assert error.field == field
    assert error.message.startswith(field)
    assert len(error.message) < 1200
