import random

import pytest

from numdeck import v1
from numdeck_service import load_game
from numdeck_service.api import RPCS
from numdeck_service.api.responses import fill
from numdeck_service.budget import UNLIMITED
from numdeck_service.numbers_game.options import OPERATION_NAMES
from tests.numbers_game.solver.reference import OPERATION_SETS

NUMBERS, POKER = load_game("twenty-four"), load_game("calculator-poker")


def test_a_zero_is_written_only_where_absent_differs_from_it():
    exact, fraction = (NUMBERS.mark(a, [3, 3, 8, 8], 24) for a in ("8/(3-8/3)", "8/3+8*3"))
    assert fill(v1.Verdict(), exact).HasField("distance")
    assert not fill(v1.Verdict(), fraction).HasField("distance")


def test_enums_lists_and_maps_are_written_at_any_depth():
    hand = POKER.score_hand(number="142")
    written = fill(v1.Hand(), hand)
    assert v1.Combination.Name(written.combination) == hand.combination
    assert tuple(written.positions) == hand.positions != ()

    verdict = NUMBERS.mark("8*3*(3-2)", [3, 3, 8, 8], 24)
    problem = fill(v1.Verdict(), verdict).problems[0]
    assert problem.code == v1.ProblemCode.PROBLEM_CODE_NUMBER_NOT_DEALT
    assert dict(problem.arguments) == dict(verdict.problems[0].arguments) != {}


def assert_encoded_as_protobuf_does(game, numbers, targets, gentle=False):
    response = v1.SolveTargetResponse()
    for solution in game.solve(numbers, targets, gentle=gentle):
        fill(response.solutions.add(), solution)
    assert game.solve_encoded(numbers, targets, gentle, UNLIMITED) == response.SerializeToString()
    return response.solutions


@pytest.mark.parametrize("signs", OPERATION_SETS)
def test_the_solver_encodes_its_solutions_as_protobuf_does(signs):
    chance = random.Random(signs)
    bands = [{"within": 0, "points": 10_000}, {"within": 3, "points": 128}]
    for _ in range(20):
        game = load_game("ordinals").with_options(
            operations=[OPERATION_NAMES[sign] for sign in signs],
            use_all=chance.random() < 0.5,
            allow_fractions=chance.random() < 0.3,
            point_bands=[*bands, {"within": chance.choice([4, 1_000_000]), "points": 1}],
        )
        cards = range(chance.choice([10, 1000]))
        numbers = chance.choices(cards, k=chance.randint(1, 6))
        targets = [chance.randint(1, largest) for largest in (10, 100, 1000, 1_000_000)]
        assert_encoded_as_protobuf_does(game, numbers, targets, gentle=chance.random() < 0.3)


def test_the_solver_encodes_the_longest_response_and_the_lack_of_a_solution():
    game = load_game("ordinals").with_options(use_all=True)
    assert_encoded_as_protobuf_does(game, [100, 75, 50, 25, 9, 8, 7, 6], range(1, 1001))
    [long] = assert_encoded_as_protobuf_does(game, range(9993, 10_001), [9000])
    assert long.ByteSize() > 127
    game = game.with_options(operations=["OPERATION_DIVIDE"])
    assert assert_encoded_as_protobuf_does(game, [2, 3], [1])[0].value == 0


@pytest.mark.parametrize("rpc", RPCS, ids=lambda rpc: rpc.name)
def test_each_rpcs_example_is_answered(call, rpc):
    assert call(rpc.name, rpc.example)
