"""Naming the differences between specs."""

from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.catalog.differences import Difference, differences


def test_each_leaf_is_named_with_one_value_for_each_side():
    sides = [
        {"harness": {"name": "h", "version": "v1"}, "cases": [{"n": 1}], "shape": [1, 2]},
        {
            "harness": {"name": "h"},
            "cases": [{"n": 1}, {"n": 2}],
            "shape": [1, 3],
            "policy": {"locked": False},
        },
    ]
    assert differences("p", sides, blocks=lambda path: path != "p.shape") == [
        Difference("p.cases[1].n", (None, "2"), True),
        Difference("p.harness.version", ("v1", None), True),
        Difference("p.policy.locked", (None, "false"), True),
        Difference("p.shape", ("[1, 2]", "[1, 3]"), False),
    ]


def test_an_empty_object_differs_from_an_absent_one():
    assert differences("e", [{"settings": {}}, {}]) == [Difference("e.settings", ("{}", None), True)]


SPECS = st.recursive(
    st.integers(0, 2) | st.sampled_from("ab"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("xy"), inner),
    max_leaves=5,
)


@given(st.lists(SPECS, min_size=2, max_size=3))
def test_unequal_specs_always_have_a_difference_to_show(sides):
    found = differences("spec", sides)
    assert bool(found) == any(side != sides[0] for side in sides)
    assert all(len(each.values) == len(sides) and len(set(each.values)) > 1 for each in found)
