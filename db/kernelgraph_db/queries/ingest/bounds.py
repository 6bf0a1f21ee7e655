"""Merges staged speed-of-light bounds into the catalog."""

from kernelgraph_db.pools import Transaction
from kernelgraph_db.queries.ingest.merging import Tally
from kernelgraph_db.queries.ingest.staging import PlaceRow


class StagedBoundsRow(PlaceRow):
    workload_digest: str
    case_ns: list[float | None]
    workload: str | None


async def staged(tx: Transaction) -> list[StagedBoundsRow]:
    return await tx.fetch(
        """
        select s.file, s.place, s.workload_digest, s.case_ns, w.manifest as workload
        from staged_bounds s left join workloads w on w.digest = s.workload_digest order by s.position
        """
    )


async def add(tx: Transaction) -> Tally:
    """Stored bounds give way only to current ones, since an export may be older than they are."""
    row = await tx.fetchrow(
        """
        with given as (
            select distinct on (workload_digest, gpu) s.*, t.case_ns as stored
            from staged_bounds s
            join workloads w on w.digest = s.workload_digest
            left join workload_bounds t using (workload_digest, gpu)
            order by workload_digest, gpu, position
        ),
        written as (
            insert into workload_bounds (workload_digest, gpu, case_ns, suite_ns)
            select workload_digest, gpu, case_ns, suite_ns from given
            where stored is null or current and stored <> case_ns
            on conflict (workload_digest, gpu) do update
            set case_ns = excluded.case_ns, suite_ns = excluded.suite_ns
            returning 1
        )
        select (select count(*) from written), (select count(*) from given)
        """
    )
    assert row is not None
    return Tally(row[0], row[1] - row[0])
