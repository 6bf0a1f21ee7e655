"""Twins: one computation that two sources publish under their own slugs."""

from kernelgraph.graph.context import Info, pooled_loader
from kernelgraph.graph.declare import field_of
from kernelgraph.graph.subjects.catalog.operations import OPERATIONS, Operation
from kernelgraph_db.queries.catalog.twins import twins_of

_TWINS = pooled_loader(twins_of)


@field_of(Operation)
async def twins(root: Operation, info: Info) -> list[Operation]:
    """Operations with the same spec but for `family` and `reference`, and the same slug but for a leading
    number. Their groups stay apart. At most 20, by slug."""
    digests = await info.context.load(_TWINS, root.digest) or []
    return [twin for twin in await info.context.load_many(OPERATIONS, digests) if twin]
