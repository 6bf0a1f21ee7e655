"""Derives a run's evidence level from its manifests and controlled reruns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum
from typing import Any

from kernelgraph.domain.reproduction.agreement import CONFIRMING, CONTRADICTING


class EvidenceLevel(IntEnum):
    REPORTED = 0
    REPRODUCIBLE = 1
    VERIFIED = 2
    REPLICATED = 3


# By name, as levels are stored.
VERIFIED_LEVELS = frozenset(level.name for level in EvidenceLevel if level >= EvidenceLevel.VERIFIED)


class Admission(StrEnum):
    """What was asked and found of a submitted run's source when it was accepted. It never changes."""

    SOURCE_NAMED = "SOURCE_NAMED"  # the first release's rule: the manifest need only name it
    SOURCE_STORED = "SOURCE_STORED"
    SOURCE_NOT_STORED = "SOURCE_NOT_STORED"


@dataclass(frozen=True, slots=True)
class RerunFact:
    """A controlled rerun by a runner that is not revoked."""

    id: int
    runner_id: int
    operator: str
    observed_at: datetime
    verdict: str

    @property
    def confirms(self) -> bool:
        return self.verdict in CONFIRMING

    @property
    def contradicts(self) -> bool:
        return self.verdict in CONTRADICTING


@dataclass(frozen=True, slots=True)
class Evidence:
    level: EvidenceLevel
    disputed: bool = False


def source_available(implementation_spec: Mapping[str, Any]) -> bool:
    """Whether an implementation carries its source or names a repository."""
    return "source" in implementation_spec or "repository" in implementation_spec["projectRevision"]


def cited_sources(implementation_spec: Mapping[str, Any]) -> dict[str, str]:
    """By role, the digests of an implementation's entry file and of its whole tree."""
    cited = {
        "source": implementation_spec.get("source", {}).get("contentDigest"),
        "source_tree": implementation_spec["projectRevision"].get("treeDigest"),
    }
    return {role: digest for role, digest in cited.items() if digest}


def raw_evidence(run_spec: Mapping[str, Any]) -> dict[str, Mapping[str, str]]:
    """The logs and raw samples that a run cites, each a {uri, digest}, by its path in the spec."""
    places = (("evidence", "logs"), ("evidence", "rawSamples"), ("timing", "rawSamples"))
    return {f"{part}.{name}": run_spec[part][name] for part, name in places if name in run_spec.get(part, ())}


def counts_as_stored(has_content: bool, withheld_at: datetime | None, accepted_at: datetime) -> bool:
    """For a submitted run's file. One withheld after the acceptance counts, even without its bytes."""
    return has_content if withheld_at is None else withheld_at > accepted_at


def is_reproducible(
    *,
    workload_known: bool,
    has_source: bool,
    cites_raw: bool,
    raw_stored: bool,
    submitted: bool,
    admission: str | None,
) -> bool:
    """Whether a run reaches REPRODUCIBLE. A submitted run's files count only when stored here."""
    if admission == Admission.SOURCE_NOT_STORED:
        return False
    return workload_known and has_source and (raw_stored if submitted else cites_raw)


def operator_key(name: str) -> str:
    """Names that differ only in case or spacing are one operator."""
    return " ".join(name.casefold().split())


def assess(reproducible: bool, reruns: Iterable[RerunFact] = ()) -> Evidence:
    """The level of a run, and whether it is disputed. The order of `reruns` makes no difference."""
    unconfirmed = EvidenceLevel.REPRODUCIBLE if reproducible else EvidenceLevel.REPORTED
    # Of two reruns observed at one instant the contradiction is the newer, so a draw never verifies.
    oldest_first = sorted(
        (rerun for rerun in reruns if rerun.confirms or rerun.contradicts),
        key=lambda rerun: (rerun.observed_at, rerun.contradicts),
    )
    if not oldest_first:
        return Evidence(unconfirmed)
    if oldest_first[-1].contradicts:
        return Evidence(unconfirmed, disputed=True)
    counted = {rerun.runner_id: rerun for rerun in oldest_first}.values()
    operators = {operator_key(rerun.operator) for rerun in counted if rerun.confirms}
    return Evidence(EvidenceLevel.REPLICATED if len(operators) > 1 else EvidenceLevel.VERIFIED)


def explain(before: Evidence | None, after: Evidence) -> str:
    """Why a run moved from one state of evidence to another. `before` is None at its publication."""
    before = before or Evidence(EvidenceLevel.REPORTED)
    if after.disputed:
        return "The newest controlled rerun contradicts the run."
    if after.level is EvidenceLevel.REPLICATED:
        return "Runners of two different operators confirm the run."
    if after.level is EvidenceLevel.VERIFIED:
        if before.level is EvidenceLevel.REPLICATED:
            return "Only one operator's runners still confirm the run."
        return "A controlled rerun confirms the run."
    if before.disputed or before.level >= EvidenceLevel.VERIFIED:
        return "The run's controlled reruns are void, because their runner was revoked."
    if after.level is EvidenceLevel.REPORTED:
        return "The run was published."
    return "The workload, the implementation's source, and logs or raw samples are all available."
