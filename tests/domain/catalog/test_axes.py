import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.canonical import MAX_SAFE_INTEGER
from kernelgraph.domain.catalog.axes import AxisError, axis_sizes, evaluate

SIZES = {"width": 224, "padding": 3, "kernel_size": 7, "stride": 2}


@pytest.mark.parametrize(
    ("expression", "size"),
    [
        ("(width + 2 * padding - kernel_size) // stride + 1", 112),
        ("10 - 3 - 2", 5),
        ("width % 5 * 2", 8),
        ("kernel_size / 2 * 4", 14),
        ("2 ** 3 ** 2", 512),
        ("-2 ** 2", -4),
        ("-(-width // 100)", 3),
        ("  +width ", 224),
    ],
)
def test_arithmetic_follows_pythons_precedence(expression, size):
    assert evaluate(expression, SIZES) == size


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("", "ends too soon"),
        ("width +", "ends too soon"),
        ("(width", "not closed"),
        ("width)", r"unexpected '\)'"),
        ("height", "no axis height"),
        ("width // (stride - 2)", "division by zero"),
        ("width % 0", "division by zero"),
        ("kernel_size / 2", "7/2 is not a whole number"),
        ("1.5", r"unexpected '\.'"),
        ("width(1)", r"unexpected '\('"),
        ("__import__('os')", "unexpected '_'"),
        ("٣", "unexpected"),
        ("9 ** 9 ** 9", "an exponent must be"),
        ("2 ** -1", "an exponent must be"),
        ("2 ** 53", "larger than"),
        ("(" * 40 + "1" + ")" * 40, "nests deeper"),
        ("-" * 100 + "1", "nests deeper"),
        ("1+" * 100 + "1", "longer than 200"),
    ],
)
def test_anything_else_is_refused_with_its_cause(expression, cause):
    with pytest.raises(AxisError, match=cause):
        evaluate(expression, SIZES)


def _joined(parts):
    (left, a), sign, (right, b) = parts
    value = {"+": a + b, "-": a - b, "*": a * b, "//": b and a // b, "%": b and a % b}[sign]
    return (f"({left} {sign} {right})", value) if b else (left, a)


EXPRESSIONS = st.recursive(
    st.sampled_from(list(SIZES.items())) | st.integers(0, 99).map(lambda n: (str(n), n)),
    lambda inner: st.tuples(inner, st.sampled_from(["+", "-", "*", "//", "%"]), inner).map(_joined),
    max_leaves=6,
)


@given(EXPRESSIONS)
def test_an_expression_has_the_value_it_was_built_from(built):
    assert evaluate(built[0], SIZES) == built[1]


@given(st.text("0123456789+-*/%() width.", max_size=30) | st.text(max_size=300))
def test_any_text_gives_a_bounded_size_or_an_axis_error(text):
    try:
        size = evaluate(text, SIZES)
    except AxisError as error:
        assert str(error)
    else:
        assert type(size) is int and abs(size) <= MAX_SAFE_INTEGER


def derived(expression):
    return {"role": "derived", "expression": expression}


DECLARED = {
    "quarter": derived("half // 2"),
    "half": derived("m * n // 2"),
    "m": {"role": "variable"},
    "n": {"role": "constant", "value": 8},
}


def test_derived_axes_may_need_each_other_in_any_order():
    assert axis_sizes(DECLARED, {"m": 3}) == {"m": 3, "n": 8, "half": 12, "quarter": 6}
    assert axis_sizes(DECLARED, {"m": 3, "n": 8, "half": 12})["quarter"] == 6


@pytest.mark.parametrize(
    ("declared", "given_sizes", "cause"),
    [
        (DECLARED, {}, "variable axis m has no size"),
        (DECLARED, {"m": 3, "k": 1}, "has no axis k"),
        (DECLARED, {"m": 3, "n": 9}, "axis n is 9, but the definition makes it 8"),
        ({"a": derived("b"), "b": derived("a + 1")}, {}, "derived from itself"),
        ({"a": derived("1 // 0")}, {}, "axis a = 1 // 0: division by zero"),
    ],
)
def test_axes_that_do_not_fit_the_definition_are_named(declared, given_sizes, cause):
    with pytest.raises(AxisError, match=cause):
        axis_sizes(declared, given_sizes)
