import pytest

from numdeck import v1
from tests.presets import NAMES

HAND = [75, 10, 7, 6, 4, 2]


def seat(*card_numbers, **more):
    return {"hands": [{"cardNumber": n} if n else {} for n in card_numbers], **more}


def numbers_played(response):
    return [[hand["number"] for hand in sheet["hands"]] for sheet in response["players"]]


@pytest.mark.parametrize("variant", [name for name in NAMES if "poker" in name])
def test_a_deal_is_scored_as_it_comes(call, variant):
    players = call("Deal", {"variant": variant, "playerCount": 35})["pokerDeal"]["players"]
    if variant == "poker-multiples":
        players = [player | {"multiplier": 11} for player in players]
    game = call("ScoreGame", {"variant": variant, "players": players})
    totals = [sum(hand["points"] for hand in sheet["hands"]) for sheet in game["players"]]
    assert game["complete"]
    assert [sheet["total"] for sheet in game["players"]] == totals
    assert [s["rank"] for s in game["players"]] == [1 + sum(o > t for o in totals) for t in totals]
    assert {totals[winner] for winner in game["winners"]} == {max(totals)}


def test_all_the_forms_mix(call):
    poker = {"neighbor": "NEIGHBOR_PREVIOUS", "multiples": True, "thirdRoundSum": True}
    players = [
        seat("100", "10", multiplier=2),
        seat("200", "20", multiplier=3),
        seat("400", "40", multiplier=1),
    ]
    game = call("ScoreGame", {"config": {"poker": poker}, "players": players})
    assert numbers_played(game) == [
        ["1000", "100", "1100"],
        ["900", "90", "990"],
        ["600", "60", "660"],
    ]


def test_an_absent_player_scores_nothing_and_is_passed_over(call):
    players = [seat("329", "111"), seat(None, None), seat("785", None)]
    game = call("ScoreGame", {"variant": "poker-neighbor", "players": players})
    assert numbers_played(game) == [["1114", "111"], ["", ""], ["1114", ""]]
    assert (game["players"][1]["total"], game["complete"]) == (0, False)


def test_the_sum_round_takes_a_claim_alone(call):
    player = seat("624", "179")
    player["hands"].append({"claim": {"number": "803", "points": 80}})
    game = call("ScoreGame", {"variant": "poker-third-round-sum", "players": [player]})
    first, _, third = game["players"][0]["claimChecks"]
    assert first["number"]["mark"] == "MARK_BLANK"
    assert (third["number"]["mark"], third["points"]["mark"]) == ("MARK_RIGHT", "MARK_WRONG")


def test_what_if_keeps_the_neighbors_order_and_gives_the_mean(call):
    request = {
        "variant": "poker-neighbor",
        "cards": [3, 2, 9],
        "neighborCards": [4, 1, 6],
        "round": 2,
    }
    table = call("ExploreHand", request)
    for row in table["arrangements"]:
        assert row["hand"] == call("ScoreHand", request | {"cards": row["cards"]})["hand"]
    assert table["meanPoints"] == sum(row["hand"]["points"] for row in table["arrangements"]) / 6


def test_an_unreadable_answer_costs_only_itself(call):
    players = [{"name": "<b>", "expressions": ["(" * 5000, "6*4*10+7"]}]
    marked = call("ScoreRound", {"numbers": HAND, "targets": [274, 247, 724], "players": players})
    [sheet] = marked["players"]
    codes = [[problem["code"] for problem in v["problems"]] for v in sheet["verdicts"]]
    assert codes == [["PROBLEM_CODE_TOO_LONG"], [], ["PROBLEM_CODE_EMPTY"]]
    assert (sheet["name"], sheet["total"], marked["bestPossible"]) == ("<b>", 10, 30)


def test_a_hall_of_bad_answers_still_fits_in_one_response(patient_client):
    players = [{"expressions": ["+".join(map(str, range(11, 23)))] * 18}] * 500
    marked = patient_client.score_round(numbers=HAND, targets=range(101, 119), players=players)
    assert len(marked.players[-1].verdicts[-1].problems) == 1


def test_model_solutions_and_alternatives_score_full_marks(client):
    deal = client.deal(seed="model").numbers_deal
    round_ = {"numbers": deal.numbers, "targets": deal.targets}
    solutions = client.solve_target(**round_, max_alternatives=2).solutions
    ways = [
        [s.expression for s in solutions],
        [(s.alternatives or [s])[-1].expression for s in solutions],
    ]
    marked = client.score_round(**round_, players=[{"expressions": way} for way in ways])
    assert ways[0] != ways[1]
    assert [sheet.total for sheet in marked.players] == [marked.best_possible] * 2


def test_a_distance_that_would_not_fit_is_absent(call):
    request = {"numbers": [10000] * 3, "target": 1, "expression": "10000*10000*10000"}
    verdict = call("ValidateExpression", request)["verdict"]
    assert (verdict["result"], "distance" in verdict) == ("1000000000000", False)


def test_a_batch_answers_each_call_as_it_would_be_alone(call):
    calls = {
        "Deal": {"seed": "batch"},
        "ScoreHand": {"number": "142"},
        "SolveTarget": {"numbers": HAND, "targets": [274]},
        "ValidateExpression": {"numbers": HAND, "target": 274, "expression": "75*4"},
        "ScoreGame": {"players": [seat("142")]},
        "ScoreRound": {"numbers": HAND, "targets": [274], "players": [{}]},
        "ExploreHand": {"cards": [1, 4, 2]},
        "GetHint": {"numbers": HAND, "target": 274},
        "RatePuzzle": {"numbers": HAND, "targets": [274]},
        "PlayMoves": {"numbers": HAND, "target": 274, "hint": True},
        "DealRound": {"seed": "batch", "round": 2},
    }
    keys = [field.json_name for field in v1.Call.DESCRIPTOR.fields]
    batch = [{key: request} for key, request in zip(keys, calls.values(), strict=True)]
    alone = [{key: call(*named)} for key, named in zip(keys, calls.items(), strict=True)]
    assert call("Batch", {"calls": batch})["results"] == alone


@pytest.mark.parametrize(
    ("greedy", "field"),
    [
        ({"targets": [274] * 1000, "maxAlternatives": 100}, "maxAlternatives"),
        ({"targets": [274] * 1001}, "targets"),
    ],
)
def test_bad_calls_of_a_batch_fail_alone(call, greedy, field):
    calls = [{}, {"solveTarget": {"numbers": HAND} | greedy}, {"scoreHand": {"number": "142"}}]
    empty, too_much, good = call("Batch", {"calls": calls})["results"]
    assert (empty["error"]["code"], empty["error"]["status"]) == (3, "INVALID_ARGUMENT")
    assert too_much["error"]["fieldViolations"][0]["field"] == field
    assert good["scoreHand"]["hand"]["points"] == 31


def test_a_batch_never_passes_the_size_of_a_message(patient_client):
    game = {"score_game": {"players": [{"hands": [{}] * 3}] * 500}}
    results = patient_client.batch(calls=[game] * 24 + [{"score_hand": {"number": "142"}}]).results
    assert results[0].HasField("score_game")
    assert results[-2].error.reason == v1.ErrorReason.ERROR_REASON_TOO_LARGE
    assert results[-1].score_hand.hand.points == 31


def test_an_answer_that_starts_with_a_minus_has_that_one_problem(client):
    marked = client.validate_expression(numbers=HAND, target=294, expression="-6=294")
    assert [(problem.start, problem.end) for problem in marked.verdict.problems] == [(0, 1)]


def test_an_unspecified_combination_is_a_blank_column(call):
    claim = {"combination": "COMBINATION_UNSPECIFIED", "points": 31}
    check = call("ScoreHand", {"number": "142", "claim": claim})["claimCheck"]
    assert (check["combination"]["mark"], check["correct"]) == ("MARK_BLANK", True)


def test_a_problem_and_a_claim_check_can_be_worded_by_the_app(call):
    request = {"numbers": HAND, "target": 274, "expression": "75/10*4"}
    [problem] = call("ValidateExpression", request)["verdict"]["problems"]
    assert problem["messageId"] == "answer.inexact"
    assert problem["arguments"] == {"left": "75", "right": "10"}

    claim = {"display": "3.4520102", "combination": "COMBINATION_ONE_PAIR"}
    check = call("ScoreHand", {"number": "142", "claim": claim})["claimCheck"]
    assert [(check[c]["messageId"], check[c]["arguments"]) for c in ("number", *claim)] == [
        ("claim.blank", {}),
        ("claim.display.presses", {"pressed": "2", "presses": "1", "display": "11.916375"}),
        ("claim.combination.not_best", {"combination": "COMBINATION_THREE_OF_A_KIND"}),
    ]


def test_only_the_closest_score_for_each_target(client):
    sheets = [["75*4", "75+10"], ["75*4-7", "75+10+2"], ["75*4-6", "1"], ["75*4+6", "75+6+2"]]
    scored = client.score_round(
        config={"numbers": {"closest_only": True}},
        numbers=HAND,
        targets=[297, 86],
        players=[{"expressions": sheet} for sheet in sheets],
    )
    points = [[verdict.points for verdict in sheet.verdicts] for sheet in scored.players]
    assert points == [[7, 9], [0, 9], [7, 0], [0, 0]]
    assert (scored.winners, scored.players[3].verdicts[1].distance) == ([0], 3)


def test_a_hand_that_makes_nothing_has_no_solution_hint_or_rating(client):
    config = {"numbers": {"operations": ["OPERATION_DIVIDE"], "use_all": True}}
    hand = {"config": config, "numbers": [3, 5]}
    for most in (0, 3):
        [solution] = client.solve_target(**hand, targets=[2], max_alternatives=most).solutions
        assert solution == v1.Solution(target=2, distance=2)
    assert client.score_round(**hand, targets=[2], players=[{}]).best_possible == 0
    assert client.get_hint(**hand, target=2).message_id == "hint.no_value"
    assert client.rate_puzzle(**hand, targets=[2]).ratings == [v1.Rating(target=2)]
