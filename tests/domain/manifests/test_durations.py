"""Durations become whole nanoseconds exactly, or are refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.manifests.durations import parse_duration


@pytest.mark.parametrize(
    "given", [7900, 7900.0, "7900ns", "7.9 us", "7.9 µs", "7.9μs", "0.0079 ms", "0.0000079 s"]
)
def test_every_spelling_is_the_same_duration(given):
    assert parse_duration(given) == 7900


@given(st.integers(0, 2**53 - 1))
def test_seconds_lose_no_digit(nanoseconds):
    assert parse_duration(f"{nanoseconds // 10**9}.{nanoseconds % 10**9:09} s") == nanoseconds


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("0.5 ns", "not a whole number"),
        ("1.0000000000000000000000000000001 s", "not a whole number"),
        (7.5, "not a whole number"),
        (-1, "negative"),
        (2**53, "longer than"),
        *((other, "expected") for other in ("7900", "7,9 us", "1 min", "٧ ns", True, None, float("nan"))),
    ],
)
def test_what_is_no_duration_is_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        parse_duration(given)
