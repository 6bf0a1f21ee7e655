import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.catalog.measurements import Direction
from kernelgraph.domain.evidence.implausible_values import value_warnings

LOWER, HIGHER = Direction.LOWER_IS_BETTER, Direction.HIGHER_IS_BETTER


@pytest.mark.parametrize(
    ("value", "published", "direction", "expected"),
    [
        (501, [1000, 2000], LOWER, []),
        (500, [1000, 2000], LOWER, ["far ahead"]),
        (1, [1000, 2000], LOWER, ["far ahead", "unit"]),
        (50_000, [1000, 2000], LOWER, []),
        (1_000_000, [1000, 20_000, 30_000], LOWER, ["unit"]),
        (1_000_000, [1000, 2_000_000], LOWER, []),
        (500, [1000], HIGHER, []),
        (2000, [1000, 0], HIGHER, ["far ahead"]),
        (1, [], LOWER, []),
    ],
)
def test_which_values_are_warned_of(value, published, direction, expected):
    said = " ".join(value_warnings(value, published, direction))
    assert [word for word in ("far ahead", "unit") if word in said] == expected


_VALUES = st.floats(allow_nan=False, allow_infinity=False)


@given(_VALUES, st.lists(_VALUES), st.sampled_from(Direction))
def test_any_value_gives_short_warnings(value, published, direction):
    assert all(len(warning) < 200 for warning in value_warnings(value, published, direction))
