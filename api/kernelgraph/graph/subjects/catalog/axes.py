"""Typed axes: how an operation declares them, and their sizes in its workloads."""

from enum import Enum
from typing import Any

import orjson

from kernelgraph.graph.context import Context, Info, Loader
from kernelgraph.graph.declare import attribute, enum_type, field_of, object_type
from kernelgraph.graph.execution.projections import reads
from kernelgraph.graph.pagination import After, Before, Connection, First, Last
from kernelgraph.graph.subjects.catalog.loading import catalog_connection
from kernelgraph.graph.subjects.catalog.operations import Operation, overview
from kernelgraph.graph.subjects.catalog.workloads import Workload
from kernelgraph_db.queries.catalog import axes


class AxisRole(Enum):
    VARIABLE = "variable"
    CONSTANT = "constant"
    DERIVED = "derived"


enum_type(
    AxisRole,
    "Where an axis gets its size.",
    VARIABLE="From each case.",
    CONSTANT="From the operation.",
    DERIVED="From other axes.",
)


@object_type
class Axis:
    """A named dimension of an operation."""

    name: str = attribute("Its name, as in `batch_size`.")
    role: AxisRole = attribute("Where it gets its size.")
    value: float | None = attribute("The size of a constant axis.")
    expression: str | None = attribute("The formula of a derived axis.")


@object_type
class AxisSizes:
    """The sizes of one axis in a workload."""

    name: str = attribute("The axis's name.")
    values: list[float | None] = attribute(
        "One for each of its `cases`, null where it has none. They are whole, but can exceed 32 bits."
    )


async def _load_cases(context: Context, digests: list[str]) -> dict[str, Any]:
    stored = await axes.cases_of_workloads(context.db, digests)
    return {digest: orjson.loads(text) for digest, text in stored.items()}


_CASES = Loader(_load_cases)


@field_of(Operation, name="axes")
@reads("operation_axes", "operation_manifest")
async def axes_of_operation(root: Operation, info: Info) -> list[Axis]:
    """Its axes, in the order in which its tensors first use them."""
    declared = root.document["spec"]["axes"]
    return [
        Axis(
            name=name,
            role=AxisRole(declared[name]["role"]),
            value=declared[name].get("value"),
            expression=declared[name].get("expression"),
        )
        for name in await overview(info.context, root, "operation_axes")
    ]


@field_of(Operation)
@reads("operation_main_axis")
async def main_axis(root: Operation, info: Info) -> str | None:
    """The first variable axis whose size differs between its measured cases, or else the first."""
    name: str | None = await overview(info.context, root, "operation_main_axis")
    return name


@field_of(Workload, name="axes")
async def axes_of_workload(root: Workload, info: Info) -> list[AxisSizes]:
    """The sizes of each axis, by name. Constant and derived axes appear once the operation is imported."""
    cases = await info.context.load_existing(_CASES, root.digest)
    names = sorted({name for case in cases for name in case})
    return [AxisSizes(name=name, values=[case.get(name) for case in cases]) for name in names]


@field_of(Operation)
@reads()
def workloads(
    root: Operation,
    info: Info,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[Workload]:
    """Its workloads, by their variable axes as numbers. Suites come last."""
    return catalog_connection(
        info, axes.WORKLOADS_OF_OPERATION, Workload.of, first, after, last, before, parent=root.digest
    )
