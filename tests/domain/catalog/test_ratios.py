import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.catalog.ratios import UNIT_SLIP_HINT, ratio_text
from kernelgraph.domain.reproduction.agreement import Verdict, judge
from kernelgraph.domain.reproduction.matching import latency


@pytest.mark.parametrize(
    ("ratio", "text"),
    [
        (1, "1.000×"),
        (0.33 / 0.3, "1.10×"),
        (1.1004, "1.1004×"),
        (0.89996, "0.89996×"),
        (1.0002, "1.0002×"),
        (12.345, "12.34×"),
        (1000, "1,000×"),
        (1e-6, "0.000001×"),
        (0, "0×"),
        (0.5, "0.500×"),
        (9.87e12, "9,870,000,000,000×"),
        (1e300, "1.00e+300×"),
    ],
)
def test_a_ratio_has_the_digits_that_it_needs(ratio, text):
    assert ratio_text(ratio, 0.1) == text


@given(st.integers(1, 10**9), st.sampled_from([0.9, 1, 1.1, 1000]), st.integers(-3, 3))
def test_the_ratio_as_written_gives_the_verdict(published, factor, offset):
    agreement = judge(latency(published), latency(max(1, round(published * factor) + offset)), 0.1)
    written = Fraction(re.search(r"is ([\d,.]+)×", agreement.reasons[0])[1].replace(",", ""))
    assert (abs(written - 1) <= Fraction(1, 10)) == (agreement.verdict is Verdict.AGREES)


@pytest.mark.parametrize(
    ("measured", "hinted"), [(5, True), (500, False), (50_000, False), (5_100_000, True)]
)
def test_a_factor_near_a_thousand_hints_at_the_unit(measured, hinted):
    assert (UNIT_SLIP_HINT in judge(latency(5000), latency(measured), 0.1).reasons) == hinted
