"""The fuzz targets without atheris: their seeds, with seeded damage."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.soak.fuzz_targets import TARGETS


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
@settings(max_examples=60)
@given(st.data())
def test_a_damaged_seed_is_read_or_refused(target, data):
    seed = data.draw(st.sampled_from(target.seeds))
    start = data.draw(st.integers(0, len(seed)))
    end = start + data.draw(st.integers(0, 4))
    patch = data.draw(st.binary(max_size=3) | st.sampled_from(target.words).map(str.encode))
    target.check(seed[:start] + patch + seed[end:])
