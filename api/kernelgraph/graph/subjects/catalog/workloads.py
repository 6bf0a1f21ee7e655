"""Workloads: the sizes and data that an operation was run on."""

from functools import cached_property
from typing import Any, Self

import orjson
import strawberry

from kernelgraph.domain.catalog.displays import WorkloadDisplay, workload_display
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, field, object_type
from kernelgraph.graph.roots import Node, node_loader
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.catalog.loading import lookup_loader
from kernelgraph.graph.subjects.catalog.operations import Operation, load_operation
from kernelgraph_db.queries.catalog import browsing
from kernelgraph_db.queries.catalog.browsing import WorkloadRow


@object_type
class WorkloadCase:
    """One set of sizes within a workload."""

    external_id: str | None = attribute("The source's id for a case of a suite; null for a lone case.")
    axes: JSON = attribute("An object that gives each axis's size by its name.")


@object_type
class Workload(Node):
    """One case, or a suite of cases, with the check that a kernel must pass on it."""

    text: strawberry.Private[str]
    operation_digest: strawberry.Private[str]

    digest: str = attribute("The digest of the manifest.")

    @classmethod
    def of(cls, row: WorkloadRow) -> Self:
        workload = cls(
            text=row["workload_manifest"],
            operation_digest=row["operation_digest"],
            digest=row["workload_digest"],
        )
        workload.display = WorkloadDisplay(
            row["workload_label"],
            row["workload_case_count"],
            row["workload_comparator"],
            row["workload_correctness_description"],
            row["workload_parameters"],
        )
        return workload

    def key(self) -> str:
        return self.digest

    @cached_property
    def document(self) -> Any:
        return orjson.loads(self.text)

    @cached_property
    def display(self) -> WorkloadDisplay:
        """`of` sets it from the stored columns."""
        return workload_display(self.document)

    @field
    def label(self) -> str:
        """A line that describes it, as in `suite of 16 cases · mean latency`."""
        return self.display.label

    @field
    def case_count(self) -> int:
        """How many cases it has."""
        return self.display.case_count

    @field
    def cases(self) -> list[WorkloadCase]:
        """Its cases, in the manifest's order."""
        spec = self.document["spec"]
        return [
            WorkloadCase(external_id=c.get("externalId"), axes=c["axes"]) for c in spec.get("cases", [spec])
        ]

    @field
    def parameters(self) -> JSON:
        """A lone case's values that are no integer axes, such as a data type, as an object of texts."""
        return orjson.loads(self.display.parameters)

    @field
    def comparator(self) -> str:
        """How outputs are compared with the reference's."""
        return self.display.comparator

    @field
    def correctness_description(self) -> str | None:
        """The publisher's account of that check."""
        return self.display.correctness_description

    @field
    async def operation(self, info: Info) -> Operation | None:
        """What is computed; null until its manifest is imported."""
        return await load_operation(info.context, self.operation_digest)

    @field
    def manifest(self) -> JSON:
        """The manifest as it was first published."""
        return self.document


WORKLOADS = lookup_loader(browsing.WORKLOAD, Workload.of)


@node_loader("Workload")
async def load_workload(context: Context, digest: str) -> Workload | None:
    return await context.load(WORKLOADS, digest)
