import pytest

from kernelgraph.domain.catalog.failures import why_failed

WRONG = {"status": "incorrect_numerical", "correctness": {"maximumAbsoluteError": 0.5, "matchedRatio": 0}}


@pytest.mark.parametrize(
    ("spec", "log", "words"),
    [
        ({"status": "passed"}, b"error: none", None),
        ({"status": "timeout"}, b" \n", "Timeout."),
        (WRONG, None, "Incorrect numerical: largest absolute error 0.5, share of matching values 0."),
        (
            {"status": "compile_error"},
            b"nvcc k.cu\r\n k.cu(3): error: no such type\r\nninja: build stopped\r\n",
            "Compile error. Its log says: k.cu(3): error: no such type",
        ),
        ({"status": "timeout"}, b"start\n" + b"x" * 900, "Timeout. Its log says: " + "x" * 300),
    ],
)
def test_a_failure_is_told_with_its_figures_and_a_line_of_its_log(spec, log, words):
    assert why_failed(spec, log) == words
