"""Where a run and its manifests came from, and when and by which rule the run was stored."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from kernelgraph.domain.evidence.levels import Admission
from kernelgraph.graph.declare import enum_type, field_of
from kernelgraph.graph.execution.projections import reads
from kernelgraph.graph.subjects.catalog.implementations import Implementation
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.workloads import Workload

enum_type(
    Admission,
    "The rule that admitted a submitted run, and what it found. Only SOURCE_NOT_STORED bars REPRODUCIBLE.",
    SOURCE_NAMED="It was accepted while a manifest only had to name the source, which need not be public.",
    SOURCE_STORED="Its source had to be stored here under a licence, and was.",
    SOURCE_NOT_STORED="Its source had to be stored here under a licence, and was not.",
)


@field_of(Run)
def stored_at(root: Run) -> datetime:
    """When this service stored it. `publishedAt` is earlier if an imported catalog gave a date."""
    return root.row["stored_at"]


@field_of(Run)
@reads("admission")
def admission(root: Run) -> Admission | None:
    """The rule that admitted it, if it was submitted."""
    stored = root.row["admission"]
    return None if stored is None else Admission(stored)


@field_of(Run, name="sourceRefs")
def run_refs(root: Run) -> list[str]:
    """The addresses that its own manifest was made from. Never checked. See also its implementation's."""
    return _addresses(root.document)


@field_of(Implementation, name="sourceRefs")
def implementation_refs(root: Implementation) -> list[str]:
    """The addresses that its manifest was made from, such as a solution's file. Never checked."""
    return _addresses(root.manifest())


@field_of(Operation, name="sourceRefs")
def operation_refs(root: Operation) -> list[str]:
    """The addresses that its manifest was made from, such as a definition's file. Never checked."""
    return _addresses(root.document)


@field_of(Workload, name="sourceRefs")
def workload_refs(root: Workload) -> list[str]:
    """The addresses that its manifest was made from. Never checked."""
    return _addresses(root.document)


def _addresses(document: Mapping[str, Any]) -> list[str]:
    return [reference["url"] for reference in document["metadata"].get("sourceRefs", ())]
