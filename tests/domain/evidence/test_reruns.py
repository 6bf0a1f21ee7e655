import pytest

from kernelgraph.domain.evidence.reruns import judge_rerun
from kernelgraph.domain.manifests import validate_run_document
from kernelgraph.domain.reproduction.agreement import VERDICT_RULE
from tests.builders import environment, implementation, protocol, run_document, workload
from tests.support.evidence import rerun_of

RUN = run_document(1000)
MEAN = {"primaryStatistic": "mean", "latencyNs": {"mean": 1000}}


def judged(latency, run=RUN, **changes):
    rerun = validate_run_document(rerun_of(run, latency, **changes))
    return judge_rerun(run["run"]["spec"], run["environment"]["spec"], rerun, 0.1, VERDICT_RULE)


@pytest.mark.parametrize(
    ("latency", "verdict"), [(899, "BETTER"), (900, "AGREES"), (1100, "AGREES"), (1101, "WORSE")]
)
def test_the_tolerance_includes_its_bounds(latency, verdict):
    assert judged(latency).verdict.name == verdict


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"implementation": implementation("other")}, "implementation"),
        ({"workload": workload(2)}, "workload"),
        ({"protocol": protocol("2.0")}, "protocol"),
        ({"environment": environment("NVIDIA H100")}, "GPU product"),
        ({"environment": environment("NVIDIA H100"), "status": "timeout"}, "GPU product"),
        ({"timing": MEAN}, "metric"),
        ({"timing": None}, "metric"),
    ],
)
def test_a_rerun_of_something_else_is_not_comparable(changes, named):
    agreement = judged(1000, **changes)
    assert agreement.verdict.name == "NOT_COMPARABLE"
    [reason] = agreement.reasons
    assert f"another {named}:" in reason
    assert [each.blocks_comparison for each in agreement.differences] == [True]


def test_a_failure_contradicts_whatever_it_measured():
    for timing in (None, MEAN):
        agreement = judged(None, status="incorrect_numerical", timing=timing)
        assert (agreement.verdict.name, agreement.ratio) == ("FAILED", None)


def test_nothing_measured_confirms_nothing():
    assert judged(None, run=run_document(None)).verdict.name == "NOT_COMPARABLE"
    assert judged(0).verdict.name == "NOT_COMPARABLE"


@pytest.mark.parametrize(
    ("changes", "first", "second"),
    [
        ({"environment": environment("NVIDIA B200 180GB HBM3e")}, "NOT_COMPARABLE", "AGREES"),
        ({"status": "invalid_reference"}, "FAILED", "NOT_COMPARABLE"),
    ],
)
def test_each_rule_keeps_its_verdicts(changes, first, second):
    rerun = validate_run_document(rerun_of(RUN, 1000, **changes))
    for rule, verdict in ((1, first), (2, second)):
        agreement = judge_rerun(RUN["run"]["spec"], RUN["environment"]["spec"], rerun, 0.1, rule)
        assert (agreement.verdict.name, agreement.rule) == (verdict, rule)
