"""Speed-of-light bounds, and how runs stand against them."""

from collections.abc import Sequence
from typing import TypedDict

from kernelgraph_db.database import Session

# Each passed run whose latency has a bound. The bound holds only on the GPU that it was worked out for.
BOUNDED_RUNS = """(
    select r.id as run_id, b.suite_ns, r.value as latency_ns, r.value < b.suite_ns as impossible
    from workload_bounds b
    join comparison_groups g on g.workload_digest = b.workload_digest
    join environments e on e.digest = g.environment_digest and e.gpu = b.gpu
    join runs r on r.group_id = g.id
    where b.suite_ns is not null and g.metric_key like 'latency:%:ns' and r.status = 'passed'
)"""


class BoundsRow(TypedDict):
    workload_digest: str
    gpu: str
    case_ns: list[float | None]
    suite_ns: float | None


class StoredBoundsRow(BoundsRow):
    workload: str


async def of_workloads(session: Session, digests: Sequence[str]) -> list[BoundsRow]:
    return await session.fetch(
        "select * from workload_bounds where workload_digest = any($1::text[]) order by gpu", digests
    )


async def with_workloads(session: Session) -> list[StoredBoundsRow]:
    return await session.fetch(
        """
        select b.*, w.manifest as workload
        from workload_bounds b join workloads w on w.digest = workload_digest
        order by workload_digest, gpu
        """
    )
