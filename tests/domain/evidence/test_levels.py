"""Evidence levels and disputes."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.evidence.levels import (
    Evidence,
    EvidenceLevel,
    RerunFact,
    assess,
    explain,
    is_reproducible,
    raw_evidence,
    source_available,
)

OPERATORS = {1: "Lab A", 2: " lab  a", 3: "Lab B"}
VERDICTS = ["AGREES", "BETTER", "WORSE", "FAILED", "NOT_COMPARABLE"]


def reruns(*facts):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    return [
        RerunFact(number, runner, OPERATORS[runner], start + timedelta(day), verdict)
        for number, (runner, day, verdict) in enumerate(facts)
    ]


@pytest.mark.parametrize(
    ("facts", "level", "disputed"),
    [
        ([], "REPRODUCIBLE", False),
        ([(1, 0, "NOT_COMPARABLE")], "REPRODUCIBLE", False),
        ([(1, 0, "BETTER")], "VERIFIED", False),
        ([(1, 0, "AGREES"), (1, 1, "NOT_COMPARABLE")], "VERIFIED", False),
        ([(1, 0, "AGREES"), (2, 1, "AGREES")], "VERIFIED", False),
        ([(1, 0, "AGREES"), (3, 1, "AGREES")], "REPLICATED", False),
        ([(1, 0, "AGREES"), (3, 1, "AGREES"), (2, 2, "FAILED")], "REPRODUCIBLE", True),
        ([(1, 0, "AGREES"), (1, 1, "WORSE"), (3, 2, "AGREES")], "VERIFIED", False),
        ([(1, 1, "WORSE"), (1, 0, "AGREES")], "REPRODUCIBLE", True),
        ([(1, 0, "WORSE"), (3, 0, "AGREES")], "REPRODUCIBLE", True),
    ],
)
def test_levels_follow_each_runners_newest_rerun(facts, level, disputed):
    evidence = assess(True, reruns(*facts))
    assert (evidence.level.name, evidence.disputed) == (level, disputed)


def test_a_rerun_verifies_a_run_that_was_only_reported():
    assert assess(False).level is EvidenceLevel.REPORTED
    assert assess(False, reruns((1, 0, "AGREES"))).level is EvidenceLevel.VERIFIED


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(0, 3), st.sampled_from(VERDICTS))), st.randoms())
def test_order_of_arrival_is_irrelevant_and_only_a_confirmation_verifies(facts, random):
    evidence = assess(False, reruns(*facts))
    assert assess(False, reruns(*random.sample(facts, len(facts)))) == evidence
    if evidence.level >= EvidenceLevel.VERIFIED:
        assert not evidence.disputed
        assert {"AGREES", "BETTER"} & {verdict for *_, verdict in facts}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, True),
        ({"workload_known": False}, False),
        ({"has_source": False}, False),
        ({"cites_raw": False}, False),
        ({"submitted": True}, False),
        ({"submitted": True, "raw_stored": True}, True),
    ],
)
def test_reproducible_needs_workload_source_and_raw_evidence(change, expected):
    facts = {
        "workload_known": True,
        "has_source": True,
        "cites_raw": True,
        "raw_stored": False,
        "submitted": False,
    }
    assert is_reproducible(**facts | change, admission=None) is expected


def test_what_counts_as_source_and_as_raw_evidence():
    assert source_available({"projectRevision": {"repository": "https://example.org/k"}})
    assert source_available({"projectRevision": {}, "source": {"contentDigest": "sha256:0"}})
    assert not source_available({"projectRevision": {"commit": "abc"}})
    spec = {"timing": {"rawSamples": {"digest": "a"}}, "evidence": {"harness": {}, "logs": {"digest": "b"}}}
    assert raw_evidence(spec) == {"timing.rawSamples": {"digest": "a"}, "evidence.logs": {"digest": "b"}}


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (None, Evidence(EvidenceLevel.REPORTED), "was published"),
        (None, Evidence(EvidenceLevel.REPRODUCIBLE), "all available"),
        (Evidence(EvidenceLevel.REPORTED), Evidence(EvidenceLevel.VERIFIED), "rerun confirms"),
        (Evidence(EvidenceLevel.VERIFIED), Evidence(EvidenceLevel.REPLICATED), "two different operators"),
        (Evidence(EvidenceLevel.REPLICATED), Evidence(EvidenceLevel.VERIFIED), "Only one operator"),
        (Evidence(EvidenceLevel.VERIFIED), Evidence(EvidenceLevel.REPORTED, True), "contradicts"),
        (Evidence(EvidenceLevel.REPORTED, True), Evidence(EvidenceLevel.REPORTED), "revoked"),
    ],
)
def test_each_change_has_its_explanation(before, after, words):
    assert words in explain(before, after)
