import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.catalog.head_to_head import mean_speedup, speedup

POSITIVE = st.floats(min_value=0, exclude_min=True, allow_infinity=False)


def test_faster_is_above_one_for_durations_and_rates():
    assert speedup(1, 4, "latency:median:ns") == speedup(4, 1, "throughput:mean:tflops") == 4
    assert speedup(0, 1, "throughput:mean:tflops") is None
    assert mean_speedup([2, None, 8]) == pytest.approx(4)
    assert mean_speedup([None]) is None


@given(st.lists(st.tuples(POSITIVE, POSITIVE), min_size=1, max_size=5))
def test_swapping_the_kernels_gives_the_reciprocal(pairs):
    one = mean_speedup(speedup(a, b, "latency:median:ns") for a, b in pairs)
    other = mean_speedup(speedup(b, a, "latency:median:ns") for a, b in pairs)
    assert math.log(one) == pytest.approx(-math.log(other), abs=1e-9)
