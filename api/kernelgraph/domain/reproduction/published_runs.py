"""A published run, as the specs that a harness's traces are compared with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from kernelgraph.domain.catalog.measurements import primary_measurement
from kernelgraph.domain.reproduction.case_inputs import KnownData
from kernelgraph.domain.reproduction.traced_cases import TracedCase

Spec = Mapping[str, Any]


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

    @classmethod
    def of(cls, manifests: Mapping[str, Any], aliases: Sequence[str] = ()) -> Self:
        """From manifests by role: run, protocol, environment, workload, operation, implementation."""

        def spec(role: str) -> Any:
            return manifests[role]["spec"] if manifests.get(role) else None

        def metadata(role: str) -> Any:
            return manifests[role].get("metadata", {}) if manifests.get(role) else {}

        def names(role: str) -> list[str]:
            return [name for key in ("title", "name") if (name := metadata(role).get(key))]

        native = spec("run").get("sourceNative", {})
        benchmark = native.get("benchmark")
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
        )


def gpu_of(environment: Spec) -> str:
    return str(environment["hardware"]["product"])


def is_the_run_itself(trace: TracedCase, run: Spec) -> bool:
    primary = primary_measurement(run)
    return (
        primary is not None
        and primary.nanoseconds == trace.nanoseconds
        and datetime.fromisoformat(run["observedAt"]) == trace.observed_at
    )
