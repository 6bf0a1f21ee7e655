"""Checks the digests, group keys and ranks of serving runs."""

from collections.abc import AsyncIterator, Iterator

from kernelgraph.workflows.evidence.verification.digests import UNREADABLE, manifest_faults, mismatches
from kernelgraph.workflows.serving.publishing import due_ranks, facts_with
from kernelgraph_db.database import Session
from kernelgraph_db.queries.serving import verification
from kernelgraph_db.queries.serving.verification import StoredRunRow


async def check_serving(session: Session) -> AsyncIterator[str]:
    async for part in verification.parts(session):
        for fault in manifest_faults(part):
            yield f"serving part {part['digest']}: {fault}"
    ranks = await due_ranks(session)
    async for run in verification.runs(session):
        for fault in list(manifest_faults(run)) or _derivation_faults(run, ranks[run["digest"]]):
            yield f"serving run {run['digest']}: {fault}"


def _derivation_faults(run: StoredRunRow, rank: int | None) -> Iterator[str]:
    try:
        facts = facts_with(run["manifest"], run)
    except UNREADABLE:
        yield "its model or workload cannot be read"
        return
    if facts is None:
        yield "its model, configuration or workload is missing"
    else:
        yield from mismatches(run, facts._asdict() | {"rank": rank})
