"""A published run, as the specs that a harness's traces are compared with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from kernelgraph.domain.catalog.commits import version_of
from kernelgraph.domain.catalog.measurements import primary_measurement
from kernelgraph.domain.catalog.placeholders import placeholder_name
from kernelgraph.domain.catalog.run_labels import labelled_rounding
from kernelgraph.domain.reproduction.case_inputs import KnownData
from kernelgraph.domain.reproduction.traced_cases import TracedCase

Spec = Mapping[str, Any]

_FILE_FAMILIES = ("flashinfer_bench_trace", "sol_execbench_trace", "results_table")


@dataclass(frozen=True)
class PublishedRun:
    """The specs that traces are compared with. The workload and operation may not be published yet."""

    run: Spec
    protocol: Spec
    environment: Spec
    workload: Spec | None
    operation: Spec | None
    operation_names: Sequence[str]
    implementation_names: Sequence[str]
    data: KnownData | None = None
    # Whether a harness's file named its kernel, so that another file of that kernel has the same name.
    named_by_file: bool = False
    submitted: bool = False
    # The share by which its value may be off because its file rounded it.
    rounding: float = 0.0

    @classmethod
    def of(
        cls, manifests: Mapping[str, Any], aliases: Sequence[str] = (), *, submitted: bool = False
    ) -> Self:
        """From manifests by role: run, protocol, environment, workload, operation, implementation."""

        def spec(role: str) -> Any:
            return manifests[role]["spec"] if manifests.get(role) else None

        def metadata(role: str) -> Any:
            return manifests[role].get("metadata", {}) if manifests.get(role) else {}

        def names(role: str) -> list[str]:
            return [name for key in ("title", "name") if (name := metadata(role).get(key))]

        native = spec("run").get("sourceNative", {})
        benchmark = native.get("benchmark") or placeholder_name(spec("operation") or {})
        return cls(
            run=spec("run"),
            protocol=spec("protocol"),
            environment=spec("environment"),
            workload=spec("workload"),
            operation=spec("operation"),
            operation_names=[*names("operation"), *aliases, *([benchmark] if benchmark else [])],
            implementation_names=names("implementation"),
            # The run's own comes first: KernelIndex merges cases that differ only in their data.
            data=KnownData.of_run(metadata("run"), native) or KnownData.of_workload(metadata("workload")),
            named_by_file=_named_by_file(spec("protocol"), manifests.get("implementation")),
            submitted=submitted,
            rounding=labelled_rounding(metadata("run")),
        )


def _named_by_file(protocol: Spec, implementation: Spec | None) -> bool:
    """A leaderboard's names are its own, and a bundle's are whatever its author chose."""
    if not implementation:
        return False
    if protocol.get("comparability", {}).get("family") in _FILE_FAMILIES:
        return True
    # A result file's kernel has the digest of a tree that holds only its name, and no language.
    spec, title = implementation["spec"], implementation["metadata"].get("title", "")
    revision = spec["projectRevision"]
    bare = revision.get("version") == version_of(title) or spec["callable"]["language"] == "unknown"
    return "treeDigest" in revision and bare


def gpu_of(environment: Spec) -> str:
    return str(environment["hardware"]["product"])


def is_the_run_itself(trace: TracedCase, run: Spec) -> bool:
    primary = primary_measurement(run)
    return (
        primary is not None
        and primary.nanoseconds == trace.nanoseconds
        and datetime.fromisoformat(run["observedAt"]) == trace.observed_at
    )
