"""From the staging tables to the serving runs."""

from collections.abc import AsyncIterator, Sequence
from typing import Any, TypedDict

from kernelgraph_db.pools import Transaction
from kernelgraph_db.queries.ingest.merging import Tally, add_new, first_of_each_new
from kernelgraph_db.queries.ingest.staging import PlaceRow

_PAGE = 500

# Each run's parts, where they are of the right kind.
PARTS = """
    left join serving_parts m on m.digest = r.model_digest and m.kind = 'ModelRevision'
    left join serving_parts c on c.digest = r.configuration_digest and c.kind = 'ServingConfiguration'
    left join serving_parts w on w.digest = r.workload_digest and w.kind = 'ServingWorkload'
"""
PART_MANIFESTS = """
    m.manifest as model_manifest, c.manifest as configuration_manifest, w.manifest as workload_manifest
"""


class PartsRow(TypedDict):
    model_manifest: str | None
    configuration_manifest: str | None
    workload_manifest: str | None


class NewRunRow(PlaceRow, PartsRow):
    position: int
    manifest: str


async def add_parts(tx: Transaction) -> Tally:
    return await add_new(tx, "serving_parts", "digest, kind, manifest")


async def new_runs(tx: Transaction) -> AsyncIterator[list[NewRunRow]]:
    """Pages of the staged runs that the catalog lacks."""
    after = 0
    while page := await tx.fetch(
        f"""
        select r.position, r.file, r.place, r.manifest, {PART_MANIFESTS}
        from {first_of_each_new("serving_runs")} r {PARTS}
        where r.position > $1 order by r.position limit {_PAGE}
        """,
        after,
    ):
        yield page
        after = page[-1]["position"]


async def add_runs(tx: Transaction, runs: Sequence[tuple[Any, ...]]) -> None:
    """Each is a staged run's position, and then its facts."""
    await tx.execute(
        """
        insert into serving_runs (
            digest, model_digest, configuration_digest, workload_digest, manifest,
            group_key, model, model_slug, benchmark, scenario, accelerator, throughput
        )
        select s.digest, s.model_digest, s.configuration_digest, s.workload_digest, s.manifest,
            group_key, model, model_slug, benchmark, scenario, accelerator, throughput
        from unnest(
            $1::bigint[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::float8[]
        ) as given (position, group_key, model, model_slug, benchmark, scenario, accelerator, throughput)
        join staged_serving_runs s using (position)
        """,
        *zip(*runs, strict=True),
    )


async def count_stored(tx: Transaction) -> int:
    """How many of the staged runs are in the catalog now."""
    return int(
        await tx.fetchval(
            "select count(*) from serving_runs where digest in (select digest from staged_serving_runs)"
        )
    )


async def add_metadata(tx: Transaction) -> None:
    """Fills what a run lacks: its UUID, its source, its retraction and the run that it replaces."""
    await tx.execute(
        """
        insert into sources (slug, name)
        select distinct native_source, native_source from staged_serving_runs
        where native_source is not null and digest in (select digest from serving_runs)
        on conflict do nothing;

        update serving_runs t
        set uuid = coalesce(t.uuid, g.uuid), source = coalesce(t.source, g.source),
            retracted_at = coalesce(t.retracted_at, g.retracted_at),
            retraction_reason = coalesce(t.retraction_reason, g.retraction_reason),
            supersedes = coalesce(t.supersedes, g.supersedes)
        from (
            select distinct on (s.digest) s.digest, s.uuid, s.retracted_at, s.retraction_reason,
                coalesce(named.key collate "default", s.native_source) as source,
                replaced.digest as supersedes
            from staged_serving_runs s
            left join staged_names named
                on named.kind = 'source' and named.name = s.source_row_id and named.file = s.file
            left join (staged_serving_runs join serving_runs using (digest)) replaced
                on replaced.row_id = s.supersedes_row_id and replaced.digest <> s.digest
            order by s.digest, s.retracted_at, replaced.digest, s.position
        ) g
        where g.digest = t.digest and (
            t.uuid is null and g.uuid is not null or t.source is null and g.source is not null
            or t.retracted_at is null and g.retracted_at is not null
            or t.supersedes is null and g.supersedes is not null
        )
        """
    )
