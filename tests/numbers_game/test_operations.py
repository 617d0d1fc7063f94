from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numdeck_service.numbers_game.operations import OPERATIONS

NUMBERS = st.integers(1, 100) | st.fractions(-20, 20, max_denominator=6).filter(bool)


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
@given(left=NUMBERS, right=NUMBERS)
def test_an_operation_is_exact_and_its_inverse_undoes_it(operation, left, right):
    result = operation.calculate(left, right)
    assert type(result) is (int if result == int(result) else Fraction)
    assert operation.inverse.calculate(result, right) == left


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
@given(left=st.integers(-20, 100), right=st.integers(1, 12))
def test_whole_arithmetic_agrees_and_refuses_fractions(operation, left, right):
    exact = operation.calculation(allow_fractions=True)(left, right)
    whole = operation.calculation(allow_fractions=False)(left, right)
    assert whole == (exact if exact.denominator == 1 else None)


def test_each_sign_has_its_arithmetic():
    results = {sign: operation.calculate(6, 4) for sign, operation in OPERATIONS.items()}
    assert results == {"+": 10, "-": 2, "*": 24, "/": Fraction(3, 2)}
