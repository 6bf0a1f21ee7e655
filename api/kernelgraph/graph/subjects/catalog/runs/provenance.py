"""Where a run and its manifests came from, and when and by which rule the run was stored."""

from datetime import datetime
from typing import Annotated

import orjson

from kernelgraph.domain.evidence.levels import Admission
from kernelgraph.graph.declare import Sql, enum_type, field_of
from kernelgraph.graph.stored.declarations import column, extends
from kernelgraph.graph.subjects.catalog.implementations import Implementation
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph.graph.subjects.catalog.runs.run import Run, RunManifest
from kernelgraph.graph.subjects.catalog.workloads import Workload

enum_type(
    Admission,
    "The rule that admitted a submitted run, and what it found. Only SOURCE_NOT_STORED bars REPRODUCIBLE.",
    SOURCE_NAMED="It was accepted while a manifest only had to name the source, which need not be public.",
    SOURCE_STORED="Its source had to be stored here under a licence, and was.",
    SOURCE_NOT_STORED="Its source had to be stored here under a licence, and was not.",
)


@extends(Run)
class _Arrival:
    stored_at: datetime = column(
        "publications.stored_at",
        "When this service stored it. `publishedAt` is earlier if an imported catalog gave a date.",
    )
    admission: Admission | None = column("runs.admission", "The rule that admitted it, if it was submitted.")


@field_of(Run, name="sourceRefs")
def run_refs(manifest: RunManifest) -> list[str]:
    """The addresses that its own manifest was made from. Never checked. See also its implementation's."""
    return _addresses(manifest)


@field_of(Implementation, name="sourceRefs")
def implementation_refs(manifest: Annotated[str, Sql("implementations.manifest")]) -> list[str]:
    """The addresses that its manifest was made from, such as a solution's file. Never checked."""
    return _addresses(manifest)


@field_of(Operation, name="sourceRefs")
def operation_refs(manifest: Annotated[str, Sql("operations.manifest")]) -> list[str]:
    """The addresses that its manifest was made from, such as a definition's file. Never checked."""
    return _addresses(manifest)


@field_of(Workload, name="sourceRefs")
def workload_refs(manifest: Annotated[str, Sql("workloads.manifest")]) -> list[str]:
    """The addresses that its manifest was made from. Never checked."""
    return _addresses(manifest)


def _addresses(manifest: str) -> list[str]:
    return [reference["url"] for reference in orjson.loads(manifest)["metadata"].get("sourceRefs", ())]
