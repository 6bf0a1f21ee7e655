"""The advisories that would cover a submitted run, as warnings for its preview."""

from collections.abc import Sequence

from kernelgraph.domain.instants import parse_instant
from kernelgraph.domain.manifests import Manifest
from kernelgraph.formats.entries import Entry, WorkloadEntry
from kernelgraph.workflows.evidence.advisories import scope_of
from kernelgraph_db.database import Session
from kernelgraph_db.queries.catalog import browsing
from kernelgraph_db.queries.evidence import advisories


async def advisory_warnings(
    session: Session, entries: Sequence[Entry], runs: Sequence[Manifest]
) -> dict[str, list[str]]:
    """By each run's digest."""
    in_force = await advisories.in_force(session, list({run.spec["protocolDigest"] for run in runs}))
    narrowed = any(advisory["operation_digest"] for advisory in in_force)
    operations = await _operations_of_workloads(session, entries, runs) if narrowed else {}
    return {
        run.digest: [
            f"Advisory {advisory['id']} covers it: {advisory['title']}"
            for advisory in in_force
            if advisory["protocol_digest"] == run.spec["protocolDigest"]
            and scope_of(advisory).covers(
                operations.get(run.spec["workloadDigest"]), parse_instant(run.spec["observedAt"])
            )
        ]
        for run in runs
    }


async def _operations_of_workloads(
    session: Session, entries: Sequence[Entry], runs: Sequence[Manifest]
) -> dict[str, str]:
    given = (entry.manifest for entry in entries if isinstance(entry, WorkloadEntry))
    asked = list({run.spec["workloadDigest"] for run in runs})
    stored = await browsing.operations_of_workloads(session, asked)
    return {workload.digest: workload.spec["operationSpecDigest"] for workload in given} | stored
