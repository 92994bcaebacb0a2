import math
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import fits, from_names
from yarnsim.scheduler.arithmetic import divide, f32
from yarnsim.scheduler.division import Division, share_at
from yarnsim.scheduler.packing import rank_length
from yarnsim.scheduler.sizes import SizeIndex

NAMES = ("memory", "vcores", "gpu")


@settings(derandomize=True, max_examples=500)
@given(st.floats(1e-30, 1e30) | st.integers(2**24, 2**27).map(float))
def test_f32_rounds_as_the_hardware_does(value):
    assert f32(value) == -f32(-value) == struct.unpack("f", struct.pack("f", value))[0]


def test_what_is_not_a_number_passes_through():
    assert f32(1e39) == f32(math.inf) == divide(1, 0.0) == -divide(1, -0.0) == math.inf
    assert math.isnan(f32(divide(0, 0.0)))


@pytest.mark.parametrize(
    ("amount", "claims", "shares"),
    [
        (8192, [(1, 0, UNLIMITED)] * 3, [2731] * 3),
        (10, [(1, 0, UNLIMITED), (2, 0, UNLIMITED)], [3, 7]),
        (1000, [(1, 800, UNLIMITED)] * 2, [800, 800]),
        (1000, [(1, 0, 100), (1, 0, UNLIMITED)], [100, 900]),
        (1000, [(1, 0, 100), (5, 0, 200)], [100, 200]),
    ],
)
def test_dividing_an_amount(amount, claims, shares):
    division = Division(len(claims))
    for claim in claims:
        division.claim(*claim)
    rate = division.rate(amount)
    assert [share_at(rate, *claim) for claim in claims] == shares


@pytest.mark.parametrize(("count", "tradeoff", "length"), [(10, 0.7, 3), (10, 0.75, 3), (10, 0, 10), (3, 0.99, 1)])
def test_the_rank_shortlist_is_computed_exactly(count, tradeoff, length):
    assert rank_length(count, tradeoff) == length


amounts = st.tuples(st.integers(0, 50_000), st.integers(-1, 9), st.integers(0, 3)).map(
    lambda values: from_names(NAMES, dict(zip(NAMES, values, strict=True)))
)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(amounts, min_size=70, max_size=90), st.lists(amounts, min_size=5, max_size=9))
def test_a_mask_never_leaves_out_a_size_that_fits_even_when_sizes_share_bits(asks, spaces):
    index = SizeIndex(NAMES, True)
    sizes = [index.intern(each) for each in asks]
    for space in spaces:
        mask = index.fitting(space)
        assert all(mask & size.grant_bit and mask & size.visit_bit for size in sizes if fits(size.amounts, space))
