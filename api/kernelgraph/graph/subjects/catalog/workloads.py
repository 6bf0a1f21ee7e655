"""Workloads: the sizes and data that an operation was run on."""

from typing import Annotated

import orjson

from kernelgraph.graph.declare import Sql, attribute, field, object_type
from kernelgraph.graph.roots import Node
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.stored.declarations import column, joined, public_node, stored_type
from kernelgraph.graph.stored.objects import Stored
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph_db.queries.catalog import tables


@object_type
class WorkloadCase:
    """One set of sizes within a workload."""

    external_id: str | None = attribute("The source's id for a case of a suite; null for a lone case.")
    axes: JSON = attribute("An object that gives each axis's size by its name.")


@stored_type(tables.WORKLOAD)
class Workload(Stored, Node):
    """One case, or a suite of cases, with the check that a kernel must pass on it."""

    digest: str = column("{key}", "The digest of the manifest.")
    label: str = column(
        "workload_displays.label", "A line that describes it, as in `suite of 16 cases · mean latency`."
    )
    case_count: int = column("workload_displays.case_count", "How many cases it has.")
    parameters: JSON = column(
        "workload_displays.parameters",
        "A lone case's values that are no integer axes, such as a data type, as an object of texts.",
    )
    comparator: str = column("workload_displays.comparator", "How outputs are compared with the reference's.")
    correctness_description: str | None = column(
        "workload_displays.correctness_description", "The publisher's account of that check."
    )
    operation: Operation | None = joined(
        "workloads.operation_digest", "What is computed; null until its manifest is imported."
    )
    manifest: JSON = column("workloads.manifest", "The manifest as it was first published.")

    @field
    @staticmethod
    def cases(manifest: Annotated[str, Sql("workloads.manifest")]) -> list[WorkloadCase]:
        """Its cases, in the manifest's order."""
        spec = orjson.loads(manifest)["spec"]
        return [
            WorkloadCase(external_id=c.get("externalId"), axes=c["axes"]) for c in spec.get("cases", [spec])
        ]


public_node(Workload)
