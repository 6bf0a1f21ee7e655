"""Twins: one computation that two sources publish under their own slugs."""

from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import field_of
from kernelgraph.graph.execution.projections import reads
from kernelgraph.graph.subjects.catalog.operations import OPERATIONS, Operation, overview


@field_of(Operation)
@reads("operation_twins")
async def twins(root: Operation, info: Info) -> list[Operation]:
    """Operations with the same spec but for `family` and `reference`, and the same slug but for a leading
    number. Their groups stay apart. At most 20, by slug."""
    digests = await overview(info.context, root, "operation_twins")
    return [twin for twin in await info.context.load_many(OPERATIONS, digests) if twin]
