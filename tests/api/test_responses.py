import random

import pytest
from google.protobuf.message_factory import GetMessageClass

from numdeck import v1
from numdeck_service import load_game
from numdeck_service.api import RPCS
from numdeck_service.api.responses import FAST_WRITERS, derived_writer, fill
from numdeck_service.budget import UNLIMITED
from numdeck_service.numbers_game.options import OPERATION_NAMES
from tests.numbers_game.solver.reference import OPERATION_SETS

NUMBERS, POKER = load_game("twenty-four"), load_game("calculator-poker")
ANSWERS = ["8/(3-8/3)", "8+8+3+3", "8/3+8*3", "8/0+9", "3+8*3-8", ""]
RESULTS = {
    v1.Hand.DESCRIPTOR: lambda: [POKER.score_hand(number=n) for n in ("142", "169", "47/85")],
    v1.Solution.DESCRIPTOR: lambda: NUMBERS.solve([2, 3, 4, 6], [24, 999], max_alternatives=2),
    v1.Verdict.DESCRIPTOR: lambda: [
        NUMBERS.mark(a, [3, 3, 8, 8], t) for a in ANSWERS for t in (24, 25)
    ],
}


@pytest.mark.parametrize("descriptor", FAST_WRITERS, ids=lambda descriptor: descriptor.name)
def test_a_fast_writer_writes_what_the_derived_one_does(descriptor):
    written = set()
    for result in RESULTS[descriptor]():
        fast, derived = (GetMessageClass(descriptor)() for _ in range(2))
        FAST_WRITERS[descriptor](fast, result)
        derived_writer(descriptor)(derived, result)
        assert fast == derived
        written.update(field for field, _ in fast.ListFields())
    assert written == set(descriptor.fields)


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
            allow_fractions=(has_fractions := chance.random() < 0.3),
            point_bands=[*bands, {"within": chance.choice([4, 1_000_000]), "points": 1}],
        )
        cards = range(1, chance.choice([10, 1000]))
        numbers = chance.choices(cards, k=chance.randint(1, 5 if has_fractions else 6))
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
