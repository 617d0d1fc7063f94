import pytest
from google.protobuf.message_factory import GetMessageClass

from numdeck import v1
from numdeck_service import load_game
from numdeck_service.api import RPCS
from numdeck_service.api.responses import FAST_WRITERS, derived_writer

NUMBERS, POKER = load_game("twenty-four"), load_game("calculator-poker")
ANSWERS = ["8/(3-8/3)", "8+8+3+3", "8/3+8*3", "8/0+9", ""]
RESULTS = {
    v1.Hand.DESCRIPTOR: lambda: [POKER.score_hand(number=n) for n in ("142", "169", "47/85")],
    v1.Solution.DESCRIPTOR: lambda: NUMBERS.solve([2, 3, 4, 6], [24, 999], max_alternatives=2),
    v1.Verdict.DESCRIPTOR: lambda: [NUMBERS.mark(answer, [3, 3, 8, 8], 24) for answer in ANSWERS],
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


@pytest.mark.parametrize("rpc", RPCS, ids=lambda rpc: rpc.name)
def test_each_rpcs_example_is_answered(call, rpc):
    assert call(rpc.name, rpc.example)
