import pytest

from kernelgraph.domain.catalog.measurements import Measurement, primary_measurement
from kernelgraph.domain.errors import InputError
from kernelgraph.domain.manifests import validate_run_document
from kernelgraph.formats.traces.files import read_cases
from kernelgraph.formats.traces.reruns import rerun_from_cases
from tests.formats.traces.samples import FALLBACK_LOG, leaderboard, lines, trace

LATER = "2026-04-01T10:00:00"


def served(**changes):
    """A suite's run as the API gives it."""
    bundle = leaderboard(**changes)
    return {
        "manifest": bundle["runs"][0],
        "workload": {"manifest": bundle["workloads"][0]},
        "operation": {"manifest": bundle["operations"][0], "aliases": ["scaler"]},
        "implementation": None,
    }


def rerun(*traces, run=None, solution=None, timezone=None):
    cases = read_cases(lines(*traces), file="t.jsonl", timezone=timezone)
    made = rerun_from_cases(cases, run or served(), "t.jsonl", solution)
    return validate_run_document(made.document), made.notes


def suite(**changes):
    return [trace(m, ms, **{"timestamp": LATER} | changes) for m, ms in ((8, 0.002), (16, 0.008))]


def test_a_rerun_takes_its_identity_from_the_run_and_its_result_from_the_trace():
    document, notes = rerun(*suite(log="/home/member/kernel.py:3: compiled"))
    published = served()["manifest"]["run"]["spec"]
    assert document.run.spec == {
        **{key: published[key] for key in ("implementationDigest", "workloadDigest", "protocolDigest")},
        "environmentDigest": document.environment.digest,
        "status": "passed",
        "timing": {"primaryStatistic": "mean", "latencyNs": {"mean": 4000}},
        "observedAt": "2026-04-01T10:00:00.000Z",
    }
    assert document.environment.spec["software"]["cudaToolkit"] == "13.0"
    assert "/home/" not in document.run.text
    assert [sum(word in note for note in notes) for word in ("geometric", "as UTC")] == [1, 1]


def test_a_trace_by_the_fallback_timer_is_not_signed_under_another_protocol():
    with pytest.raises(
        InputError, match="fell back from CUPTI to CUDA events, which is not the run's protocol"
    ):
        rerun(*suite(log=FALLBACK_LOG))


def test_a_score_keeps_the_runs_metric():
    score = {"metric": "score", "statistic": "geomean", "unit": "s", "value": 1e-5}
    document, _ = rerun(*suite(definition="Scaler"), run=served(result={"measurements": [score]}))
    assert primary_measurement(document.run.spec) == Measurement("score", "geomean", "s", 4e-6)


def test_a_failed_case_makes_a_failed_rerun():
    document, _ = rerun(suite()[0], trace(16, status="REWARD_HACK", timestamp=LATER))
    assert document.run.spec["status"] == "suspected_reward_hack"
    assert "timing" not in document.run.spec


def test_another_gpu_is_stated_as_it_is():
    hardware = rerun(*suite(gpu="NVIDIA A100"))[0].environment.spec["hardware"]
    assert (hardware["product"], hardware["architecture"]) == ("NVIDIA A100", "unknown")


def test_a_solution_and_a_timezone_can_be_chosen():
    document, notes = rerun(*suite(status="TIMEOUT"), *suite(solution="b"), solution="b", timezone="+02:00")
    assert (document.run.spec["status"], document.run.spec["observedAt"]) == (
        "passed",
        "2026-04-01T08:00:00.000Z",
    )
    assert not any("UTC" in note for note in notes)


OLD = trace(8, 9.0, timestamp="2026-01-01T00:00:00")


def test_traces_from_before_the_run_are_not_signed():
    assert rerun(OLD, OLD, *suite())[0].run.spec["timing"]["latencyNs"] == {"mean": 4000}


@pytest.mark.parametrize(
    ("traces", "message"),
    [
        (suite()[:1], "lacks 1 of the run's 2 cases"),
        (suite(definition="gemm"), "another operation"),
        (suite() + suite(solution="b"), "several solutions"),
        (suite(timestamp="2026-01-01T00:00:00"), "must be observed after the run"),
        ([OLD, suite()[1]], "Only traces from after 2026-02-01"),
    ],
)
def test_a_trace_that_cannot_stand_for_the_run_is_refused(traces, message):
    with pytest.raises(InputError, match=f"^t.jsonl: .*{message}"):
        rerun(*traces)
