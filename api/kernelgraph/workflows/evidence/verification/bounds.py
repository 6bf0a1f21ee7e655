"""Checks each workload's speed-of-light bound against those of its cases."""

from collections.abc import AsyncIterator

from kernelgraph.domain.canonical import read_canonical
from kernelgraph.domain.catalog.speed_of_light import miscount, suite_bound
from kernelgraph.workflows.evidence.verification.digests import mismatches
from kernelgraph_db.database import Session
from kernelgraph_db.queries.catalog import bounds


async def check_bounds(session: Session) -> AsyncIterator[str]:
    for row in await bounds.with_workloads(session):
        name = f"workload {row['workload_digest']} on {row['gpu']}"
        if fault := miscount(read_canonical(row["workload"])["spec"], row["case_ns"]):
            yield f"{name}: {fault}"
        for fault in mismatches(row, {"suite_ns": suite_bound(row["case_ns"])}):
            yield f"{name}: {fault}"
