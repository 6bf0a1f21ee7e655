"""What `sync` needs to know of the catalog, and its record of each reading."""

from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.pools import Transaction
from kernelgraph_db.queries.ingest.staging import Source


class NativeRunRow(TypedDict):
    digest: str
    benchmark: str | None
    external_id: str | None
    group_parts: list[str]
    replaceable: bool


async def native_runs(session: Session, source: str) -> list[NativeRunRow]:
    """A source's runs, with its own names for them."""
    return await session.fetch(
        """
        select r.digest, native ->> 'benchmark' as benchmark, native ->> 'externalId' as external_id,
            array[g.workload_digest, g.protocol_digest, g.environment_digest] as group_parts,
            not exists (select from supersessions where run_id = r.id) as replaceable
        from runs r
        join comparison_groups g on g.id = r.group_id
        cross join lateral json_extract_path(r.manifest::json, 'spec', 'sourceNative') as native
        where r.source = $1 and r.source_native
        """,
        source,
    )


async def has_read_file(session: Session, source: str, digest: str) -> bool:
    return bool(
        await session.fetch(
            "select from source_readings where source = $1 and file_digest = $2 limit 1", source, digest
        )
    )


async def add_reading(
    tx: Transaction,
    source: Source,
    *,
    outcome: str,
    added_runs: int,
    retracted_runs: int,
    skipped_rows: int,
    failure: str | None,
    file_digest: str | None,
) -> None:
    """Also adds the source, so that even a first reading that fails is shown."""
    await tx.execute(
        f"""
        insert into sources ({", ".join(Source._fields)}) values ($1, $2, $3, $4, $5, $6, $7)
        on conflict do nothing
        """,
        *source,
    )
    await tx.execute(
        """
        insert into source_readings
            (source, outcome, added_runs, retracted_runs, skipped_rows, failure, file_digest)
        values ($1, $2, $3, $4, $5, $6, $7)
        """,
        source.slug,
        outcome,
        added_runs,
        retracted_runs,
        skipped_rows,
        failure,
        file_digest,
    )
